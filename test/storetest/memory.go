// Package storetest has what tests need around a store: one in memory, the
// contract that all must meet, and a simulation of unreliable workers. Start with
// [Memory], and [Write] and [Expect] to fill and check it.
package storetest

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"example.com/tempter/internal/files/store"
)

// Memory is a store in memory. The zero value is empty.
type Memory struct {
	mu      sync.Mutex
	objects map[string]object
	writes  int64 // which are its clock, a second each
}

type object struct {
	info     store.Info
	content  string
	modified time.Time
}

func (m *Memory) find(key string) (object, error) {
	if len(key) > store.MaxKeyLength {
		return object{}, store.ErrKeyTooLong
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	o, ok := m.objects[key]
	if !ok {
		return o, fmt.Errorf("%s: %w", key, store.ErrNotFound)
	}
	return o, nil
}

// Head implements [store.Store].
func (m *Memory) Head(_ context.Context, key string) (store.Info, error) {
	o, err := m.find(key)
	return o.info, err
}

// Get implements [store.Store].
func (m *Memory) Get(_ context.Context, key string) (*store.Object, error) {
	o, err := m.find(key)
	if err != nil {
		return nil, err
	}
	return store.InMemory(store.Info{ETag: o.info.ETag}, []byte(o.content)), nil
}

// Put implements [store.Store]. As in S3, equal content has an equal ETag.
func (m *Memory) Put(_ context.Context, key string, w store.PutInput) (string, error) {
	content, err := io.ReadAll(w.Body)
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256(content)
	m.mu.Lock()
	defer m.mu.Unlock()
	if w.Conditional && m.objects[key].info.ETag != w.IfMatch {
		return "", store.ErrChanged
	}
	if m.objects == nil {
		m.objects = map[string]object{}
	}
	etag := fmt.Sprintf("%x", sum[:16])
	m.writes++
	m.objects[key] = object{info: store.Info{ETag: etag, Meta: w.Meta}, content: string(content), modified: time.Unix(m.writes, 0)}
	return etag, nil
}

// Delete implements [store.Store].
func (m *Memory) Delete(_ context.Context, key, etag string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	o, exists := m.objects[key]
	if exists && etag != "" && o.info.ETag != etag {
		return store.ErrChanged
	}
	delete(m.objects, key)
	return nil
}

// List implements [store.Store].
func (m *Memory) List(_ context.Context, prefix string) ([]store.ListEntry, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	var listing []store.ListEntry
	for key, o := range m.objects {
		if strings.HasPrefix(key, prefix) {
			listing = append(listing, store.ListEntry{Key: key, ETag: o.info.ETag, Size: int64(len(o.content)), Modified: o.modified})
		}
	}
	slices.SortFunc(listing, func(a, b store.ListEntry) int { return strings.Compare(a.Key, b.Key) })
	return listing, nil
}
