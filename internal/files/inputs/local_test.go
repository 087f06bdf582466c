package inputs

import (
	"os"
	"strings"
	"testing"

	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/test/archivetest"
	"example.com/tempter/test/storetest"
)

func TestListLocal(t *testing.T) {
	t.Chdir(t.TempDir())
	storetest.WriteAll(t, store.NewDir("."),
		"w/a.in", "", "w/a.ans", "", "w/a.err", "", "w/a.out~", "", "w/_SUCCESS", "", "w/sub_$folder$", "",
		"w/p.zip", archivetest.Zip("b.in", "", "b.err", "", "b.out", ""), "w/empty.zip", archivetest.Zip("README", ""),
		"w/results.zip", archivetest.Zip("b.out", "", "c.err", ""), "far/c.in", "",
		"paired.zip", archivetest.Zip("in/", "", "in/a.txt", "", "out/", "", "out/a.txt", ""),
		"c/one/inputs/students/s1/a.in", "", "c/one/handouts/a.zip", archivetest.Zip("s1/a.in", ""), "c/one/handouts/mine.in", "",
		"c/one/reports/latest.json", "", "c/one/reports/20260105T020000.000Z-733d127f/grades.csv", "", "c/one/reports/mine.in", "",
		"c/one/reports/20260105T020000.000Z/feedback.zip", archivetest.Zip("s1/feedback.html", ""),
		"c/two/handouts/mine.zip", archivetest.Zip("a.in", ""))
	const courseInputs = "one/handouts/mine.in one/inputs/students/s1/a.in one/reports/mine.in "
	storetest.Check(t, os.Symlink("../far", "w/link"))
	for _, c := range []struct {
		path                     string
		options                  Options
		inputs, official, opened string
	}{
		{path: "w", inputs: "a.in link/c.in p/b.in empty.zip!", official: "a.ans p/b.out", opened: "p.zip"},
		{path: "w", options: Options{KeepName: true}, inputs: "w/a.in w/link/c.in w/p/b.in w/empty.zip!", official: "w/a.ans w/p/b.out", opened: "w/p.zip"},
		{path: "w", options: Options{KeepArchives: true}, inputs: "a.in empty.zip link/c.in p.zip", official: "a.ans"},
		{path: "w/p.zip", inputs: "b.in", official: "b.out", opened: "p.zip"},
		{path: "w/p.zip", options: Options{KeepName: true}, inputs: "p/b.in", official: "p/b.out", opened: "p.zip"},
		{path: "w/p.zip", options: Options{KeepArchives: true}, inputs: "p.zip"},
		{path: "w/a.ans", inputs: "a.ans"},
		{path: "paired.zip", inputs: "in/a.txt", official: "out/a.txt", opened: "paired.zip"},
		{path: "c", inputs: courseInputs + "two/handouts/mine/a.in", opened: "two/handouts/mine.zip"},
		{path: "c", options: Options{KeepArchives: true}, inputs: courseInputs + "two/handouts/mine.zip"},
	} {
		source, err := ListLocal(t.Context(), c.path, c.options)
		storetest.Check(t, err)
		got := [...]string{describe(source.Inputs), describe(source.Official), describe(source.Opened)}
		want := [...]string{c.inputs, c.official, c.opened}
		if got != want {
			t.Errorf("%s with %+v: got %q, want %q", c.path, c.options, got, want)
		}
	}
}

// describe joins the entries' paths, and marks each that has an error with "!".
func describe(entries []tree.Entry) string {
	paths := Paths(entries)
	for i, e := range entries {
		if e.Err != nil {
			paths[i] += "!"
		}
	}
	return strings.Join(paths, " ")
}

func TestSkipNonInputsGivesEachFileItsOwnReason(t *testing.T) {
	t.Chdir(t.TempDir())
	reasons := map[string]string{
		"a.in": "", ".hidden.in": "", "input0.txt": "", "output0.txt": "official answers", "_SUCCESS": "marker",
		"a.err": "own messages", "problem.yaml": "setting", "notes": "problem package",
	}
	for name := range reasons {
		storetest.Write(t, store.NewDir("."), name, "")
	}
	for name, want := range reasons {
		var warning string
		kept := SkipNonInputs(t.Context(), []string{name}, func(message string) { warning = message })
		if (len(kept) == 1) != (want == "") || !strings.Contains(warning, want) {
			t.Errorf("%s: kept %q with the warning %q, want the reason %q", name, kept, warning, want)
		}
	}
}
