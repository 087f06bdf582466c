package explain

import (
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/tempter/solver"
	"example.com/tempter/solver/judge"
)

// explained reads one case, and explains it as case 3.
func explained(t *testing.T, text string) Case {
	t.Helper()
	c, err := judge.NewReader(strings.NewReader(text), "a.in").ReadGrid()
	if err != nil {
		t.Fatal(err)
	}
	e, err := New(t.Context(), new(solver.Solver), 3, c)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestJSONHasAPathOrAReason(t *testing.T) {
	for input, want := range map[string]string{
		"2 2 2\nS.\nXD\n": `{"case":3,"line":1,"t":2,"maze":["S.","XD"],"answer":"YES","path":[[0,0],[0,1],[1,1]]}`,
		"\n1 3 2\nSXD\n":  `{"case":3,"line":2,"t":2,"maze":["SXD"],"answer":"NO","reason":"unreachable","why":"walls separate the door from the start"}`,
	} {
		got, err := json.Marshal(explained(t, input))
		if err != nil {
			t.Fatal(err)
		}
		if string(got) != want {
			t.Errorf("%q:\n got %s\nwant %s", input, got, want)
		}
	}
}

func TestTooFewCellsMentionsColoursOnlyIfTheyDecide(t *testing.T) {
	for input, want := range map[string]string{
		"2 2 3\nSX\nD.\n":        "the maze has 3 open cells, which allow at most 2 moves",
		"3 3 8\n.S.\nD..\n...\n": "runs out of one colour",
	} {
		got := explained(t, input).Why
		if !strings.Contains(got, want) {
			t.Errorf("%q: got %q, want %q in it", input, got, want)
		}
	}
}

func TestAYesIsDrawnWithItsMovesNumbered(t *testing.T) {
	c := explained(t, "2 4 3\nSD.X\n...X\n")
	c.Times = []int{1, 3, 5}
	const want = "Case 3 (line 1), T = 3: YES\n" +
		"  S  D  .  X\n" +
		"  1  2  .  X\n" +
		"T that work: 1 3 5\n"
	got := c.Draw(false)
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestThreeDigitMovesAreSeparated(t *testing.T) {
	// Rows of twelve cells, walked to and fro.
	snake := func(moves int) Case {
		c := Case{T: moves, Answer: "YES"}
		cells := []byte(strings.Repeat(".", 9*12))
		for move := range moves + 1 {
			row, col := move/12, move%12
			if row%2 == 1 {
				col = 11 - col
			}
			c.Path = append(c.Path, [2]int{row, col})
		}
		cells[0] = 'S'
		cells[moves] = 'D'
		for row := range slices.Chunk(cells, 12) {
			c.Maze = append(c.Maze, string(row))
		}
		return c
	}
	for moves, want := range map[int]string{
		100: "\n 96 97 98 99  D  .  .  .  .  .  .  .\n",
		102: "\n  96  97  98  99 100 101   D   .   .   .   .   .\n",
	} {
		got := snake(moves).Draw(false)
		if !strings.Contains(got, want) {
			t.Errorf("got\n%swhich lacks%s", got, want)
		}
	}
}

func TestANoIsDrawnWithItsReason(t *testing.T) {
	c := explained(t, "1 3 2\nSXD\n")
	const want = "Case 3 (line 1), T = 2: NO, walls separate the door from the start\n" +
		"  S  X  D\n" +
		"No T works.\n"
	got := c.Draw(false)
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestColourAddsOnlyStyles(t *testing.T) {
	c := explained(t, "2 2 2\nS.\nXD\n")
	coloured := c.Draw(true)
	if !strings.Contains(coloured, "\x1b[32m  1\x1b[0m") {
		t.Errorf("the move is not green in %q", coloured)
	}
	stripped := regexp.MustCompile("\x1b\\[[0-9;]+m").ReplaceAllString(coloured, "")
	plain := c.Draw(false)
	if stripped != plain {
		t.Errorf("without its styles it is\n%swant\n%s", stripped, plain)
	}
}

func TestCancellationStopsAWideCase(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	open := solver.Grid{Rows: 12, Cols: 12, Door: solver.Cell{Col: 11}}
	_, err := WithTimes(ctx, new(solver.Solver), 1, judge.GridCase{Grid: open, T: 143})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want %v", err, context.Canceled)
	}
}

func TestAnInvalidCaseIsAnError(t *testing.T) {
	_, err := New(t.Context(), new(solver.Solver), 1, judge.GridCase{})
	if !errors.Is(err, solver.ErrInvalid) {
		t.Errorf("got %v, want %v", err, solver.ErrInvalid)
	}
}
