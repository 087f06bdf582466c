package fanout

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
)

// MaxShards keeps the results to one page of a listing.
const MaxShards = 1000

const openFolder = layout.Runs + "open/"

// A ShardRun is a [Run] whose pieces are stored shards, and which can be closed. A planner
// writes its marker, calls [ShardRun.PutShards], and queues [ShardRun.PendingTasks].
//
//	runs/open/RUN          the marker, there from the run's start until it is closed
//	runs/RUN/shards/HASH   a shard, named by its content, so concurrent planners cannot mix theirs
type ShardRun[Shard, Result any] struct{ Run[Result] }

// A ShardTask asks a worker to do one shard. Its JSON is part of a queue message.
type ShardTask struct {
	Run    string `json:"run,omitempty"`
	Shard  int    `json:"shard,omitempty"`
	Shards int    `json:"shards,omitempty"` // how many the run has
	Hash   string `json:"hash,omitempty"`
}

func entryOf(shard int) Entry { return Entry{Range: Range{From: shard, To: shard + 1}} }

// ListOpen returns the IDs of the runs that have a marker.
func ListOpen(ctx context.Context, s store.Store) ([]string, error) {
	ids, err := store.Keys(ctx, s, openFolder)
	for i := range ids {
		ids[i] = ids[i][len(openFolder):]
	}
	return ids, err
}

// MarkerKey returns the key of the run's marker, whose content is up to the caller.
func (r ShardRun[_, _]) MarkerKey() string { return openFolder + r.ID }

// PutShards stores the shards, and returns their hashes.
func (r ShardRun[Shard, _]) PutShards(ctx context.Context, shards []Shard) ([]string, error) {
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
func (r ShardRun[_, _]) PendingTasks(ctx context.Context, hashes []string) ([]ShardTask, error) {
	missing, err := r.MissingShards(ctx, len(hashes))
	tasks := make([]ShardTask, len(missing))
	for i, shard := range missing {
		tasks[i] = ShardTask{Run: r.ID, Shard: shard, Shards: len(hashes), Hash: hashes[shard]}
	}
	return tasks, err
}

// WorkOnShard is [Run.Work] for the task's shard, unless the run is closed. It reports
// whether the open run now has every result.
func (r ShardRun[Shard, Result]) WorkOnShard(ctx context.Context, task ShardTask, do func(context.Context, Shard) (Result, error)) (isLast bool, _ error) {
	isOpen, err := store.Exists(ctx, r.Store, r.MarkerKey())
	if err != nil || !isOpen {
		return false, err
	}
	entry := entryOf(task.Shard)
	listing, err := r.Work(ctx, entry.Range, func(Listing) (_ Entry, result Result, _ error) {
		shard, _, err := store.ReadJSON[Shard](ctx, r.Store, r.Key("shards/"+task.Hash))
		if err != nil {
			return entry, result, err
		}
		result, err = do(ctx, shard)
		return entry, result, err
	})
	return err == nil && listing.Missing(Range{To: task.Shards}) == nil, err
}

// MissingShards returns the shards, of that many, that have no result.
func (r ShardRun[_, _]) MissingShards(ctx context.Context, shards int) (missing []int, _ error) {
	listing, err := r.List(ctx)
	for _, gap := range listing.Missing(Range{To: shards}) {
		for shard := gap.From; shard < gap.To; shard++ {
			missing = append(missing, shard)
		}
	}
	return missing, err
}

// ReadShards reads the results of that many shards. Those in skip get the zero value,
// even if a late worker has written them since.
func (r ShardRun[_, Result]) ReadShards(ctx context.Context, shards int, skip []int) ([]Result, error) {
	entries := make([]Entry, shards)
	for shard := range shards {
		if !slices.Contains(skip, shard) {
			entries[shard] = entryOf(shard)
		}
	}
	return r.Read(ctx, entries)
}

// Close deletes the run's marker, so that its remaining tasks do nothing.
func (r ShardRun[_, _]) Close(ctx context.Context) error {
	return r.Store.Delete(ctx, r.MarkerKey(), "")
}
