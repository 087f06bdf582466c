// Package pending records under runs/ why an input has no result yet: how far the work on it
// has got, as a [Progress], or how its last try ended, as a [Failure]. The solve function
// writes them, and status and submit read them. No result depends on either.
package pending

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"time"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
)

const (
	// ProgressFolder holds a [Progress] for each input that is taking long.
	ProgressFolder = layout.Runs + "progress/"
	formatVersion  = 1
	// stalledAfter is longer than an invocation and its longest wait for a retry.
	stalledAfter = 40 * time.Minute
)

// A Progress says how far the work on one version of an input has got.
type Progress struct {
	Version int       `json:"version"`
	Solved  int       `json:"solved"`
	Cases   int       `json:"cases"` // 0 while a worker has yet to count them
	Updated time.Time `json:"updated"`
}

// Hash returns a short name for some texts, such as a key and its ETag.
func Hash(texts ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", texts))
	return fmt.Sprintf("%x", sum[:16])
}

// ProgressKey returns the key of the progress of one version of an input.
func ProgressKey(key, etag string) string { return ProgressFolder + Hash(key, etag) }

// Percent returns the share of the cases that are solved, rounded down.
func (p Progress) Percent() int { return 100 * p.Solved / max(p.Cases, 1) }

// Save stores p for one version of an input, and ignores any error.
func (p Progress) Save(ctx context.Context, s store.Store, key, etag string) {
	p.Version = formatVersion
	p.Updated = time.Now().UTC()
	put(ctx, s, ProgressKey(key, etag), p)
}

func put[T Progress | Failure](ctx context.Context, s store.Store, key string, record T) {
	text, _ := json.Marshal(record) // both always encode
	_, _ = s.Put(ctx, key, store.PutInput{Body: bytes.NewReader(text), ContentType: "application/json"})
}

// Describe says how far the work on the input at key has got.
func (p Progress) Describe(key string) string {
	text := layout.Printable(key) + ": it is slow to solve; the solve function is working on it, or is about to split it"
	if p.Cases > 0 {
		text = fmt.Sprintf("%s: split into parts; %d of %d cases solved (%d%%)", layout.Printable(key), p.Solved, p.Cases, p.Percent())
	}
	if time.Since(p.Updated) > stalledAfter {
		text += fmt.Sprintf(", but with no progress since %s; unless other heavy files are ahead of it, run `tempter retry`", p.Updated.Format(time.RFC3339))
	}
	return text
}
