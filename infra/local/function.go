package local

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"time"
)

// Build compiles a function for this machine, by the rule that `sam build` uses.
// Several processes may call it at once: each builds in a folder of its own, and
// renames the binary into place.
func Build(ctx context.Context, root, function string) (binary string, _ error) {
	folder, err := filepath.Abs(filepath.Join(root, "bin", function))
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return "", err
	}
	private, err := os.MkdirTemp(folder, "build")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(private)
	binary = filepath.Join(folder, "bootstrap")
	fresh := filepath.Join(private, "bootstrap")
	// Go skips the linker if it finds a current binary, and unlinks a stale one
	// before it writes. Without this link the build is only slower.
	_ = os.Link(binary, fresh)
	build := exec.CommandContext(ctx, "make", "-C", cmp.Or(root, "."), "build-"+function,
		"ARTIFACTS_DIR="+private, "LAMBDA_OS="+runtime.GOOS, "LAMBDA_ARCH="+runtime.GOARCH)
	output, err := build.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("build %s: %w\n%s", function, err, output)
	}
	return binary, os.Rename(fresh, binary)
}

// A Function runs a binary as Lambda does: a process for each invocation under
// way, kept for the next, and killed at the deadline. It serves the Runtime API
// itself, because kumo's does not notice a process dying.
type Function struct {
	Timeout time.Duration

	binary func() (string, error)
	env    []string
	logs   io.Writer

	mu        sync.Mutex
	all, idle []*process
}

// Invoke returns the function's response.
func (f *Function) Invoke(ctx context.Context, payload []byte) ([]byte, error) {
	p, err := f.take()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, f.Timeout)
	defer cancel()
	deadline, _ := ctx.Deadline()
	p.next <- invocation{payload: payload, deadline: deadline}
	select {
	case r := <-p.replies:
		f.mu.Lock()
		defer f.mu.Unlock()
		f.idle = append(f.idle, p)
		return r.body, r.err
	case <-p.exited:
		return nil, errors.New("the function's process exited")
	case <-ctx.Done():
		p.kill()
		return nil, ctx.Err()
	}
}

// Kill ends every process of the function, busy or not.
func (f *Function) Kill() {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, p := range f.all {
		p.kill()
	}
	f.all = nil
	f.idle = nil
}

// PIDs returns the IDs of the processes started since the last Kill.
func (f *Function) PIDs() (pids []int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, p := range f.all {
		pids = append(pids, p.os.Pid)
	}
	return pids
}

// take returns an idle process, or else starts one.
func (f *Function) take() (*process, error) {
	binary, err := f.binary()
	if err != nil {
		return nil, err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	// A process that was killed just as it replied is still listed as idle.
	f.idle = slices.DeleteFunc(f.idle, (*process).hasExited)
	if last := len(f.idle) - 1; last >= 0 {
		p := f.idle[last]
		f.idle = f.idle[:last]
		return p, nil
	}
	p := &process{next: make(chan invocation, 1), replies: make(chan reply, 1), exited: make(chan struct{})}
	api := httptest.NewServer(p.runtimeAPI())
	cmd := exec.Command(binary) //nolint:noctx // it outlives the invocation that starts it
	cmd.Env = append([]string{"AWS_LAMBDA_RUNTIME_API=" + api.Listener.Addr().String()}, f.env...)
	cmd.Stdout, cmd.Stderr = f.logs, f.logs
	if err := cmd.Start(); err != nil {
		api.Close()
		return nil, err
	}
	p.os = cmd.Process
	f.all = append(f.all, p)
	go func() {
		_ = cmd.Wait()
		api.Close()
		close(p.exited)
	}()
	return p, nil
}

type invocation struct {
	payload  []byte
	deadline time.Time
}

type reply struct {
	body []byte
	err  error
}

type process struct {
	os      *os.Process
	next    chan invocation
	replies chan reply
	exited  chan struct{}
}

func (p *process) hasExited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

func (p *process) kill() {
	_ = p.os.Kill()
	<-p.exited
}

func (p *process) runtimeAPI() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /2018-06-01/runtime/invocation/next", func(w http.ResponseWriter, r *http.Request) {
		select {
		case in := <-p.next:
			w.Header().Set("Lambda-Runtime-Aws-Request-Id", rand.Text())
			w.Header().Set("Lambda-Runtime-Deadline-Ms", strconv.FormatInt(in.deadline.UnixMilli(), 10))
			_, _ = w.Write(in.payload)
		case <-r.Context().Done():
		}
	})
	mux.HandleFunc("POST /2018-06-01/runtime/invocation/{id}/{kind}", func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if r.PathValue("kind") == "error" {
			err = fmt.Errorf("the function failed: %s", body)
		}
		p.replies <- reply{body: body, err: err}
		w.WriteHeader(http.StatusAccepted)
	})
	return mux
}
