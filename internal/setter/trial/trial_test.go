package trial

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"example.com/tempter/internal/setter/statement"
	"example.com/tempter/internal/setter/suite"
	"example.com/tempter/internal/setter/validate"
)

func suiteFiles(t *testing.T, seed uint64) []Exhibit {
	t.Helper()
	tests, err := suite.Make(t.Context(), suite.Spec{Seed: seed})
	if err != nil {
		t.Fatal(err)
	}
	files, err := FromSuite(t.Context(), tests)
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// trialOf leaves so long for shrinking that the machine's speed decides nothing.
func trialOf(s slip) Trial { return Trial{Run: s.run, TimeLimit: time.Second, ShrinkTime: time.Hour} }

func rule(t *testing.T, s slip, files []Exhibit) Ruling {
	t.Helper()
	ruling, err := trialOf(s).Try(t.Context(), files)
	if err != nil {
		t.Fatal(err)
	}
	return ruling
}

// convict returns the smallest file that a faulty program fails.
func convict(t *testing.T, s slip, files []Exhibit) Culprit {
	t.Helper()
	ruling := rule(t, s, files)
	if ruling.Verdict == AC {
		t.Fatalf("slip %d is not caught", s)
	}
	culprit, err := trialOf(s).Shrink(t.Context(), files, ruling)
	if err != nil {
		t.Fatal(err)
	}
	return culprit
}

func TestTheSuiteCatchesEverySlip(t *testing.T) { checkSuite(t, 0) }

// checkSuite checks that the suite for a seed passes the right program, and
// gives each faulty one the verdict that it deserves.
func checkSuite(t *testing.T, seed uint64) {
	files := suiteFiles(t, seed)
	if got := rule(t, none, files).Verdict; got != AC {
		t.Errorf("the right program got %s", got)
	}
	for s := none + 1; s < lacksParity; s++ {
		// The files that test speed come last, and no wrong program needs them.
		checkShrunk(t, s, convict(t, s, files[:len(files)-2]))
	}
	for s := lacksParity; s < slips; s++ {
		ruling := rule(t, s, files)
		if ruling.Verdict != TLE {
			t.Fatalf("slip %d got %s", s, ruling.Verdict)
		}
		if ruling.Failed < len(files)-3 {
			t.Errorf("slip %d is slow on %s, which tests correctness", s, files[ruling.Failed].Name)
		}
	}
}

func checkShrunk(t *testing.T, s slip, c Culprit) {
	t.Helper()
	if !c.Attempt.isWrong() {
		t.Errorf("slip %d got %s", s, c.Attempt.Verdict)
	}
	if len(c.Puzzles) > 2 {
		t.Errorf("slip %d shrank only to\n%s", s, c.Input)
	}
	faults, _, err := validate.Check(bytes.NewReader(c.Input), statement.Bounds{}, 1)
	if err != nil {
		t.Fatal(err)
	}
	if len(faults) > 0 {
		t.Errorf("slip %d shrank to a file that is not valid: %v", s, faults)
	}
}

func TestStories(t *testing.T) {
	files := suiteFiles(t, 1)
	for s, want := range map[slip]string{
		failsAtOne:          "Case 1 is YES, and the program said NO.",
		keepsFlag:           "the fault needs both",
		printsTwiceOnParity: "After the last answer, the program went on with",
		endsOnCount:         "The program gave no answer to case 2.",
		overflowsArray:      "The program crashed",
		searchesOn:          "The program ran out of time.",
	} {
		story, err := convict(t, s, files).Story(t.Context(), false)
		if err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(story, want) {
			t.Errorf("the story of slip %d lacks %q:\n%s", s, want, story)
		}
	}
}

func TestShrinkingCutsTwoRowsAtOnce(t *testing.T) {
	// With one row less, no walk takes every cell.
	snake := statement.FromRows(11, ".S", "..", "..", "..", "..", ".D")
	file, err := newExhibit(t.Context(), "a.in", "", statement.Render([]statement.Puzzle{snake}))
	if err != nil {
		t.Fatal(err)
	}
	c := convict(t, miscountsCells, []Exhibit{file})
	if len(c.Puzzles[0].Cells) != 4 {
		t.Errorf("it shrank only to\n%s", c.Input)
	}
}

func TestShrinkingStopsWhenItsTimeIsUp(t *testing.T) {
	files := suiteFiles(t, 1)
	hurried := trialOf(crossesDoor)
	hurried.ShrinkTime = -time.Second
	ruling := rule(t, crossesDoor, files)
	culprit, err := hurried.Shrink(t.Context(), files, ruling)
	if err != nil {
		t.Fatal(err)
	}
	if want := "Time ran out for shrinking"; !strings.HasPrefix(culprit.headline(), want) {
		t.Errorf("the headline is %q", culprit.headline())
	}
}
