package report

import "testing"

func TestPointsAreNeverRoundedUpToAWholeOne(t *testing.T) {
	for points, want := range map[float64]string{0: "0", 0.5: "0.5", 23.0 / 24: "0.96", 2.999: "2.99", 0.9999999999999999: "1", 3: "3"} {
		got := formatPoints(points)
		if got != want {
			t.Errorf("%v is shown as %s, want %s", points, got, want)
		}
	}
}
