package split

import (
	"context"
	"sync"
	"time"

	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/pipeline/pending"
)

// reportInterval is how often a busy worker shows that it is alive.
const reportInterval = 30 * time.Second

func progressOf(l listing, cases int) pending.Progress {
	return pending.Progress{Solved: cases - casesIn(l.missing(Range{To: cases})), Cases: cases}
}

func (w Worker) deleteProgress(ctx context.Context, key, etag string) {
	_ = w.Store.Delete(ctx, pending.ProgressKey(key, etag), "")
}

// touchProgress shows that an input is being worked on, and keeps any counts.
func (w Worker) touchProgress(ctx context.Context, key, etag string) {
	p, _, _ := store.ReadJSON[pending.Progress](ctx, w.Store, pending.ProgressKey(key, etag))
	p.Save(ctx, w.Store, key, etag)
}

// arePartsRunning reports whether a part of that version has lately shown that it is alive.
func (w Worker) arePartsRunning(ctx context.Context, key, etag string) bool {
	p, _, _ := store.ReadJSON[pending.Progress](ctx, w.Store, pending.ProgressKey(key, etag))
	return p.Cases > 0 && time.Since(p.Updated) < 4*reportInterval
}

// reportWhileBusy shows that a whole input is being read or solved, if that takes long.
func (w Worker) reportWhileBusy(ctx context.Context, key, etag string) (stop func()) {
	hasReported := false
	stopRepeating := repeat(reportInterval, func() {
		hasReported = true
		w.touchProgress(ctx, key, etag)
	})
	return func() {
		stopRepeating()
		if hasReported && !w.isPastCutoff() {
			w.deleteProgress(ctx, key, etag)
		}
	}
}

// repeat calls do after each interval. stop returns once no call is running.
func repeat(interval time.Duration, do func()) (stop func()) {
	stopped := make(chan struct{})
	var running sync.WaitGroup
	running.Go(func() {
		for {
			select {
			case <-stopped:
				return
			case <-time.After(interval):
				do()
			}
		}
	})
	return func() {
		close(stopped)
		running.Wait()
	}
}
