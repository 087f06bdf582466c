package split

import (
	"slices"
	"testing"
	"time"

	"example.com/tempter/internal/answers"
	"example.com/tempter/test/storetest"
)

func TestAListingShowsWhatIsMissingAndWhatItTook(t *testing.T) {
	stored := Worker{Store: new(storetest.Memory)}.answersTo("inputs/a.in", "etag")
	for _, r := range []Range{{From: 0, To: 4}, {From: 2, To: 3}, {From: 2, To: 3}, {From: 6, To: 6}, {From: 9, To: 10}, {From: 10, To: 12}} {
		storetest.Check(t, stored.put(t.Context(), entry{Range: r, took: time.Second}, &answers.Bits{}))
	}
	l, err := stored.list(t.Context())
	storetest.Check(t, err)
	if l.took() != 5*time.Second {
		t.Errorf("it took %v", l.took())
	}
	for want, missing := range map[Range][]Range{
		{From: 0, To: 20}:  {{From: 4, To: 9}, {From: 12, To: 20}},
		{From: 5, To: 7}:   {{From: 5, To: 7}},
		{From: 1, To: 4}:   nil,
		{From: 10, To: 11}: nil,
	} {
		if !slices.Equal(l.missing(want), missing) {
			t.Errorf("%v lacks %v, want %v", want, l.missing(want), missing)
		}
	}
}
