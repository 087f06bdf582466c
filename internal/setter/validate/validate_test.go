package validate

import (
	"slices"
	"strings"
	"testing"

	"example.com/tempter/internal/setter/statement"
)

func TestFaults(t *testing.T) {
	const valid = "2 3 49\nS.X\n..D\n0 0 0\n"
	change := func(from, to string) string { return strings.Replace(valid, from, to, 1) }
	for input, want := range map[string][]string{
		valid:                                   nil,
		"":                                      {`1:1: case 1: the file ends without "0 0 0"`},
		"\ufeff" + valid:                        {"1:1: case 1: a byte-order mark"},
		strings.ReplaceAll(valid, "\n", "\r\n"): {"1:7: case 1: the line ends in CR LF"},
		strings.TrimSpace(valid):                {"4:6: case 2: the last line has no line end"},
		valid + "\n":                            {`5:1: case 2: "\n" follows`},
		change("0 0 0\n", ""):                   {"4:1: case 2: the file ends without"},
		change("0 0 0", "0 0 0 "):               {"4:1: case 2: \"0 0 0 \" is not"},
		change("\n", "\n\n"):                    {"2:1: case 1: a blank line"},
		change("2 3", "2  3"):                   {`1:1: case 1: "2  3 49" is not`},
		"PK\x03\x04\x00\n\x01":                  {"1:5: case 1: a zero byte"},
		change("49", "50"):                      {"1:5: case 1: T is 50"},
		change("49", "0"):                       {"1:5: case 1: T is 0"},
		change("3 49", "03 +4"):                 {`1:3: case 1: M is "03"`, `1:6: case 1: T is "+4"`},
		change("S.X", "s.X "):                   {`2:1: case 1: "s" is none`, `2:4: case 1: " " is none`, "2:4: case 1: the row", "1:1: case 1: the maze has no S"},
		change("..D", "S.."):                    {"3:1: case 1: a second S", "1:1: case 1: the maze has no D"},
		change("..D", "..D\n..."):               {"4:1: case 1: a row too many"},
		change("2 3", "3 3"):                    {"4:1: case 1: the maze has 2 of its 3 rows"},
		"1 7 1\nSD.....\n" + change("X", "#"):   {"1:1: case 1: N is 1", "1:3: case 1: M is 7", `4:3: case 2: "#" is none`},
	} {
		faults, more, err := Check(strings.NewReader(input), statement.Bounds{}, 10)
		if err != nil {
			t.Fatalf("%q: %v", input, err)
		}
		if more {
			t.Errorf("%q: more than 10 faults", input)
		}
		if !slices.EqualFunc(faults, want, startsWith) {
			t.Errorf("%q:\n got %v\nwant %v", input, faults, want)
		}
	}
}

func startsWith(f Fault, prefix string) bool { return strings.HasPrefix(f.String(), prefix) }

func TestFaultsStopAtTheLimit(t *testing.T) {
	faults, more, err := Check(strings.NewReader("2 2 1\n"+strings.Repeat("#", 1<<20)), statement.Bounds{}, 3)
	if err != nil {
		t.Fatal(err)
	}
	if len(faults) != 3 {
		t.Errorf("got %v, want 3 faults", faults)
	}
	if !more {
		t.Error("Check did not say that there are more")
	}
}
