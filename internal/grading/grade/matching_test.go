package grade

import (
	"fmt"
	"strings"
	"testing"

	"example.com/tempter/test/archivetest"
	"example.com/tempter/test/storetest"
)

const (
	yes = storetest.Yes
	no  = storetest.No
	elf = "\x7fELF\x02\x01\x01\x00"
)

var zipOf = archivetest.Zip

// A scenario is a course, as pairs of a key and its content, and what it must get.
type scenario struct {
	files  []string
	grades string
	notes  []string
}

func runScenarios(t *testing.T, scenarios map[string]scenario) {
	t.Helper()
	for name, c := range scenarios {
		t.Run(name, func(t *testing.T) {
			r := gradeAt(t, courseOf(t, c.files...), 1, "")
			expectGrades(t, r, c.grades)
			expectNotes(t, r, c.notes...)
		})
	}
}

func TestInputs(t *testing.T) {
	runScenarios(t, map[string]scenario{
		"no submissions": {files: []string{"inputs/a.in", yes}},
		"Hydro": {
			files: []string{
				"inputs/Input0.txt", yes, "inputs/output0.txt", "YES", "inputs/input1.txt", no, "inputs/output1.TXT", "YES",
				"inputs/config.yaml", "", "submissions/s/OUTPUT0.txt", "YES",
			},
			grades: "s AC JE", notes: []string{"judge-error input1.txt"},
		},
		"Polygon's root": {
			files: []string{
				"inputs/problem.xml", "", "inputs/statements/example.01", yes, "inputs/statements/example.01.a", "YES",
				"inputs/tests/01", yes, "inputs/tests/01.a", "YES", "inputs/tests/02", yes, "inputs/tests/02.a", "NO", "submissions/s/01.out", "YES",
			},
			grades: "s AC JE", notes: []string{"judge-error tests/02"},
		},
		"in and out": {
			files:  []string{"inputs/in/a.in", yes, "inputs/out/a.out", "NO", "inputs/in/b.txt", no, "inputs/out/b.txt", "NO", "submissions/s/b.txt", "NO"},
			grades: "s JE AC", notes: []string{"judge-error in/a.in"},
		},
		"faulty ones": {
			files: []string{
				"inputs/a.in", yes, "inputs/a.zip", "?", "inputs/b.in", yes, "inputs/b.in.gz", no, "inputs/c.ans", "", "inputs/d.dat", "damaged",
				"submissions/s/a.out", "YES", "submissions/s/b.out", "YES",
			},
			grades: "s AC JE JE JE JE",
			notes: []string{
				"judge-error b.in", "judge-error b.in.gz", "judge-error d.dat", "judge-error a.zip",
				"warning inputs/b.in", "warning inputs/b.in.gz", "warning inputs/c.ans",
			},
		},
	})
}

func TestStudentsFiles(t *testing.T) {
	two := func(more ...string) []string { return append([]string{"inputs/a.in", yes, "inputs/b.in", no}, more...) }
	runScenarios(t, map[string]scenario{
		"a base name that two inputs have": {
			files:  []string{"inputs/1/a.in", yes, "inputs/2/a.in", yes, "submissions/s/a.out", "YES"},
			grades: "s MISSING MISSING", notes: []string{"unmatched s submissions/s/a.out", "unmatched s submissions/s/a.out"},
		},
		"a folder around the right folders": {
			files:  []string{"inputs/1/a.in", yes, "inputs/2/a.in", no, "submissions/s/hw.tgz", archivetest.TarGz("1/a.out", "YES", "2/a.out", "NO")},
			grades: "s AC AC",
		},
		"two files that agree": {files: two("submissions/s/a.out", "YES", "submissions/s/a.txt", "yes\r\n"), grades: "s AC MISSING"},
		"two files that differ, after the same mistake": {
			files:  two("submissions/s/a.out", "NO YES", "submissions/s/a.txt", "NO NO"),
			grades: "s WA MISSING", notes: []string{"conflict s submissions/s/a.out"},
		},
		"one name twice in a zip": {
			files:  two("submissions/s.zip", zipOf("a.out", "YES", "a.out", "NO")),
			grades: "s WA MISSING", notes: []string{"conflict s submissions/s.zip/a.out"},
		},
		"an exact name beats a guess": {
			files:  two("submissions/s/a.out", "NO", "submissions/s/a (1).out", "YES", "submissions/s/b.out", "NO", "submissions/s/old/b.out", "YES"),
			grades: "s WA AC", notes: []string{"conflict s submissions/s/a.out"},
		},
		"two guesses that differ": {
			files:  two("submissions/s/a-1.out", "NO", "submissions/s/a-2.out", "YES"),
			grades: "s MISSING MISSING", notes: []string{"conflict s submissions/s/a-1.out"},
		},
		"another input has that very name": {
			files:  []string{"inputs/a.in", yes, "inputs/a-1.in", no, "submissions/s/a-1.out", "NO", "submissions/t/A-1 (2).OUT", "NO"},
			grades: "s AC MISSING t AC MISSING",
		},
		"a repository": {
			files: two("submissions/s/a.out", elf, "submissions/s/b.txt", no, "submissions/s/a.in", yes, "submissions/s/README.txt", "?",
				"submissions/s/main.cpp", "", "submissions/s/notes.txt", "?", "submissions/s/out/a.out", "YES", "submissions/s/out/b.out", "NO"),
			grades: "s AC AC",
		},
		"only a program": {files: two("submissions/s/a.out", elf, "submissions/s/main.c", ""), grades: "s MISSING MISSING"},
		"a stray counts only where it might be the answer": {
			files: []string{
				"inputs/1/a.in", yes, "inputs/2/b.in", no,
				"submissions/s/1/a.out", "YES", "submissions/s/1/x.out", "NO", "submissions/t/1/a.out", "YES", "submissions/t/x.out", "NO",
			},
			grades: "s AC MISSING t AC MISSING", notes: []string{"unmatched t submissions/t/x.out"},
		},
		"one input": {
			files: []string{
				"inputs/a.in", yes, "submissions/s/result", "YES", "submissions/s/notes.txt", "Dear staff", "submissions/s/a.out", elf,
				"submissions/t/1.txt", "YES", "submissions/t/2.txt", "NO", "submissions/u/notes.txt", "Dear staff",
			},
			grades: "s AC t MISSING u MISSING", notes: []string{"conflict t submissions/t/1.txt"},
		},
		"formats that are not read": {
			files: two("submissions/s/a.txt", `{\rtf1 YES}`, "submissions/s/b.docx", "PK", "submissions/t.rar", "Rar!",
				"submissions/u/a.out", "YES", "submissions/u/b.out", "NO", "submissions/u/report.pdf", "%PDF-"),
			grades: "s MISSING MISSING t MISSING MISSING u AC AC",
			notes:  []string{"unreadable s submissions/s/a.txt", "unreadable t submissions/t.rar"},
		},
		"zips on both sides": {
			files: []string{
				"inputs/w.zip", zipOf("a.in", yes, "a.ans", "YES"), "inputs/a.in", no, "submissions/s/w.ZIP", zipOf("w/a.out", "YES", "../a.out", "NO"),
			},
			grades: "s MISSING AC", notes: []string{"unreadable submissions/s/w.ZIP/../a.out"},
		},
		"nobody is dropped": {
			files:  two("submissions/broken.zip", "?", "submissions/empty/", "", "submissions/void.zip", zipOf(), "submissions/loose.out", "YES"),
			grades: "broken MISSING MISSING empty MISSING MISSING void MISSING MISSING",
			notes:  []string{"unreadable broken submissions/broken.zip", "unmatched submissions/loose.out"},
		},
		"a tar with a member twice": {
			files:  two("submissions/s.tgz", archivetest.TarGz("a.out", "NO", "./a.out", "YES")+strings.Repeat("\x00", 512)),
			grades: "s AC MISSING",
		},
		"a broken archive that nothing is lacking for": {
			files:  two("submissions/s/a.out", "YES", "submissions/s/b.out", "NO", "submissions/s/lib.zip", "?"),
			grades: "s AC AC",
		},
		"no student": {
			files: two("submissions/a.out", "YES"),
			notes: []string{"unmatched submissions/a.out"},
		},
		"a class in one student's place": {
			files:  two("submissions/class.zip", zipOf("s/a.out", "YES", "t/a.out", "NO", "s/b.out", "YES", "t/b.out", "NO")),
			grades: "class WA WA", notes: []string{"conflict class submissions/class.zip/s/a.out"},
		},
	})
}

func TestEachRenameIsAShownGuess(t *testing.T) {
	for _, name := range []string{"é-1.out", "é (1).out", "É.OUT", "é.out.txt", "é.txt.txt", "é.in.out", "e\u0301.out", "é - Copy (2).txt"} {
		r := gradeAt(t, courseOf(t, "inputs/é.in", yes, "inputs/b.in", no, "submissions/s/"+name, "YES"), 1, "")
		expectGrades(t, r, "s MISSING AC")
		expectEqual(t, "the match", r.Students[0].Grades[1].Match, "renamed")
		if !strings.Contains(r.Students[0].Grades[1].Guess, "guess") {
			t.Errorf("%s: the guess is not shown", name)
		}
	}
}

func TestManyStraysAreOneNote(t *testing.T) {
	s := courseOf(t, "inputs/a.in", yes, "inputs/b.in", no)
	for i := range 250 {
		storetest.WriteAll(t, s, fmt.Sprint("submissions/s/stray", i), "YES", fmt.Sprint("submissions/stray", i), "YES")
	}
	expectNotes(t, gradeAt(t, s, 1, ""), "unmatched submissions/stray0", "unmatched s submissions/s/stray0")
}
