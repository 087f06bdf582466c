package storetest

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"example.com/tempter/internal/store"
)

// ErrInjected is every failure that a Sim makes up.
var ErrInjected = errors.New("injected failure")

// A Sim runs workers one storage call at a time, in an order and with failures
// that its seed decides. A worker must make one call at a time.
type Sim struct {
	Rand   *rand.Rand
	Store  store.Store
	Faults int // how many more calls may fail
	// Watch, if set, sees each call after it has been made.
	Watch func(verb, key string)

	workers []*worker
}

type worker struct {
	pace          float64 // the chance that it moves when picked: some are very slow
	resume, pause chan struct{}
	dead, done    bool
	err           error
	then          func(error)
}

// Start adds a worker. When it ends, the function then is called with its error,
// which is never nil if it crashed.
func (s *Sim) Start(work func(store.Store) error, then func(error)) {
	paces := []float64{1, 1, 0.3, 0.03}
	w := &worker{
		pace:   paces[s.Rand.IntN(len(paces))],
		resume: make(chan struct{}),
		pause:  make(chan struct{}),
		then:   then,
	}
	s.workers = append(s.workers, w)
	hook := func(_ context.Context, verb, key string, call func() error) error {
		return s.call(w, verb, key, call)
	}
	go func() {
		<-w.resume
		w.err = work(Hooked{Store: s.Store, Hook: hook})
		if w.dead {
			w.err = ErrInjected
		}
		w.done = true
		w.pause <- struct{}{}
	}()
}

func (s *Sim) call(w *worker, verb, key string, call func() error) error {
	if w.dead {
		return ErrInjected
	}
	w.pause <- struct{}{}
	<-w.resume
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
	w.dead = s.Rand.IntN(2) == 0
	if !w.dead && (verb == "READ" || verb == "DELETE") && s.Rand.IntN(2) == 0 {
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
	for s.Rand.Float64() > s.workers[i].pace {
		i = s.Rand.IntN(len(s.workers))
	}
	w := s.workers[i]
	w.resume <- struct{}{}
	<-w.pause
	if w.done {
		s.workers = slices.Delete(s.workers, i, i+1)
		w.then(w.err)
	}
	return true
}

// Finish lets every worker run to its end.
func (s *Sim) Finish() {
	for more := true; more; {
		more = s.Step()
	}
}
