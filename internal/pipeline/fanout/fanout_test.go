package fanout

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/synctest"

	"example.com/tempter/internal/files/store"
	"example.com/tempter/test/storetest"
)

// openRun stores a run whose shards are the numbers from 0, and returns its tasks.
func openRun(t *testing.T, s store.Store, shards int) (Run[int, int], []ShardTask) {
	t.Helper()
	run := Run[int, int]{Store: s, ID: "run"}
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
					isLast, err = Run[int, int]{Store: s, ID: task.Run}.Work(t.Context(), task, func(_ context.Context, shard int) (int, error) {
						return 1000*shard + attempt, nil
					})
					return err
				}, func(err error) {
					if err != nil {
						deliver(task)
					} else if isLast {
						results, err := run.Results(t.Context(), shards, nil)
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
	isLast, err := run.Work(t.Context(), tasks[0], func(context.Context, int) (int, error) {
		t.Error("the shard was worked on")
		return 0, nil
	})
	storetest.Check(t, err)
	if isLast {
		t.Error("the worker was told to finish the run")
	}
}
