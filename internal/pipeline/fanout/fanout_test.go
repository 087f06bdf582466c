package fanout

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"example.com/tempter/internal/files/store"
	"example.com/tempter/test/storetest"
)

func runIn(s store.Store) ShardRun[int, int] {
	return ShardRun[int, int]{Run: Run[int]{Store: s, ID: "run"}}
}

func TestAListingShowsWhatIsMissingAndWhatItTook(t *testing.T) {
	run := Run[int]{Store: new(storetest.Memory), ID: "run"}
	for _, r := range []Range{{From: 0, To: 4}, {From: 2, To: 3}, {From: 6, To: 6}, {From: 9, To: 10}, {From: 10, To: 12}} {
		storetest.Check(t, run.Put(t.Context(), Entry{Range: r, Took: time.Second}, 0))
	}
	listing, err := run.List(t.Context())
	storetest.Check(t, err)
	if listing.Took() != 5*time.Second {
		t.Errorf("it took %v", listing.Took())
	}
	for want, missing := range map[Range][]Range{
		{From: 0, To: 20}:  {{From: 4, To: 9}, {From: 12, To: 20}},
		{From: 5, To: 7}:   {{From: 5, To: 7}},
		{From: 1, To: 4}:   nil,
		{From: 10, To: 11}: nil,
	} {
		if !slices.Equal(listing.Missing(want), missing) {
			t.Errorf("%v lacks %v, want %v", want, listing.Missing(want), missing)
		}
	}
}

// openRun stores a run whose shards are the numbers from 0, and returns its tasks.
func openRun(t *testing.T, s store.Store, shards int) (ShardRun[int, int], []ShardTask) {
	t.Helper()
	run := runIn(s)
	storetest.Write(t, s, run.MarkerKey(), "")
	numbers := make([]int, shards)
	for i := range numbers {
		numbers[i] = i
	}
	hashes, err := run.PutShards(t.Context(), numbers)
	storetest.Check(t, err)
	tasks, err := run.PendingTasks(t.Context(), hashes)
	storetest.Check(t, err)
	return run, tasks
}

// Each attempt gives a different result, so a result that is replaced would show.
func TestSomeWorkerIsLastAndAllLastWorkersSeeTheSameResults(t *testing.T) {
	const shards = 12
	synctest.Test(t, func(t *testing.T) {
		for seed := range uint64(100) {
			sim := storetest.Sim{Rand: rand.New(rand.NewPCG(seed, 0)), Store: new(storetest.Memory), Faults: int(seed % 8)}
			run, tasks := openRun(t, sim.Store, shards)
			var seen [][]int
			attempts := 0
			var deliver func(ShardTask)
			deliver = func(task ShardTask) {
				attempts++
				attempt := attempts
				var isLast bool
				sim.Start(func(s store.Store) (err error) {
					isLast, err = runIn(s).WorkOnShard(t.Context(), task, func(_ context.Context, shard int) (int, error) {
						return 1000*shard + attempt, nil
					})
					return err
				}, func(err error) {
					if err != nil {
						deliver(task)
					} else if isLast {
						results, err := run.ReadShards(t.Context(), shards, nil)
						storetest.Check(t, err)
						seen = append(seen, results)
					}
				})
			}
			for _, task := range slices.Concat(tasks, tasks) {
				deliver(task)
			}
			sim.Finish()

			if len(slices.CompactFunc(slices.Clone(seen), slices.Equal)) != 1 {
				t.Fatalf("seed %d: the last workers saw %v", seed, seen)
			}
			for shard, result := range seen[0] {
				if result/1000 != shard {
					t.Fatalf("seed %d: shard %d has the result %d", seed, shard, result)
				}
			}
		}
	})
}

func TestATaskOfAClosedRunDoesNothing(t *testing.T) {
	s := new(storetest.Memory)
	run, tasks := openRun(t, s, 1)
	storetest.Check(t, run.Close(t.Context()))
	isLast, err := run.WorkOnShard(t.Context(), tasks[0], func(context.Context, int) (int, error) {
		t.Error("the shard was worked on")
		return 0, nil
	})
	storetest.Check(t, err)
	if isLast {
		t.Error("the worker was told to finish the run")
	}
}
