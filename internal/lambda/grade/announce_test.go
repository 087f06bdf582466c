package grade

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"example.com/tempter/test/storetest"
)

func TestARunIsAnnouncedOnceUnlessItsSenderFails(t *testing.T) {
	for seed := range schedules() / 5 {
		synctest.Test(t, func(t *testing.T) {
			faults := int(seed % 6)
			c := newCloud(t, seed, faults)
			c.announce = c.announceTo
			c.queue = []Task{{Kind: "grade", Time: night}, {Kind: "grade", Time: night}, {Kind: "sweep"}}
			c.run(toTheEnd)
			for hour := range faults + 1 {
				c.sweepAt(time.Duration(1+hour) * time.Hour)
				c.run(toTheEnd)
			}
			c.report()
			sent := len(c.announced)
			if sent < 1 || sent > 1+faults {
				t.Fatalf("seed %d: %d messages, with %d faults", seed, sent, faults)
			}
		})
	}
}

func TestOnlyNewsIsAnnounced(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCloud(t, 0, 0)
		c.announce = c.announceTo
		for i, step := range []struct {
			files []string
			want  string // in the message; empty for none
		}{
			{want: "Students: 8. Inputs: 5."},
			{},
			{files: []string{"submissions/missing/w1/a.out", "?"}, want: "Grades changed since run"},
			{files: []string{"submissions/loose.out", "YES"}, want: "submissions/loose.out: the file is in no student's folder"},
			{},
		} {
			storetest.WriteAll(t, c.Store, step.files...)
			c.announced = nil
			clear(c.written) // latest.json moves each night
			time.Sleep(time.Until(night.AddDate(0, 0, i)))
			c.queue = []Task{{Kind: "grade", Time: night.AddDate(0, 0, i)}}
			c.run(toTheEnd)
			got := strings.Join(c.announced, "")
			if !strings.Contains(got, step.want) || step.want == "" && got != "" {
				t.Errorf("night %d: got %q, want %q", i, got, step.want)
			}
		}
	})
}
