package client

import (
	"context"
	"fmt"
	"time"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/files/tree"
)

// minPatience keeps a very short wait for results from failing sound uploads.
const minPatience = 3 * time.Second

// A Submission is some parcels on their way to a bucket.
type Submission struct {
	Store   store.Store
	Parcels []Parcel
	// Patience is how long to go on without any progress.
	Patience time.Duration
}

// A ClashError says that an input can have no result, because of another in the bucket.
type ClashError struct{ Key, Rival string }

func (e ClashError) Error() string {
	return layout.Printable(e.Key) + ": in the bucket, " + layout.ConflictMessage(e.Rival)
}

// Upload stores the parcels side by side, and returns a receipt for each input.
// It leaves out those that would clash with an input in the bucket.
func (s Submission) Upload(ctx context.Context, progress func(bytes int64)) (receipts []Receipt, clashes []ClashError, _ error) {
	patience := max(s.Patience, minPatience)
	rivals, err := s.findRivals(ctx, patience)
	if err != nil {
		return nil, nil, err
	}
	all := make([]Receipt, len(s.Parcels))
	err = tree.New(s.Store, Workers).InParallel(ctx, len(all), func(ctx context.Context, i int) (err error) {
		if rivals[s.Parcels[i].Key] == "" {
			all[i], err = upload(ctx, s.Store, s.Parcels[i], patience, progress)
		}
		return err
	})
	for i, p := range s.Parcels {
		switch {
		case rivals[p.Key] != "":
			clashes = append(clashes, ClashError{Key: p.Key, Rival: rivals[p.Key]})
		case p.Local != "":
			receipts = append(receipts, all[i])
		}
	}
	return receipts, clashes, err
}

func (s Submission) findRivals(ctx context.Context, patience time.Duration) (map[string]string, error) {
	var keys []string
	for _, p := range s.Parcels {
		if p.Local != "" {
			keys = append(keys, p.Key)
		}
	}
	listing, stop := context.WithTimeout(ctx, patience)
	defer stop()
	v, err := takeSurvey(listing, s.Store, around(keys))
	if err != nil && listing.Err() != nil && ctx.Err() == nil {
		err = fmt.Errorf("listing the bucket made no progress for %v, and nothing was uploaded; check the connection", patience)
	}
	if err != nil {
		return nil, err
	}
	v.addInputs(keys)
	rivals := map[string]string{}
	for _, key := range keys {
		if v.clashes[key] == "" {
			continue
		}
		_, rivals[key], err = v.standing(ctx, key, "")
		if err != nil {
			return nil, err
		}
	}
	return rivals, nil
}
