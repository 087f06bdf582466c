//go:build unix

package proctest

import (
	"context"
	"encoding/pem"
	"net"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// StartServer runs a program in a temporary directory until the test ends, and
// returns once it listens on that port of 127.0.0.1. The program inherits no
// environment variable. If the test fails, the end of its output is logged.
func StartServer(tb testing.TB, port string, env []string, program string, args ...string) {
	tb.Helper()
	var output strings.Builder
	cmd := exec.CommandContext(tb.Context(), program, args...)
	cmd.Dir = tb.TempDir()
	cmd.Env = append([]string{"HOME=" + cmd.Dir, "TMPDIR=" + cmd.Dir}, env...)
	cmd.Stdout = &output
	cmd.Stderr = &output
	// A process group lets the test kill the server's children too.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = time.Second
	err := cmd.Start()
	if err != nil {
		tb.Fatal(err)
	}
	running, markExited := context.WithCancelCause(context.Background())
	go func() { markExited(cmd.Wait()) }()
	tb.Cleanup(func() {
		<-running.Done()
		if tb.Failed() {
			text := output.String()
			tb.Logf("the output of %s ends with:\n%s", program, text[max(0, len(text)-6000):])
		}
	})
	WaitFor(tb, program+" to listen", func() bool {
		if running.Err() != nil {
			tb.Fatalf("%s exited: %v", program, context.Cause(running))
		}
		return IsListening(tb, "127.0.0.1:"+port)
	})
}

// IsListening reports whether a TCP address accepts connections.
func IsListening(tb testing.TB, address string) bool {
	tb.Helper()
	conn, err := new(net.Dialer).DialContext(tb.Context(), "tcp", address)
	if err != nil {
		return false
	}
	_ = conn.Close() // nothing was sent
	return true
}

// FreePorts returns n distinct ports of 127.0.0.1 that were free just now.
func FreePorts(tb testing.TB, n int) []string {
	tb.Helper()
	var ports []string
	for range n {
		listener, err := new(net.ListenConfig).Listen(tb.Context(), "tcp", "127.0.0.1:0")
		if err != nil {
			tb.Fatal(err)
		}
		defer listener.Close()
		ports = append(ports, strings.TrimPrefix(listener.Addr().String(), "127.0.0.1:"))
	}
	return ports
}

// WaitFor polls until condition is true. Its deadline only guards against a hang.
func WaitFor(tb testing.TB, what string, condition func() bool) {
	tb.Helper()
	deadline := time.Now().Add(2 * time.Minute)
	for !condition() {
		if time.Now().After(deadline) {
			tb.Fatal("timed out waiting for " + what)
		}
		time.Sleep(100 * time.Millisecond)
	}
}

// CABundle saves an HTTPS test server's certificate, so that another process can
// trust it, and returns the file's path.
func CABundle(tb testing.TB, server *httptest.Server) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), "ca.pem")
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	err := os.WriteFile(path, certificate, 0o600)
	if err != nil {
		tb.Fatal(err)
	}
	return path
}

// ToolPath returns the path of a program from the environment variable that a
// target of the Makefile sets. It ends the test if the variable is not set.
func ToolPath(tb testing.TB, variable, target string) string {
	tb.Helper()
	path := os.Getenv(variable)
	if path == "" {
		tb.Fatalf("%s is not set: run `make %s`", variable, target)
	}
	return path
}
