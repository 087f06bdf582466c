package released_test

import (
	"fmt"
	"slices"
	"testing"

	"example.com/tempter/test/blackbox"
)

// prose names the fields that are for people, and so may be reworded.
var prose = []string{"advice", "guess", "message", "note", "problem", "why"}

// wantJSON checks that got has all that want has. Objects may have gained fields.
// The values of the fields named in free may differ, but must be there.
func wantJSON(t *testing.T, got, want string, free ...string) {
	t.Helper()
	wantValue(t, "$", blackbox.Decode[any](t, got), blackbox.Decode[any](t, want), slices.Concat(prose, free))
}

func wantValue(t *testing.T, place string, got, want any, free []string) {
	t.Helper()
	switch want := want.(type) {
	case map[string]any:
		object, _ := got.(map[string]any)
		for name, value := range want {
			field, found := object[name]
			if !found {
				t.Errorf("%s has no %q", place, name)
			} else if !slices.Contains(free, name) {
				wantValue(t, place+"."+name, field, value, free)
			}
		}
	case []any:
		list, isList := got.([]any)
		if !isList || len(list) != len(want) {
			t.Errorf("%s is %v, want a list of %d", place, got, len(want))
			return
		}
		for i := range want {
			wantValue(t, fmt.Sprintf("%s[%d]", place, i), list[i], want[i], free)
		}
	default:
		if got != want {
			t.Errorf("%s is %#v, want %#v", place, got, want)
		}
	}
}
