//go:build icpc

package icpc

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/tempter/internal/setter/statement"
	"example.com/tempter/internal/setter/validate"
	"example.com/tempter/test/proctest"
)

// writePackage has the real command write a package, and returns its path.
func writePackage(t *testing.T, name, flags string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	proctest.Output(t, "go", append([]string{"run", "example.com/tempter/cmd/tempter", "package", "-o", path}, strings.Fields(flags)...)...)
	return path
}

func verify(t *testing.T, folder string) {
	t.Helper()
	printed := proctest.Output(t, os.Getenv("VERIFYPROBLEM"), folder, "-p", "config", "validators", "data", "submissions")
	t.Log(printed)
	if !strings.Contains(printed, " 0 errors") {
		t.Error("verifyproblem did not say that there are no errors")
	}
}

func TestVerifyproblemAcceptsAFolder(t *testing.T) {
	for _, flags := range []string{"", "--max-side 10 --max-t 50", "--max-side 12 --max-t 143 --hard", "--max-side 16 --max-t 255 --hard"} {
		t.Run(flags, func(t *testing.T) { verify(t, writePackage(t, "tempter", flags)) })
	}
}

func TestVerifyproblemAcceptsAZip(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "tempter")
	proctest.Output(t, "python3", "-m", "zipfile", "-e", writePackage(t, "tempter.zip", "--max-side 4 --max-t 10 --max-cases 500"), folder)
	verify(t, folder)
}

// nearlyValid draws a file at the edge of the bounds, and may then damage it.
func nearlyValid(rng *rand.Rand, bounds statement.Bounds) []byte {
	upTo := func(most int) int { return []int{1, most + 1, most, most, 2, 2, 3, 3, 3, 3, 3, 3}[rng.IntN(12)] }
	cases := make([]statement.Case, rng.IntN(bounds.MaxCases+2))
	for i := range cases {
		rows, cols := upTo(bounds.Side()), upTo(bounds.Side())
		cells := []byte("SDX" + strings.Repeat(".", rows*cols))[:rows*cols]
		rng.Shuffle(len(cells), func(i, j int) { cells[i], cells[j] = cells[j], cells[i] })
		cases[i] = statement.Case{Rows: rows, Cols: cols, T: upTo(bounds.T()), Cells: string(cells)}
	}
	file := statement.Render(cases)
	scraps := []string{"", " ", "\n", "\r", "\t", "0", "1", "-", "+", "S", "D", "X", ".", "x", "\x00", "\ufeff", "99999999999", statement.Terminator}
	for range rng.IntN(3) {
		at := rng.IntN(len(file) + 1)
		file = slices.Replace(file, at, min(at+rng.IntN(2), len(file)), []byte(scraps[rng.IntN(len(scraps))])...)
	}
	return file
}

func TestTheValidatorsAgree(t *testing.T) {
	bounds := statement.Bounds{MaxSide: 5, MaxT: 20, MaxCases: 2}
	folder := writePackage(t, "tempter", "--max-side 5 --max-t 20 --max-cases 2")
	validator := filepath.Join(folder, "validate")
	proctest.Output(t, "g++", "-o", validator, filepath.Join(folder, "input_validators", "validate.cpp"))
	rng := rand.New(rand.NewPCG(1, 0))
	files := [][]byte{nil, []byte(statement.Terminator)}
	for range 3000 {
		files = append(files, nearlyValid(rng, bounds))
	}
	valid := 0
	for _, file := range files {
		faults, _, err := validate.Check(bytes.NewReader(file), bounds, 1)
		if err != nil {
			t.Fatal(err)
		}
		want := 43
		if len(faults) == 0 {
			want = 42
			valid++
		}
		cmd := proctest.NewCommand(t, validator)
		cmd.Stdin = bytes.NewReader(file)
		code := cmd.Finish().Code
		if code != want {
			t.Errorf("%q gave %d, and our faults are %v", file, code, faults)
		}
	}
	if valid < len(files)/10 {
		t.Errorf("only %d of %d files are valid", valid, len(files))
	}
}
