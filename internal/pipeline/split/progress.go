package split

import (
	"bytes"
	"context"
	"encoding/json"
	"sync"
	"time"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
)

// ProgressFolder holds a [Progress] for each input that is taking long. Uploaders may read it.
const ProgressFolder = layout.Runs + "progress/"

const (
	progressVersion = 1
	// reportInterval is how often a busy worker shows that it is alive.
	reportInterval = 30 * time.Second
)

// A Progress says how far the work on one version of an input has got. No result
// depends on it, so a failure to read or write it is ignored.
type Progress struct {
	Version int       `json:"version"`
	Solved  int       `json:"solved"`
	Cases   int       `json:"cases"` // 0 while a worker has yet to count them
	Updated time.Time `json:"updated"`
}

// Percent returns the share of the cases that are solved, rounded down.
func (p Progress) Percent() int { return 100 * p.Solved / max(p.Cases, 1) }

// ProgressKey returns the key of the progress of one version of an input.
func ProgressKey(key, etag string) string { return ProgressFolder + hash(key, etag) }

func progressOf(listing entries, cases int) Progress {
	return Progress{Solved: cases - casesIn(listing.missing(Range{To: cases})), Cases: cases}
}

func (w Worker) putProgress(ctx context.Context, key, etag string, p Progress) {
	p.Version = progressVersion
	p.Updated = time.Now().UTC()
	text, _ := json.Marshal(p) // numbers and the present always encode
	_, _ = w.Store.Put(ctx, ProgressKey(key, etag), store.PutInput{Body: bytes.NewReader(text), ContentType: "application/json"})
}

func (w Worker) deleteProgress(ctx context.Context, key, etag string) {
	_ = w.Store.Delete(ctx, ProgressKey(key, etag), "")
}

// touchProgress shows that an input is being worked on, and keeps any counts.
func (w Worker) touchProgress(ctx context.Context, key, etag string) {
	p, _, _ := store.ReadJSON[Progress](ctx, w.Store, ProgressKey(key, etag))
	w.putProgress(ctx, key, etag, p)
}

// arePartsRunning reports whether a part of that version has lately shown that it is alive.
func (w Worker) arePartsRunning(ctx context.Context, key, etag string) bool {
	p, _, _ := store.ReadJSON[Progress](ctx, w.Store, ProgressKey(key, etag))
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
