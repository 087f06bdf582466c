// Package fanout splits one piece of work into shards, for many invocations to do,
// with a store as the only state. Any step may be repeated, or crash at any point.
//
// Start with [Run]. A planner writes the run's marker, calls [Run.PutShards], and sends
// [Run.PendingTasks] to a queue. Each worker calls [Run.Work]. The last one reads
// [Run.Results], finishes the job, and calls [Run.Close].
//
//	runs/open/RUN          the marker, there from the run's start until it is closed
//	runs/RUN/shards/HASH   a shard, named by its content, so concurrent planners cannot mix theirs
//	runs/RUN/results/N     the result of shard N; the first one written wins
//
// Each worker writes its result and then lists all results, so at least one sees the
// full set. More than one may, so the caller makes each decision with [WriteOnce].
package fanout

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
)

// MaxShards keeps the results to one page of a listing, so that looking for the full
// set costs one request for each shard.
const MaxShards = 1000

const (
	openFolder = layout.Runs + "open/"
	workers    = 16 // objects read or written concurrently
)

// A Run is one piece of work. Its shards and results are stored as JSON.
type Run[Shard, Result any] struct {
	Store store.Store
	ID    string
}

// A ShardTask asks a worker to do one shard. Its JSON is part of a queue message.
type ShardTask struct {
	Run    string `json:"run,omitempty"`
	Shard  int    `json:"shard,omitempty"`
	Shards int    `json:"shards,omitempty"` // how many the run has
	Hash   string `json:"hash,omitempty"`
}

// WriteOnce stores value unless the key exists, and returns the value that is stored.
func WriteOnce[T any](ctx context.Context, s store.Store, key string, value T) (T, error) {
	_, err := store.WriteJSON(ctx, s, key, value, "")
	if errors.Is(err, store.ErrChanged) {
		value, _, err = store.ReadJSON[T](ctx, s, key)
	}
	return value, err
}

// ListOpen returns the IDs of the runs that have a marker.
func ListOpen(ctx context.Context, s store.Store) ([]string, error) {
	ids, err := store.Keys(ctx, s, openFolder)
	for i := range ids {
		ids[i] = ids[i][len(openFolder):]
	}
	return ids, err
}

// MarkerKey returns the key of the run's marker, whose content is up to the caller.
func (r Run[_, _]) MarkerKey() string { return openFolder + r.ID }

// Key returns the key of one of the run's working files.
func (r Run[_, _]) Key(name string) string { return layout.Runs + r.ID + "/" + name }

func (r Run[_, _]) resultKey(shard int) string { return r.Key("results/" + strconv.Itoa(shard)) }

// PutShards stores the shards, and returns their hashes.
func (r Run[Shard, _]) PutShards(ctx context.Context, shards []Shard) ([]string, error) {
	hashes := make([]string, len(shards))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(workers)
	for i, shard := range shards {
		group.Go(func() error {
			text, err := json.Marshal(shard)
			if err != nil {
				return err
			}
			hashes[i] = fmt.Sprintf("%x", sha256.Sum256(text))
			_, err = r.Store.Put(ctx, r.Key("shards/"+hashes[i]), store.PutInput{Body: bytes.NewReader(text)})
			return err
		})
	}
	err := group.Wait()
	return hashes, err
}

// PendingTasks returns a task for each of the shards that has no result.
func (r Run[_, _]) PendingTasks(ctx context.Context, hashes []string) ([]ShardTask, error) {
	missing, err := r.Missing(ctx, len(hashes))
	tasks := make([]ShardTask, len(missing))
	for i, shard := range missing {
		tasks[i] = ShardTask{Run: r.ID, Shard: shard, Shards: len(hashes), Hash: hashes[shard]}
	}
	return tasks, err
}

// Work calls do for the task's shard and stores the result, unless there is one
// already or the run is closed. It reports whether the open run now has every result.
func (r Run[Shard, Result]) Work(ctx context.Context, task ShardTask, do func(context.Context, Shard) (Result, error)) (isLast bool, _ error) {
	isOpen, err := store.Exists(ctx, r.Store, r.MarkerKey())
	if err != nil || !isOpen {
		return false, err
	}
	isDone, err := store.Exists(ctx, r.Store, r.resultKey(task.Shard))
	if err == nil && !isDone {
		err = r.doShard(ctx, task, do)
	}
	if err != nil {
		return false, err
	}
	missing, err := r.Missing(ctx, task.Shards)
	return err == nil && len(missing) == 0, err
}

func (r Run[Shard, Result]) doShard(ctx context.Context, task ShardTask, do func(context.Context, Shard) (Result, error)) error {
	shard, _, err := store.ReadJSON[Shard](ctx, r.Store, r.Key("shards/"+task.Hash))
	if err != nil {
		return err
	}
	result, err := do(ctx, shard)
	if err != nil {
		return err
	}
	_, err = WriteOnce(ctx, r.Store, r.resultKey(task.Shard), result)
	return err
}

// Missing returns the shards, of that many, that have no result.
func (r Run[_, _]) Missing(ctx context.Context, shards int) (missing []int, _ error) {
	keys, err := store.Keys(ctx, r.Store, r.Key("results/"))
	for shard := range shards {
		_, found := slices.BinarySearch(keys, r.resultKey(shard))
		if !found {
			missing = append(missing, shard)
		}
	}
	return missing, err
}

// Results reads the results of that many shards. Those in skip get the zero value,
// even if a late worker has written them since.
func (r Run[_, Result]) Results(ctx context.Context, shards int, skip []int) ([]Result, error) {
	results := make([]Result, shards)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(workers)
	for shard := range shards {
		if !slices.Contains(skip, shard) {
			group.Go(func() (err error) {
				results[shard], _, err = store.ReadJSON[Result](ctx, r.Store, r.resultKey(shard))
				return err
			})
		}
	}
	err := group.Wait()
	return results, err
}

// Close deletes the run's marker, so that its remaining tasks do nothing.
func (r Run[_, _]) Close(ctx context.Context) error { return r.Store.Delete(ctx, r.MarkerKey(), "") }
