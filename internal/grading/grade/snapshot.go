package grade

import (
	"context"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
)

const (
	// The limits on what is read ahead. Equal files are held once, and most are equal.
	maxReadAheadFile  = 64 << 10
	maxReadAheadBytes = 128 << 20
	// readAheadQueue is several pages, so that reading does not hold the listing up.
	readAheadQueue = 10_000
)

// A snapshot is a store whose three large folders have been listed, all at once. In a
// bucket, the students' small files are read while the listing is still coming.
type snapshot struct {
	store.Store
	inputs, outputs, submissions []store.ListEntry

	mu       sync.Mutex
	files    map[string]smallFile // by key, until each is used
	contents map[string]string
	bytes    int // of contents
}

type smallFile struct{ etag, content string }

func (g *Grader) takeSnapshot(ctx context.Context, prefix string) (*snapshot, error) {
	s := &snapshot{Store: g.Store, files: map[string]smallFile{}, contents: map[string]string{}}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		s.inputs, err = g.Store.List(ctx, layout.Inputs)
		return err
	})
	group.Go(func() error {
		s.outputs, _ = g.Store.List(ctx, layout.Outputs) // without it, every input is read
		return nil
	})
	group.Go(func() (err error) {
		s.submissions, err = g.listSubmissions(ctx, s, prefix)
		return err
	})
	err := group.Wait()
	s.contents = nil
	return s, err
}

func (g *Grader) listSubmissions(ctx context.Context, s *snapshot, prefix string) ([]store.ListEntry, error) {
	bucket, isBucket := g.Store.(store.Pager)
	if !isBucket {
		return g.Store.List(ctx, layout.Submissions)
	}
	keys := make(chan string, readAheadQueue)
	var readers sync.WaitGroup
	defer readers.Wait()
	defer close(keys)
	for range max(g.Workers, 1) {
		readers.Go(func() {
			for key := range keys {
				s.readAhead(ctx, key)
			}
		})
	}
	listed := 0
	return bucket.ListPages(ctx, layout.Submissions, func(page []store.ListEntry) error {
		for _, e := range page {
			_, isAnswers := layout.CutAnswerExt(e.Key)
			if isAnswers && e.Size <= maxReadAheadFile && strings.Contains(e.Key, prefix) && !layout.IsJunk(e.Key) {
				keys <- e.Key
			}
		}
		listed += len(page)
		return g.checkSize(listed / 2) // a file that is only listed takes half the memory of a grade
	})
}

// readAhead ignores an error, which the file's next reader will meet.
func (s *snapshot) readAhead(ctx context.Context, key string) {
	s.mu.Lock()
	isFull := s.bytes > maxReadAheadBytes
	s.mu.Unlock()
	if isFull {
		return
	}
	text, etag, err := store.Read(ctx, s.Store, key)
	if err != nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	content, isKnown := s.contents[string(text)]
	if !isKnown {
		content = string(text)
		s.contents[content] = content
		s.bytes += len(content)
	}
	s.files[key] = smallFile{etag: etag, content: content}
}

// Get implements [tree.Reader].
func (s *snapshot) Get(ctx context.Context, key string) (*store.Object, error) {
	s.mu.Lock()
	file, isRead := s.files[key]
	delete(s.files, key)
	s.mu.Unlock()
	if !isRead {
		return s.Store.Get(ctx, key)
	}
	return store.InMemory(store.Info{ETag: file.etag}, []byte(file.content)), nil
}

// List implements [tree.Reader].
func (s *snapshot) List(ctx context.Context, prefix string) ([]store.ListEntry, error) {
	switch prefix {
	case layout.Inputs:
		return s.inputs, nil
	case layout.Submissions:
		return s.submissions, nil
	}
	return s.Store.List(ctx, prefix)
}

// isAnswered reports whether the listings show answers that are at least as new as the
// input at key. Those of a local folder never do, since copying a file may keep its time.
func (s *snapshot) isAnswered(key string) bool {
	outKey, errKey := layout.ResultKeys(key)
	if layout.IsArchive(key) && store.Find(s.outputs, errKey).Key != "" { // some members may be refused
		return false
	}
	out := store.Find(s.outputs, outKey)
	input := store.Find(s.inputs, key)
	return !input.Modified.IsZero() && !out.Modified.Before(input.Modified)
}
