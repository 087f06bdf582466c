package answers

import (
	"errors"
	"io"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"example.com/tempter/internal/files/tree"
	"example.com/tempter/test/storetest"
)

// noThenYes returns the key to an input whose answers are NO and YES.
func noThenYes(t *testing.T) *Key {
	t.Helper()
	solved, err := Solve(t.Context(), "a.in", tree.File{Reader: strings.NewReader("1 2 3\nSD\n" + storetest.Yes)})
	storetest.Check(t, err)
	return NewKey(solved.Answers)
}

func compare(t *testing.T, k *Key, file string) Comparison {
	t.Helper()
	f, err := k.Compare(strings.NewReader(file))
	storetest.Check(t, err)
	return f
}

func TestTheFirstMismatch(t *testing.T) {
	key := noThenYes(t)
	for file, want := range map[string]Mismatch{
		"NO\nYES\n":                              {},
		" no\t\v\fYes":                           {},
		"\ufeffNO\r\nYES\r\n":                    {},
		"\xfe\xff\x00N\x00O\x00 \x00Y\x00E\x00S": {},
		"\xff\xfeN\x00O\x00" + strings.Repeat(" \x00", minStart) + "Y\x00E\x00S\x00": {},

		"YES\nNO\n":                {Case: 1, Expected: "NO", Found: "YES"},
		"NOYES":                    {Case: 1, Expected: "NO", Found: "NOYES"},
		"":                         {Case: 1, Expected: "NO", Found: EndOfFile},
		"NO YES no":                {Case: 3, Expected: EndOfFile, Found: "no"},
		"NO YE\u017f":              {Case: 2, Expected: "YES", Found: `"YE\u017f"`},
		"NO\u00a0YES":              {Case: 1, Expected: "NO", Found: `"NO\u00a0YES"`},
		"N\x00O\x00":               {Case: 1, Expected: "NO", Found: `"N\x00O\x00"`},
		strings.Repeat("z", 1<<20): {Case: 1, Expected: "NO", Found: `"zzzzzzzzzzzzzzzzzzzzzzzz"…`},

		"NO YES" + strings.Repeat(" ", 2<<20) + "NO": {Case: 3, Expected: EndOfFile, Found: "a megabyte of blank space"},
	} {
		got := compare(t, key, file)
		if got.Mismatch != want {
			t.Errorf("%.30q: got %v, want %v", file, got.Mismatch, want)
		}
		if want.Case == 0 && got.Digest != key.Digest() {
			t.Errorf("%q is right, but has another digest", file)
		}
	}
}

func TestDigestsTellWrongFilesApart(t *testing.T) {
	key := noThenYes(t)
	one := compare(t, key, "YES NO").Digest
	if one != compare(t, key, "yes\r\nno\r\n").Digest {
		t.Error("the same answers differ")
	}
	if compare(t, key, "YES nope").Digest != compare(t, key, "yes NOPE").Digest {
		t.Error("the letter case of a wrong word changes the digest")
	}
	if one == compare(t, key, "YES YES").Digest {
		t.Error("answers that differ after the first mistake are the same")
	}
}

// yesNoYes returns the key to an input with those three answers.
func yesNoYes(t *testing.T) *Key {
	t.Helper()
	var bits Bits
	storetest.Check(t, bits.AppendAll([]bool{true, false, true}))
	return NewKey(&bits)
}

func TestRightCasesAreCountedByPosition(t *testing.T) {
	key := yesNoYes(t)
	blank := strings.Repeat(" ", 2<<20)
	rightByDigest := map[string]int{}
	for file, want := range map[string]Tally{
		"YES\nNO\nYES\n":   {Answers: 3, Right: 3},
		"no no no":         {Answers: 3, Right: 1, FirstMiss: 1, Misses: []int{1, 3}},
		"":                 {},
		"YES NO":           {Answers: 2, Right: 2},
		"YES NO YES NO NO": {Answers: 5, Right: 3},
		"YES NO YES Done":  {Answers: 3, Right: 3},
		"YSE NO YES":       {Answers: 2, Right: 2},
		"YSE NO NO":        {Answers: 2, Right: 1, FirstMiss: 3, Misses: []int{3}},
		"YSE NO":           {},
		"YSE NO YES NO":    {},
		"NO ? NO NO":       {Answers: 1, FirstMiss: 1, Misses: []int{1}},

		"YSE NO YES" + blank:                  {},
		strings.Repeat("z", 25) + " NO YES":   {Answers: 2, Right: 2},
		strings.Repeat("z", 24) + " NO YES":   {Answers: 2, Right: 2},
		strings.Repeat("z", 9000) + " NO YES": {Answers: 2, Right: 2},
		strings.Repeat("z", 25) + "NO YES":    {},
	} {
		got := compare(t, key, file)
		if !reflect.DeepEqual(got.Tally, want) {
			t.Errorf("%.30q: got %+v, want %+v", file, got.Tally, want)
		}
		right, isSeen := rightByDigest[got.Digest]
		if isSeen && right != got.Right {
			t.Errorf("%.30q has the digest of a file that earns other credit", file)
		}
		rightByDigest[got.Digest] = got.Right
	}
	if compare(t, key, "YES NO YES"+blank).Digest == key.Digest() {
		t.Error("a file that is too long has the digest of a right one")
	}
}

func TestAWrongTokenIsReadable(t *testing.T) {
	for token, want := range map[string]string{
		"Да":                    "Да",
		`"YES",`:                `"YES",`,
		"NO\u00a0YES":           `NO\u00a0YES`,
		"N\x00O\x1b\xff":        `N\x00O\x1b\xff`,
		"NO\u200b\u202e\u3164":  `NO\u200b\u202e\u3164`,
		strings.Repeat("是", 20): strings.Repeat("是", 8) + "…",
	} {
		got := compare(t, yesNoYes(t), "NO "+token)
		if got.Token != want || got.TokenAt != 2 {
			t.Errorf("%q: got %s at %d, want %s at 2", token, got.Token, got.TokenAt, want)
		}
	}
}

func TestReadingStopsAtJunk(t *testing.T) {
	junk := io.MultiReader(strings.NewReader(strings.Repeat("NO junk ", 1000)), iotest.ErrReader(io.ErrClosedPipe))
	_, err := noThenYes(t).Compare(junk)
	storetest.Check(t, err)
}

func TestAFailedReadIsAnErrorAndNotAMismatch(t *testing.T) {
	for _, size := range []int{0, 2 * minStart} {
		broken := io.MultiReader(strings.NewReader("NO\nYES\n"+strings.Repeat(" ", size)), iotest.ErrReader(io.ErrUnexpectedEOF))
		_, err := noThenYes(t).Compare(broken)
		if !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("size %d: got %v", size, err)
		}
	}
}
