package judge

import (
	"cmp"
	"context"
	"io"
	"math"
	"runtime"
	"sync"

	"example.com/tempter/solver"
)

// maxBatches in flight bounds memory on a machine with many cores.
const maxBatches = 24

// Solve answers every case that [Reader.ReadGrid] would return, on all cores and
// in bounded memory. It calls emit with runs of answers in input order, one call
// at a time; the slice is reused afterwards. What has been read is answered
// before more is waited for.
//
// On bad input, Solve emits the answers before the error and returns an
// [*Error]. Cancelling ctx stops it after the answers that it has, but not within
// a Read that blocks.
func Solve(ctx context.Context, r *Reader, emit func(answers []bool) error) error {
	return SolveN(ctx, r, math.MaxInt, emit)
}

// SolveN is like [Solve], but reads at most n cases.
func SolveN(ctx context.Context, r *Reader, n int, emit func(answers []bool) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	depth := min(4*runtime.GOMAXPROCS(0), maxBatches)
	p := pipeline{ordered: make(chan *batch, depth), free: make(chan *batch, depth+2), turn: make(chan struct{})}
	close(p.turn)

	var emitter sync.WaitGroup
	emitter.Go(func() { p.emitAll(emit, cancel) })
	err := p.read(ctx, r, n)
	_ = p.dispatch(ctx) // its only error is ctx's, which is checked below
	close(p.ordered)
	emitter.Wait()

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
	filling *batch        // takes the cases being read
	ordered chan *batch   // dispatched, in input order
	free    chan *batch   // emitted, and ready for reuse
	turn    chan struct{} // for the next batch that has wide cases
}

func (p *pipeline) read(ctx context.Context, r *Reader, cases int) error {
	p.filling = p.emptyBatch()
	r.scan.beforeRead = func() error { return p.dispatch(ctx) }
	defer func() { r.scan.beforeRead = nil }()
	for cases > 0 {
		// The fastest path writes straight into the batch.
		b := p.filling
		room := b.cases[len(b.cases):min(cap(b.cases), b.size())]
		n := r.readClean(room[:min(len(room), cases)])
		b.cases = b.cases[:len(b.cases)+n]
		if n == 0 {
			var c GridCase
			if err := r.read(&c, solver.MaxGridSide); err != nil {
				return err
			}
			// Reading may have dispatched b, so the case goes to the current batch.
			p.filling.add(&c)
		}
		cases -= max(n, 1)
		if len(p.filling.cases) >= p.filling.size() {
			if err := p.dispatch(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

// dispatch starts solving the cases read so far.
func (p *pipeline) dispatch(ctx context.Context) error {
	b := p.filling
	if len(b.wide) > 0 {
		b.turn, b.nextTurn = p.turn, make(chan struct{})
		p.turn = b.nextTurn
	}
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
		b.wide = b.wide[:0]
		return b
	default:
		return &batch{done: make(chan error, 1)}
	}
}

func (p *pipeline) emitAll(emit func([]bool) error, fail func(error)) {
	var failure error
	for b := range p.ordered {
		if err := <-b.done; failure == nil {
			failure = cmp.Or(emit(b.answers), err)
		}
		if failure != nil {
			fail(failure)
		}
		p.free <- b
	}
}
