package local

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"sync"
	"time"
)

// A Function runs a binary as Lambda does: one process for each concurrent
// invocation, reused afterwards, and killed at the deadline.
// It serves the Runtime API itself, because kumo's does not notice a process dying.
type Function struct {
	Timeout time.Duration

	binary func() (string, error)
	env    []string
	logs   io.Writer

	mu        sync.Mutex
	all, idle []*process
}

// Invoke runs the function on a payload, and returns its response.
func (f *Function) Invoke(ctx context.Context, payload []byte) ([]byte, error) {
	p, err := f.acquire()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, f.Timeout)
	defer cancel()
	deadline, _ := ctx.Deadline()
	p.next <- invocation{payload: payload, deadline: deadline}
	select {
	case r := <-p.responses:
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

// acquire returns an idle process, or else starts one.
func (f *Function) acquire() (*process, error) {
	binary, err := f.binary()
	if err != nil {
		return nil, err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	// A process that was killed just as it responded is still listed as idle.
	f.idle = slices.DeleteFunc(f.idle, (*process).hasExited)
	last := len(f.idle) - 1
	if last >= 0 {
		p := f.idle[last]
		f.idle = f.idle[:last]
		return p, nil
	}
	p := &process{next: make(chan invocation, 1), responses: make(chan response, 1), exited: make(chan struct{})}
	api := httptest.NewServer(p.runtimeAPI())
	cmd := exec.Command(binary) //nolint:noctx // it outlives the invocation that starts it
	cmd.Env = append([]string{"AWS_LAMBDA_RUNTIME_API=" + api.Listener.Addr().String()}, f.env...)
	cmd.Stdout = f.logs
	cmd.Stderr = f.logs
	err = cmd.Start()
	if err != nil {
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

type response struct {
	body []byte
	err  error
}

// A process is one execution environment of a function.
type process struct {
	os        *os.Process
	next      chan invocation
	responses chan response
	exited    chan struct{}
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

// runtimeAPI serves the two calls of the Lambda Runtime API that a handler makes.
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
		p.responses <- response{body: body, err: err}
		w.WriteHeader(http.StatusAccepted)
	})
	return mux
}
