package solver

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestParseGridReadsWhatStringDraws(t *testing.T) {
	rng := rand.New(rand.NewPCG(13, 13))
	for range 200 {
		want := randomGrid(rng, 1+rng.IntN(MaxGridSide), 2+rng.IntN(MaxGridSide-1), 0.3)
		got, err := ParseGrid(strings.Fields(want.String())...)
		if err != nil || got != want {
			t.Fatalf("got\n%vand the error %v, for\n%v", got, err, want)
		}
	}
}

func TestParseGridSaysWhatIsWrong(t *testing.T) {
	long := strings.Repeat(".", MaxGridSide)
	for rows, want := range map[string]string{
		"":                               "each side of the maze must be 1 to 16",
		"SD" + long:                      "each side of the maze must be 1 to 16",
		"S D" + strings.Repeat(" .", 15): "each side of the maze must be 1 to 16",
		"SD ." + long + "X":              "row 2 is 18 long, but row 1 is 2 long",
		"SD .":                           "row 2 is 1 long",
		"SD .#":                          `'#' in row 2 is none of S, D, X and the dot`,
		"S…D":                            `'\u2026' in row 1`,
		"S.":                             "one S and one D",
		"SD S.":                          "one S and one D",
	} {
		_, err := ParseGrid(strings.Fields(rows)...)
		if !errors.Is(err, ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", rows, err, want)
		}
	}
}
