package judge

import (
	"context"
	"io"
	"runtime"
	"slices"

	"example.com/tempter/solver"
)

const (
	batchCases = 4096
	largeCases = 128 // in a batch of large mazes
	maxBatches = 24  // in flight, which bounds memory on a machine with many cores
)

// A batch is a run of cases that one goroutine solves.
type batch struct {
	cases   []Case
	answers []bool
	solver  solver.Solver
	done    chan error
}

// size returns how many cases the batch is to hold. Mazes beyond the statement's
// bounds cost far more, and a short file of them should still fill every core.
func (b *batch) size() int {
	if len(b.cases) == 0 || b.cases[0].Maze.Rows*b.cases[0].Maze.Cols > 36 {
		return largeCases
	}
	return batchCases
}

// Solve answers every case of r, on all cores and in bounded memory. It calls
// emit with runs of answers in input order, one call at a time; the slice is
// reused afterwards. What has been read is answered before more is waited for.
//
// On bad input, Solve emits the answers before the fault and returns an
// [*Error]. Cancelling ctx stops it, but not within a Read that blocks.
func Solve(ctx context.Context, r *Reader, emit func(answers []bool) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	depth := min(4*runtime.GOMAXPROCS(0), maxBatches)
	p := pipeline{ordered: make(chan *batch, depth), free: make(chan *batch, depth+2)}

	emitted := make(chan struct{})
	go func() {
		defer close(emitted)
		p.emitAll(ctx, emit, cancel)
	}()
	err := p.readAll(ctx, r)
	close(p.ordered)
	<-emitted

	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err == io.EOF { //nolint:errorlint // only a bare EOF is a clean end
		return nil
	}
	return err
}

// A pipeline moves batches from the reader, through the solvers, to emit.
type pipeline struct {
	filling *batch      // takes the cases being read
	ordered chan *batch // dispatched, in input order
	free    chan *batch // emitted, and ready for reuse
}

func (p *pipeline) readAll(ctx context.Context, r *Reader) error {
	p.filling = p.emptyBatch()
	r.scan.beforeRead = func() error { return p.dispatch(ctx) }
	defer func() { r.scan.beforeRead = nil }()
	for {
		// The fast path writes straight into the batch.
		b := p.filling
		n := r.readClean(b.cases[len(b.cases):min(cap(b.cases), b.size())])
		if n > 0 {
			b.cases = b.cases[:len(b.cases)+n]
		} else {
			c, err := r.Read()
			if err != nil {
				_ = p.dispatch(ctx) // its only error is ctx's, which Solve checks
				return err
			}
			// Read may have dispatched b, so the case goes to the current batch.
			p.filling.cases = append(p.filling.cases, c)
		}
		if len(p.filling.cases) == p.filling.size() {
			if err := p.dispatch(ctx); err != nil {
				return err
			}
		}
	}
}

// dispatch starts solving the cases read so far.
func (p *pipeline) dispatch(ctx context.Context) error {
	b := p.filling
	if len(b.cases) > 0 {
		go func() { b.done <- b.solve(ctx) }()
		p.ordered <- b
		p.filling = p.emptyBatch()
	}
	return ctx.Err()
}

func (p *pipeline) emptyBatch() *batch {
	select {
	case b := <-p.free:
		b.cases = b.cases[:0]
		return b
	default:
		return &batch{done: make(chan error, 1)}
	}
}

func (p *pipeline) emitAll(ctx context.Context, emit func([]bool) error, fail func(error)) {
	for b := range p.ordered {
		err := <-b.done
		if err == nil && ctx.Err() == nil {
			err = emit(b.answers)
		}
		if err != nil {
			fail(err)
		}
		p.free <- b
	}
}

func (b *batch) solve(ctx context.Context) error {
	b.answers = slices.Grow(b.answers[:0], len(b.cases))[:len(b.cases)]
	for i := range b.cases {
		if i%32 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		yes, err := b.solver.Solve(b.cases[i].Maze, b.cases[i].T)
		if err != nil {
			return err
		}
		b.answers[i] = yes
	}
	return nil
}
