package storetest

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"example.com/tempter/internal/files/store"
)

// OddKeys are legal in S3. A folder cannot hold them, and some S3-compatible servers
// rewrite them.
var OddKeys = []string{"a//b", "a/../b"}

// Contract checks what the pipeline relies on. It writes only under contract/,
// and tries moreKeys as names there besides its own.
func Contract(t *testing.T, s store.Store, moreKeys ...string) {
	t.Helper()
	checkConditions(t, s)
	checkListing(t, s, moreKeys)
	checkRandomAccess(t, s)
}

func checkConditions(t *testing.T, s store.Store) {
	t.Helper()
	const key = "contract/one"
	ctx := t.Context()
	expect := func(what string, err, want error) {
		t.Helper()
		if !errors.Is(err, want) {
			t.Fatalf("%s: got %v, want %v", what, err, want)
		}
	}
	put := func(content, replaces string, meta map[string]string) (string, error) {
		return s.Put(ctx, key, store.PutInput{Body: strings.NewReader(content), Conditional: true, IfMatch: replaces, Meta: meta})
	}
	expectInfo := func(etag string, meta map[string]string) {
		t.Helper()
		info, err := s.Head(ctx, key)
		Check(t, err)
		if info.ETag != etag {
			t.Errorf("the ETag is %q, want %q", info.ETag, etag)
		}
		if !maps.Equal(info.Meta, meta) {
			t.Errorf("the metadata is %v, want %v", info.Meta, meta)
		}
	}

	_, err := s.Head(ctx, key)
	expect("Head of a missing key", err, store.ErrNotFound)
	_, err = s.Get(ctx, key)
	expect("Get of a missing key", err, store.ErrNotFound)
	expect("Delete of a missing key", s.Delete(ctx, key, ""), nil)
	_, err = put("a", "0123", nil)
	expect("replacing a missing key", err, store.ErrChanged)

	meta := map[string]string{"tempter-input-name": "*.in"}
	first, err := put("a", "", meta)
	expect("creating", err, nil)
	expectInfo(first, meta)
	_, err = put("b", "", nil)
	expect("creating twice", err, store.ErrChanged)
	second, err := put("b", first, nil)
	expect("replacing", err, nil)
	_, err = put("c", first, nil)
	expect("replacing an old version", err, store.ErrChanged)
	expectInfo(second, nil)
	Expect(t, s, key, "b")

	expect("deleting", s.Delete(ctx, key, second), nil)
	_, err = s.Head(ctx, key)
	expect("Head of a deleted key", err, store.ErrNotFound)
}

func checkListing(t *testing.T, s store.Store, moreKeys []string) {
	t.Helper()
	const folder = "contract/keys/"
	var keys []string
	for _, name := range append([]string{"a b+c", "100%", "%41", "迷路/é", "x/y", "x.y", "empty"}, moreKeys...) {
		content := name
		if name == "empty" {
			content = ""
		}
		Write(t, s, folder+name, content)
		Expect(t, s, folder+name, content)
		keys = append(keys, folder+name)
	}
	slices.Sort(keys)
	for prefix, want := range map[string][]string{
		folder:           keys,
		folder + "x":     {folder + "x.y", folder + "x/y"},
		folder + "x.":    {folder + "x.y"},
		"contract/none/": nil,
	} {
		got := Keys(t, s, prefix)
		if !slices.Equal(got, want) {
			t.Errorf("List of %s = %q, want %q", prefix, got, want)
		}
	}
}

func checkRandomAccess(t *testing.T, s store.Store) {
	t.Helper()
	large := strings.Repeat("0123456789abcdefg", 200_000)
	Write(t, s, "contract/large", large)
	object, err := s.Get(t.Context(), "contract/large")
	Check(t, err)
	defer object.Close()
	for _, offset := range []int{0, 5000, 3_000_000, 17, len(large) - 100} {
		got := make([]byte, 100)
		n, err := object.Body.ReadAt(got, int64(offset))
		if string(got[:n]) != large[offset:][:100] {
			t.Errorf("at %d: %q, %v", offset, got, err)
		}
	}
}
