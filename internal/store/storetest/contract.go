package storetest

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"example.com/tempter/internal/store"
)

// OddKeys are legal in S3, but in no folder, and some stand-ins clean them.
var OddKeys = []string{"a//b", "a/../b"}

// Contract checks what the pipeline relies on. It writes under contract/, also at
// moreKeys within it.
func Contract(t *testing.T, s store.Store, moreKeys ...string) {
	t.Helper()
	ctx := t.Context()
	put := func(key, content string, w store.Write) (string, error) {
		w.Body = strings.NewReader(content)
		return s.Put(ctx, key, w)
	}
	expect := func(what string, err, want error) {
		t.Helper()
		if !errors.Is(err, want) {
			t.Fatalf("%s: got %v, want %v", what, err, want)
		}
	}

	const key = "contract/one"
	_, err := s.Head(ctx, key)
	expect("Head of a missing key", err, store.ErrNotFound)
	_, err = s.Get(ctx, key)
	expect("Get of a missing key", err, store.ErrNotFound)
	expect("Delete of a missing key", s.Delete(ctx, key, ""), nil)
	_, err = put(key, "a", store.Write{Conditional: true, Replaces: "0123"})
	expect("replacing a missing key", err, store.ErrChanged)

	meta := map[string]string{"tempter-input-name": "*.in"}
	first, err := put(key, "a", store.Write{Conditional: true, Meta: meta})
	expect("creating", err, nil)
	if info, err := s.Head(ctx, key); err != nil || info.ETag != first || !maps.Equal(info.Meta, meta) {
		t.Fatalf("Head = %v, %v", info, err)
	}
	_, err = put(key, "b", store.Write{Conditional: true})
	expect("creating twice", err, store.ErrChanged)
	second, err := put(key, "b", store.Write{Conditional: true, Replaces: first})
	expect("replacing", err, nil)
	_, err = put(key, "c", store.Write{Conditional: true, Replaces: first})
	expect("replacing an old version", err, store.ErrChanged)
	if info, err := s.Head(ctx, key); err != nil || info.ETag != second || second == first || len(info.Meta) != 0 || Read(t, s, key) != "b" {
		t.Fatalf("after replacing, Head = %v, %v", info, err)
	}
	expect("deleting", s.Delete(ctx, key, second), nil)
	_, err = s.Head(ctx, key)
	expect("Head of a deleted key", err, store.ErrNotFound)

	var keys []string
	for _, name := range append([]string{"a b+c", "100%", "%41", "迷路/é", "x/y", "x.y", "empty"}, moreKeys...) {
		keys = append(keys, "contract/keys/"+name)
		content := strings.TrimPrefix(name, "empty")
		if _, err := put("contract/keys/"+name, content, store.Write{}); err != nil || Read(t, s, "contract/keys/"+name) != content {
			t.Fatalf("%q: %v", name, err)
		}
	}
	slices.Sort(keys)
	if got, err := s.List(ctx, "contract/keys/"); err != nil || !slices.Equal(got, keys) {
		t.Fatalf("List = %q, %v; want %q", got, err, keys)
	}
	if got, err := s.List(ctx, "contract/none/"); err != nil || len(got) != 0 {
		t.Fatalf("List of nothing = %q, %v", got, err)
	}

	large := strings.Repeat("0123456789abcdefg", 200_000)
	_, err = put("contract/large", large, store.Write{})
	expect("a large write", err, nil)
	object, err := s.Get(ctx, "contract/large")
	expect("a large read", err, nil)
	defer object.Close()
	for _, offset := range []int{0, 5000, 3_000_000, 17, len(large) - 100} {
		got := make([]byte, 100)
		if n, err := object.Body.ReadAt(got, int64(offset)); n != len(got) || string(got) != large[offset:][:100] {
			t.Fatalf("at %d: %q, %v", offset, got, err)
		}
	}
}
