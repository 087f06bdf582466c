//go:build aws

// Package emulators_test runs the real binaries under AWS's Runtime Interface
// Emulator, against servers that others wrote. `make test-aws` names them.
package emulators_test

import (
	"bytes"
	"context"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"example.com/tempter/infra/cfn"
	"example.com/tempter/infra/local"
	"example.com/tempter/test/storetest"
)

func eventually(t *testing.T, what string, happened func() bool) {
	t.Helper()
	deadline := time.Now().Add(2 * time.Minute)
	for !happened() {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for " + what)
		}
		time.Sleep(50 * time.Millisecond)
	}
}

// freePorts returns distinct ports that were free just now.
func freePorts(t *testing.T, n int) (ports []string) {
	t.Helper()
	for range n {
		listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
		storetest.Check(t, err)
		defer listener.Close()
		_, port, err := net.SplitHostPort(listener.Addr().String())
		storetest.Check(t, err)
		ports = append(ports, port)
	}
	return ports
}

// launch runs the program that the variable tool names, until the test ends, and
// returns its URL once it listens on port.
func launch(t *testing.T, tool, port string, env []string, args ...string) *url.URL {
	t.Helper()
	if os.Getenv(tool) == "" {
		t.Fatal(tool + " is not set: run `make test-aws`")
	}
	logs := new(local.Log)
	cmd := exec.CommandContext(t.Context(), os.Getenv(tool), args...)
	cmd.Env = env
	cmd.Dir = t.TempDir()
	cmd.Stdout = logs
	cmd.Stderr = logs
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = time.Second
	storetest.Check(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Wait() // it was killed
		if t.Failed() {
			text := logs.String()
			t.Logf("%s ended with:\n%s", tool, text[max(0, len(text)-4000):])
		}
	})
	eventually(t, tool, func() bool {
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", "127.0.0.1:"+port)
		if err != nil {
			return false
		}
		storetest.Check(t, conn.Close())
		return true
	})
	return &url.URL{Scheme: "http", Host: "127.0.0.1:" + port}
}

func template(t *testing.T) cfn.Template {
	t.Helper()
	template, err := cfn.Load("../../template.yaml", "tempter", map[string]string{"BucketName": "tempter"})
	storetest.Check(t, err)
	return template
}

// guarded returns a proxy to server. The proxy enforces the template's policies.
func guarded(t *testing.T, server *url.URL) http.Handler {
	t.Helper()
	return local.Buffered(local.Enforce(template(t), httputil.NewSingleHostReverseProxy(server)))
}

// emulate runs a function under the emulator, with S3 and SQS at endpoint.
func emulate(t *testing.T, function string, endpoint *httptest.Server, seconds int) local.Invoker {
	t.Helper()
	binary, err := local.Build(t.Context(), "../..", function)
	storetest.Check(t, err)
	env := local.Variables(local.Environment(template(t), function, endpoint.URL))
	env = append(env, fmt.Sprint("AWS_LAMBDA_FUNCTION_TIMEOUT=", seconds))
	if endpoint.TLS != nil {
		bundle := filepath.Join(t.TempDir(), "ca.pem")
		certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: endpoint.Certificate().Raw})
		storetest.Check(t, os.WriteFile(bundle, certificate, 0o600))
		env = append(env, "AWS_CA_BUNDLE="+bundle)
	}
	ports := freePorts(t, 2)
	emulator := launch(t, "RIE", ports[0], env, "--runtime-interface-emulator-address", "127.0.0.1:"+ports[0], "--runtime-api-address", "127.0.0.1:"+ports[1], binary)
	return func(ctx context.Context, payload []byte) ([]byte, error) {
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, emulator.String()+"/2015-03-31/functions/function/invocations", bytes.NewReader(payload))
		if err != nil {
			return nil, err
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return nil, err
		}
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		if err != nil {
			return nil, err
		}
		// The emulator sends errors with status 200 too.
		if !bytes.HasPrefix(body, []byte("{")) || bytes.Contains(body, []byte(`"errorType"`)) {
			return body, fmt.Errorf("the function failed: %s", body)
		}
		return body, nil
	}
}
