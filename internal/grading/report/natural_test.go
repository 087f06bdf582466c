package report

import "testing"

func TestPathsAreComparedNaturally(t *testing.T) {
	sorted := []string{"", "0", "a", "B", "p.in", "p02.in", "p2.in", "p2a.in", "p10.in", "p99999999999999999999.in", "w2/p10", "w10/p2", "é"}
	for i, a := range sorted {
		for _, b := range sorted[i+1:] {
			if compareNaturally(a, b) >= 0 || compareNaturally(b, a) <= 0 {
				t.Errorf("%q is not before %q", a, b)
			}
		}
	}
}
