package grade

import (
	"context"
	"maps"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/grading/report"
	"example.com/tempter/test/storetest"
)

// changeWork changes every file of marks, and ends the need for regrade.csv.
func (a *account) changeWork() {
	storetest.Write(a.t, a.bucket, "roster.csv", "id,name,week1\ns,S,\nt,T,\nu,U,EX\n")
}

func (a *account) reports() map[string]string {
	files := map[string]string{}
	for _, key := range storetest.Keys(a.t, a.bucket, "reports/") {
		files[key] = storetest.Read(a.t, a.bucket, key)
	}
	return files
}

// wholeReports returns what an undisturbed run writes before and after changeWork.
func wholeReports(t *testing.T) [2]map[string]string {
	before := newAccount(t)
	before.invoke(before.handler(before.bucket), taskAt(night, ""))
	after := newAccount(t)
	after.changeWork()
	after.invoke(after.handler(after.bucket), taskAt(night, ""))
	return [2]map[string]string{before.reports(), after.reports()}
}

// isPartOf reports whether each file is as the whole has it, and report.json has come last.
func isPartOf(files, whole map[string]string) bool {
	_, isFinished := files[report.Key(report.RunID(night, ""), report.JSON)]
	for key, content := range whole {
		if _, isThere := files[key]; !isThere && isFinished && key != "reports/latest.json" || isThere && files[key] != content {
			return false
		}
	}
	for key := range files {
		if _, isKnown := whole[key]; !isKnown {
			return false
		}
	}
	return true
}

func TestARunThatIsKilledAtAnyRequestEndsWithOneWholeReport(t *testing.T) {
	whole := wholeReports(t)
	wasKilled := true
	for fatal := 0; wasKilled; fatal++ {
		for _, takesEffect := range []bool{false, true} {
			a := newAccount(t)
			var mu sync.Mutex
			requests := 0
			dying := storetest.Hooked{Store: a.bucket, Hook: func(_ context.Context, _, _ string, call func() error) error {
				mu.Lock()
				defer mu.Unlock()
				requests++
				switch {
				case requests <= fatal:
					return call()
				case requests == fatal+1 && takesEffect:
					_ = call()
				}
				return storetest.ErrInjected
			}}
			_, _ = a.handler(dying).Handle(t.Context(), taskAt(night, ""))
			wasKilled = requests > fatal
			if !isPartOf(a.reports(), whole[0]) {
				t.Fatalf("killed at request %d, it left %q", fatal, a.reports())
			}

			a.changeWork()
			a.invoke(a.handler(a.bucket), taskAt(night, ""))
			if got := a.reports(); !maps.Equal(got, whole[0]) && !maps.Equal(got, whole[1]) {
				t.Fatalf("killed at request %d, the retry left %q", fatal, got)
			}
			if len(a.messages) == 0 || len(a.messages) > 2 || len(a.messages) == 2 && !wasKilled {
				t.Fatalf("killed at request %d, it sent %d messages", fatal, len(a.messages))
			}
		}
	}
}

func TestTwoAttemptsAtOnceEndWithOneWholeReport(t *testing.T) {
	whole := wholeReports(t)
	schedules := uint64(400)
	if testing.Short() {
		schedules = 60
	}
	synctest.Test(t, func(t *testing.T) {
		for seed := range schedules {
			a := newAccount(t)
			faults := int(seed % 4)
			sim := storetest.Sim{Rand: rand.New(rand.NewPCG(seed, 0)), Store: a.bucket, Faults: faults}
			sim.Watch = func(verb, key string) {
				if verb == "PUT" && strings.HasPrefix(key, "reports/") && !isPartOf(a.reports(), whole[0]) && !isPartOf(a.reports(), whole[1]) {
					t.Errorf("seed %d: after %s, the files are mixed", seed, key)
				}
			}
			// An attempt that starts after report.json is written must take the winner for crashed.
			mayRepeat := faults > 0
			var attempt func()
			attempt = func() {
				sim.Start(func(s store.Store) error {
					isFirstCheck := true
					watched := storetest.Hooked{Store: s, Hook: func(_ context.Context, verb, key string, call func() error) error {
						err := call()
						if verb == "HEAD" && strings.HasSuffix(key, report.JSON) {
							mayRepeat = mayRepeat || isFirstCheck && err == nil
							isFirstCheck = false
						}
						return err
					}}
					_, err := a.handler(watched).Handle(t.Context(), taskAt(night, ""))
					return err
				}, func(err error) {
					if err != nil {
						attempt()
					}
				})
			}
			attempt()
			for range 6 + sim.Rand.IntN(10) { // by when it may have read the roster
				sim.Step()
			}
			a.changeWork()
			attempt()
			sim.Finish()

			if got := a.reports(); !maps.Equal(got, whole[0]) && !maps.Equal(got, whole[1]) {
				t.Fatalf("seed %d: the files are %q", seed, got)
			}
			if len(a.messages) == 0 || len(a.messages) > 1 && !mayRepeat {
				t.Fatalf("seed %d: it sent %d messages, with %d faults", seed, len(a.messages), faults)
			}
		}
	})
}
