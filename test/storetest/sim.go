package storetest

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"sync"
	"testing/synctest"
	"time"

	"example.com/tempter/internal/files/store"
)

// ErrInjected is the error of every failure that a Sim injects.
var ErrInjected = errors.New("injected failure")

// A Sim runs workers one storage call at a time, in an order and with failures
// that its seed decides. The calls that a worker makes concurrently take effect in
// any order, among those of the others. A Sim works only within [synctest.Test],
// which is how it knows that a worker has made all the calls that it can.
type Sim struct {
	Rand   *rand.Rand
	Store  store.Store
	Faults int // how many more calls may fail
	// Watch, if set, sees each call after it has been made.
	Watch func(verb, key string)

	workers []*worker
}

type worker struct {
	speed         float64 // the chance that it moves when picked: some are very slow
	crashed, done bool
	err           error
	onExit        func(error)

	// mu is also held during a call. Without it the race detector sees no order
	// between a call and the next step, if the caller then waits on a WaitGroup.
	mu      sync.Mutex
	waiting []waiter
}

// A waiter is a goroutine that is held before a call.
type waiter struct {
	verb, key string
	resume    chan struct{}
}

func (w *worker) wait(verb, key string) {
	resume := make(chan struct{})
	w.mu.Lock()
	w.waiting = append(w.waiting, waiter{verb: verb, key: key, resume: resume})
	w.mu.Unlock()
	<-resume
}

// release resumes one waiter. They are sorted first, as they arrive in an order
// that no seed decides.
func (w *worker) release(rng *rand.Rand) {
	w.mu.Lock()
	defer w.mu.Unlock()
	slices.SortFunc(w.waiting, func(a, b waiter) int {
		return cmp.Or(cmp.Compare(a.verb, b.verb), cmp.Compare(a.key, b.key))
	})
	i := rng.IntN(len(w.waiting))
	close(w.waiting[i].resume)
	w.waiting = slices.Delete(w.waiting, i, i+1)
}

func (w *worker) isDone() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.done
}

func (w *worker) isWaiting() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return len(w.waiting) > 0
}

// Start adds a worker. When it ends, onExit is called with its error,
// which is never nil if it crashed.
func (s *Sim) Start(work func(store.Store) error, onExit func(error)) {
	speeds := []float64{1, 1, 0.3, 0.03}
	w := &worker{speed: speeds[s.Rand.IntN(len(speeds))], onExit: onExit}
	s.workers = append(s.workers, w)
	hook := func(_ context.Context, verb, key string, call func() error) error {
		return s.call(w, verb, key, call)
	}
	go func() {
		w.wait("", "")
		w.err = work(Hooked{Store: s.Store, Hook: hook})
		w.mu.Lock()
		defer w.mu.Unlock()
		if w.crashed {
			w.err = ErrInjected
		}
		w.done = true
	}()
	synctest.Wait()
}

func (s *Sim) call(w *worker, verb, key string, call func() error) error {
	w.wait(verb, key)
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.crashed {
		return ErrInjected
	}
	fails := s.Faults > 0 && s.Rand.IntN(12) == 0
	takesEffect := !fails || s.Rand.IntN(2) == 0 // a call may take effect, and fail all the same
	var err error
	if takesEffect {
		err = call()
		if s.Watch != nil {
			s.Watch(verb, key)
		}
	}
	if !fails {
		return err
	}
	s.Faults--
	w.crashed = s.Rand.IntN(2) == 0
	if !w.crashed && (verb == "READ" || verb == "DELETE") && s.Rand.IntN(2) == 0 {
		return store.ErrChanged
	}
	return ErrInjected
}

// Step lets one worker make one call, and reports whether there was one.
func (s *Sim) Step() bool {
	if len(s.workers) == 0 {
		return false
	}
	i := s.Rand.IntN(len(s.workers))
	for s.Rand.Float64() > s.workers[i].speed {
		i = s.Rand.IntN(len(s.workers))
	}
	w := s.workers[i]
	w.release(s.Rand)
	synctest.Wait()
	for !w.isDone() && !w.isWaiting() { // it is waiting for a timer
		time.Sleep(time.Second)
		synctest.Wait()
	}
	if w.isDone() {
		s.workers = slices.Delete(s.workers, i, i+1)
		w.onExit(w.err)
	}
	return true
}

// Finish lets every worker run to its end.
func (s *Sim) Finish() {
	for more := true; more; {
		more = s.Step()
	}
}
