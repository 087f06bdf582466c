package tester

import (
	"bytes"
	"context"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/setter/statement"
	"example.com/tempter/internal/setter/suite"
	"example.com/tempter/internal/setter/validate"
)

func suiteFiles(t *testing.T, seed uint64) []TestFile {
	t.Helper()
	tests, err := suite.Make(t.Context(), suite.Spec{Seed: seed})
	if err != nil {
		t.Fatal(err)
	}
	files := make([]TestFile, len(tests))
	for i, test := range tests {
		files[i], err = NewTestFile(t.Context(), test.Name, test.Purpose, test.Input)
		if err != nil {
			t.Fatal(err)
		}
	}
	return files
}

// testerFor leaves so long for shrinking that the machine's speed decides nothing.
func testerFor(b bug) Tester {
	return Tester{Run: b.run, TimeLimit: time.Second, ShrinkTime: time.Hour}
}

func runAll(t *testing.T, b bug, files []TestFile) Result {
	t.Helper()
	result, err := testerFor(b).RunAll(t.Context(), files, func(TestFile, Execution) {})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// findFailure returns the smallest file that a faulty program fails.
func findFailure(t *testing.T, b bug, files []TestFile) MinimalFailure {
	t.Helper()
	result := runAll(t, b, files)
	if result.Verdict == AC {
		t.Fatalf("bug %d is not caught", b)
	}
	failure, err := testerFor(b).Shrink(t.Context(), files, result)
	if err != nil {
		t.Fatal(err)
	}
	return failure
}

func TestTheSuiteCatchesEveryBug(t *testing.T) { checkSuite(t, 0) }

// checkSuite checks that the suite for a seed passes the right program, and
// gives each faulty one the verdict that it deserves.
func checkSuite(t *testing.T, seed uint64) {
	files := suiteFiles(t, seed)
	got := runAll(t, noBug, files).Verdict
	if got != AC {
		t.Errorf("the right program got %s", got)
	}
	for b := noBug + 1; b < lacksParity; b++ {
		// The files that test speed come last, and no wrong program needs them.
		checkShrunk(t, b, findFailure(t, b, files[:len(files)-3]))
	}
	for b := lacksParity; b < bugCount; b++ {
		result := runAll(t, b, files)
		if result.Verdict != TLE {
			t.Fatalf("bug %d got %s", b, result.Verdict)
		}
		if result.Failed < len(files)-4 {
			t.Errorf("bug %d is slow on %s, which tests correctness", b, files[result.Failed].Name)
		}
	}
}

func checkShrunk(t *testing.T, b bug, failure MinimalFailure) {
	t.Helper()
	if !failure.Execution.Verdict.isWrong() {
		t.Errorf("bug %d got %s", b, failure.Execution.Verdict)
	}
	if len(failure.Cases) > 2 {
		t.Errorf("bug %d shrank only to\n%s", b, failure.Input)
	}
	faults, _, err := validate.Check(bytes.NewReader(failure.Input), statement.Bounds{}, 1)
	if err != nil {
		t.Fatal(err)
	}
	if len(faults) > 0 {
		t.Errorf("bug %d shrank to a file that is not valid: %v", b, faults)
	}
}

func TestDescriptionsOfFailures(t *testing.T) {
	files := suiteFiles(t, 1)
	for b, want := range map[bug]string{
		failsAtOne:          "Case 1 is YES, and the program said NO.",
		keepsFlag:           "the bug needs both",
		printsTwiceOnParity: "After the last answer, the program went on with",
		endsOnCount:         "The program gave no answer to case 2.",
		overflowsArray:      "The program crashed",
	} {
		text, err := findFailure(t, b, files).Describe(t.Context(), false)
		if err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(text, want) {
			t.Errorf("the description of bug %d lacks %q:\n%s", b, want, text)
		}
	}
}

func TestShrinkingCutsTwoRowsAtOnce(t *testing.T) {
	// With one row less, no walk takes every cell.
	snake := statement.FromRows(11, ".S", "..", "..", "..", "..", ".D")
	file, err := NewTestFile(t.Context(), "a.in", "", statement.Render([]statement.Case{snake}))
	if err != nil {
		t.Fatal(err)
	}
	failure := findFailure(t, miscountsCells, []TestFile{file})
	if len(failure.Cases[0].Cells) != 4 {
		t.Errorf("it shrank only to\n%s", failure.Input)
	}
}

func TestShrinkingStopsWhenItsTimeIsUp(t *testing.T) {
	files := suiteFiles(t, 1)
	noTime := testerFor(crossesDoor)
	noTime.ShrinkTime = -time.Second
	result := runAll(t, crossesDoor, files)
	failure, err := noTime.Shrink(t.Context(), files, result)
	if err != nil {
		t.Fatal(err)
	}
	want := "Time ran out for shrinking"
	if !strings.HasPrefix(failure.headline(), want) {
		t.Errorf("the headline is %q", failure.headline())
	}
}

func TestAHangShrinksToOneCase(t *testing.T) {
	easy := statement.FromRows(1, "SD", "..")
	open := statement.FromRows(34, "S.....", "......", "......", "......", "......", "....D.")
	file, err := NewTestFile(t.Context(), "a.in", "", statement.Render([]statement.Case{easy, open, easy}))
	if err != nil {
		t.Fatal(err)
	}
	failure := findFailure(t, lacksParity, []TestFile{file})
	text, err := failure.Describe(t.Context(), false)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"has one case", "The program ran out of time", "--time-limit"} {
		if !strings.Contains(text, want) {
			t.Errorf("the description lacks %q:\n%s", want, text)
		}
	}
}

func TestAWrongAnswerTakesPrecedenceOverATimeout(t *testing.T) {
	file, err := NewTestFile(t.Context(), "a.in", "", []byte(statement.Terminator))
	if err != nil {
		t.Fatal(err)
	}
	verdicts := []Verdict{AC, TLE, WA, RTE, TLE}
	runs := 0
	tester := Tester{Run: func(context.Context, io.Reader, *answers.Key, time.Duration) (Execution, error) {
		runs++
		return Execution{Verdict: verdicts[runs-1]}, nil
	}}
	result, err := tester.RunAll(t.Context(), slices.Repeat([]TestFile{file}, len(verdicts)), func(TestFile, Execution) {})
	if err != nil {
		t.Fatal(err)
	}
	if result.Verdict != WA || result.Failed != 2 {
		t.Errorf("got %s on file %d, want WA on file 2", result.Verdict, result.Failed)
	}
}

// onCaseCount returns a program whose every run is decided by how many cases it gets.
func onCaseCount(run func(cases int, limit time.Duration) Execution) RunFunc {
	return func(_ context.Context, input io.Reader, _ *answers.Key, limit time.Duration) (Execution, error) {
		text, err := io.ReadAll(input)
		return run(bytes.Count(text, []byte("S")), limit), err
	}
}

// shrinkEqualCases returns what a file of 100 cases shrinks to, with a limit of a second.
func shrinkEqualCases(t *testing.T, run RunFunc) MinimalFailure {
	t.Helper()
	cases := slices.Repeat([]statement.Case{statement.FromRows(1, "SD", "..")}, 100)
	file, err := NewTestFile(t.Context(), "a.in", "", statement.Render(cases))
	if err != nil {
		t.Fatal(err)
	}
	files := []TestFile{file}
	tester := Tester{Run: run, TimeLimit: time.Second, ShrinkTime: time.Hour}
	result, err := tester.RunAll(t.Context(), files, func(TestFile, Execution) {})
	if err != nil {
		t.Fatal(err)
	}
	failure, err := tester.Shrink(t.Context(), files, result)
	if err != nil {
		t.Fatal(err)
	}
	return failure
}

func TestShrinkingKeepsTheKindOfFailure(t *testing.T) {
	wrong := Execution{Verdict: WA}
	segfault := Execution{Verdict: RTE, Exit: "signal: segmentation fault"}
	abort := Execution{Verdict: RTE, Exit: "signal: aborted"}
	for _, c := range []struct{ large, small Execution }{
		{large: segfault, small: wrong},
		{large: wrong, small: segfault},
		{large: segfault, small: abort},
	} {
		failure := shrinkEqualCases(t, onCaseCount(func(cases int, _ time.Duration) Execution {
			if cases >= 3 {
				return c.large
			}
			return c.small
		}))
		got := failure.Execution
		if got.Verdict != c.large.Verdict || got.Exit != c.large.Exit || len(failure.Cases) != 3 {
			t.Errorf("%s %q shrank to %s %q in %d cases", c.large.Verdict, c.large.Exit, got.Verdict, got.Exit, len(failure.Cases))
		}
	}
}

func TestAShrunkTimeoutIsWellPastTheLimit(t *testing.T) {
	for perCase, want := range map[time.Duration]int{
		100 * time.Millisecond: 16,
		11 * time.Millisecond:  100, // the whole file is only just too slow
	} {
		failure := shrinkEqualCases(t, onCaseCount(func(cases int, limit time.Duration) Execution {
			e := Execution{Verdict: AC, CPUTime: time.Duration(cases) * perCase}
			if e.CPUTime > limit {
				e.Verdict = TLE
			}
			return e
		}))
		if len(failure.Cases) != want {
			t.Errorf("at %v a case, the file shrank to %d cases, want %d", perCase, len(failure.Cases), want)
		}
	}
}
