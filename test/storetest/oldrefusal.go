package storetest

import (
	"strings"
	"testing"

	"example.com/tempter/internal/files/store"
)

// WriteOldSizeRefusal stores inputs/NAME.in, whose one answer is YES, and the refusal
// that it got when a side could be at most 8.
func WriteOldSizeRefusal(t *testing.T, s store.Store, name string) {
	t.Helper()
	key := "inputs/" + name + ".in"
	etag, err := s.Put(t.Context(), key, store.PutInput{Body: strings.NewReader("1 9 8\nS.......D\n0 0 0\n")})
	Check(t, err)
	message := key + `:1:1: case 1: a maze of 1 by 9 is outside the size limit, in "1 9 8"; N and M must be 1 to 8, or the header "0 0 0"` + "\n"
	_, err = s.Put(t.Context(), "outputs/"+name+".err", store.PutInput{Body: strings.NewReader(message), Meta: map[string]string{
		"tempter-format":     "1",
		"tempter-solver":     "2",
		"tempter-input-name": "*.in",
		"tempter-input-etag": etag,
		"tempter-outcome":    "refused",
		"tempter-cases":      "0",
	}})
	Check(t, err)
}
