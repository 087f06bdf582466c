package layout

import "testing"

func TestResults(t *testing.T) {
	for input, want := range map[string][2]string{
		"w/a.in":      {"w/a.out", "w/a.err"},
		"a.IN.Gz":     {"a.out", "a.err"},
		"a.txt":       {"a.txt.out", "a.txt.err"},
		"a":           {"a.out", "a.err"},
		"a.ZIP":       {"a.zip", "a.zip.err"},
		"a.zip.in":    {"a.zip.out", "a.zip.err"},
		"/x//../é.in": {"/x//../é.out", "/x//../é.err"},
	} {
		out, err := Results(Inputs + input)
		_, ext := Split(input)
		if !IsInput(input) || out != Outputs+want[0] || err != Outputs+want[1] || InputOf(out, ext) != Inputs+input || InputOf(err, ext) != Inputs+input {
			t.Errorf("%s: got %s and %s", input, out, err)
		}
	}
}

func TestWhatIsNoInput(t *testing.T) {
	for _, path := range []string{"", "w/", "a.ans", "a.OUT", ".DS_Store", "w/._a.in", ".git/HEAD", "a.in~", "w/__MACOSX/a.in"} {
		if IsInput(path) {
			t.Errorf("%q passes for an input", path)
		}
	}
}
