package answers

import (
	"strings"
	"testing"
)

// sampleOf compares a file, written with Y and N, with a key of one case.
func sampleOf(t *testing.T, letters string) Sample {
	t.Helper()
	var right Bits
	right.Append(true)
	text := strings.NewReplacer("Y", "YES\n", "N", "NO\n").Replace(letters)
	c, err := NewKey(&right).Compare(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return c.Sample
}

func TestAgreement(t *testing.T) {
	long := strings.Repeat("YN", 32)
	for _, c := range []struct {
		name, a, b string
		want       float64
	}{
		{"equal", "YYNN", "YYNN", 2},
		{"opposite", "YYNN", "NNYY", -2},
		{"unrelated", "YYNN", "YNYN", 0},
		{"four of sixteen differ", "YYYYYYYYNNNNNNNN", "YYYYYYNNYYNNNNNN", 2},
		{"a guess beside mostly NO", "NNNNNNNN", "NNNNNNNY", 0},
		{"one is longer", "YYNN", "YYNNYYY", 2},
		{"they differ only past the sample", long + "YY", long + "NN", 8},
		{"empty", "", "YN", 0},
	} {
		got := sampleOf(t, c.a).Agreement(sampleOf(t, c.b))
		if got != c.want {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}
