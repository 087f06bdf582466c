package layout

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestResultKeysLeadBackToTheirInput(t *testing.T) {
	for path, want := range map[string][2]string{
		"w/a.in":      {"w/a.out", "w/a.err"},
		"a.IN.Gz":     {"a.out", "a.err"},
		"a.txt":       {"a.txt.out", "a.txt.err"},
		"a":           {"a.out", "a.err"},
		"a.ZIP":       {"a.zip", "a.zip.err"},
		"a.tar.gz":    {"a.zip", "a.zip.err"},
		"a.zip.in":    {"a.zip.out", "a.zip.err"},
		"/x//../é.in": {"/x//../é.out", "/x//../é.err"},
	} {
		if !IsInput(path) {
			t.Errorf("%s is not an input", path)
		}
		_, ext := CutInputExt(path)
		out, messages := ResultKeys(Inputs + path)
		for i, result := range []string{out, messages} {
			if result != Outputs+want[i] {
				t.Errorf("%s: got %s, want %s", path, result, want[i])
			}
			input := InputKeyOf(result, ext)
			if input != Inputs+path {
				t.Errorf("%s leads back to %s", result, input)
			}
		}
	}
}

func TestNamesThatAreNotInputs(t *testing.T) {
	for _, path := range []string{
		"", "w/", "a.ans", "a.OUT", "tests/01.a", ".DS_Store", "w/._a.in", ".git/HEAD", "a.in~", BackupName("a.in", 2), "w/__MACOSX/a.in",
		"1.desc", "1.png", "testdata.yaml", "init.yml", "info", "problem.xml", "README", "readme.txt", "gen.py", "Thumbs.db",
		"a.err", "w/a.zip.err", BackupName("a.err", 1), "week1_$folder$", "_SUCCESS", "w/_SUCCESS",
	} {
		if IsInput(path) {
			t.Errorf("%q is taken for an input", path)
		}
	}
}

func TestInputsOfEachJudge(t *testing.T) {
	for judge, listing := range map[string]struct{ inputs, others string }{
		"ICPC":       {"p/data/secret/1.in", "p/problem.yaml p/data/secret/1.ans p/data/invalid_input/1.in p/attachments/1.in p/notes.log"},
		"Polygon":    {"tests/01", "problem.xml tests/01.a tags statements/english/example.01 files/tests/validator-tests/01"},
		"HackerRank": {"input/input00.txt", "output/output00.txt"},
		"Hydro":      {"testdata/Input0.txt", "problem.yaml testdata/output0.TXT testdata/config.yaml"},
		"in and out": {"IN/1.txt in/2.in", "OUT/1.txt out/2.out"},
		"no judge":   {"output0.txt out/1.txt files/a.in mazes.docx lib.a information readme.in", ""},
		"markers":    {"not_SUCCESS _SUCCESS.in err a.err.in", "_SUCCESS w_$folder$"},
		"beside one": {"week1/a.in 1.in week2/c.txt", "problem.yaml"},
	} {
		all := strings.Fields(listing.inputs + " " + listing.others)
		exists := ExistsIn(all)
		got := slices.DeleteFunc(slices.Clone(all), func(path string) bool { return !IsInputAmong(path, exists) })
		if !slices.Equal(got, strings.Fields(listing.inputs)) {
			t.Errorf("%s: the inputs are %q", judge, got)
		}
	}
}

func TestAnOrdinaryInputIsClassifiedByItsNameAlone(t *testing.T) {
	IsInputAmong("term/week1/a.in", func(path string) bool {
		t.Errorf("it asked for %s", path)
		return false
	})
}

func TestOfficialAnswersNameTheirInput(t *testing.T) {
	for path, stem := range map[string]string{
		"w/a.ans": "w/a", "a.txt.OUT": "a.txt", "tests/01.a": "tests/01", "p/out/a.out": "p/in/a",
		"output/output00.txt": "input/input00.txt", "OUTPUT1.txt": "Input1.txt", "Out/1.txt": "In/1.txt",
	} {
		got := StemsAnsweredBy(path)
		if !slices.Contains(got, stem) {
			t.Errorf("%s answers %q, want %s", path, got, stem)
		}
	}
}

func TestErrFilesAreNotOfficialAnswers(t *testing.T) {
	if IsOfficial("out/a.err", ExistsIn([]string{"in/a.err", "in/a.in", "out/a.err"})) {
		t.Error("out/a.err is taken for the answers to in/a.err")
	}
}

func TestConflicts(t *testing.T) {
	got := Conflicts([]string{"a.in", "b.in", "a.in.gz", "a", "c.zip", "c.zip.in", "A.in"})
	want := map[int]int{0: 3, 2: 0, 3: 0, 4: 5, 5: 4}
	if !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestConflictCandidatesCoverEveryConflict(t *testing.T) {
	paths := strings.Fields("a a.in a.IN.gz a.txt a.txt.in a.zip a.ZIP a.tgz a.zip.in a.zip.in.gz a.in.in")
	for _, path := range paths {
		prefix, bare := ConflictCandidates(path)
		for _, other := range ConflictsWith(path, paths) {
			if other != bare && !strings.HasPrefix(other, prefix) {
				t.Errorf("the search for %s misses %s", path, other)
			}
		}
	}
	got := ConflictsWith("a.zip", paths)
	if !slices.Equal(got, []string{"a.ZIP", "a.tgz", "a.zip.in", "a.zip.in.gz"}) {
		t.Errorf("the conflicts of a.zip are %q", got)
	}
}
