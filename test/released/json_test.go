package released_test

import (
	"fmt"
	"slices"
	"testing"

	"example.com/tempter/test/blackbox"
)

// proseFields names the fields that are for people, and so may be reworded.
var proseFields = []string{"advice", "guess", "message", "note", "problem", "why"}

// wantJSON checks that got has all that want has. Objects may have gained fields.
// The values of the fields named in unpinned may differ, but must be there.
func wantJSON(t *testing.T, got, want string, unpinned ...string) {
	t.Helper()
	wantValue(t, "$", blackbox.DecodeJSON[any](t, got), blackbox.DecodeJSON[any](t, want), slices.Concat(proseFields, unpinned))
}

func wantValue(t *testing.T, path string, got, want any, unpinned []string) {
	t.Helper()
	switch want := want.(type) {
	case map[string]any:
		object, _ := got.(map[string]any)
		for name, value := range want {
			field, found := object[name]
			if !found {
				t.Errorf("%s has no %q", path, name)
			} else if !slices.Contains(unpinned, name) {
				wantValue(t, path+"."+name, field, value, unpinned)
			}
		}
	case []any:
		list, isList := got.([]any)
		if !isList || len(list) != len(want) {
			t.Errorf("%s is %v, want a list of %d", path, got, len(want))
			return
		}
		for i := range want {
			wantValue(t, fmt.Sprintf("%s[%d]", path, i), list[i], want[i], unpinned)
		}
	default:
		if got != want {
			t.Errorf("%s is %#v, want %#v", path, got, want)
		}
	}
}
