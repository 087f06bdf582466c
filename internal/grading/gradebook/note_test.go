package gradebook

import (
	"slices"
	"testing"
)

func TestNotesAreSortedBySeverity(t *testing.T) {
	want := []Note{
		{Kind: Incomplete},
		{Kind: Class},
		{Kind: Unmatched, Student: "a", Path: "z"},
		{Kind: Unmatched, Student: "b"},
		{Kind: Warning},
	}
	notes := slices.Clone(want)
	slices.Reverse(notes)
	SortNotes(notes)
	if !slices.Equal(notes, want) {
		t.Errorf("got %v", notes)
	}
}
