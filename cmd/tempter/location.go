package main

import (
	"context"
	"runtime"
	"strings"

	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/grading/grade"
)

// A courseLocation is where a course is: a local folder, or s3://BUCKET.
type courseLocation string

func (l courseLocation) isBucket() bool { return strings.HasPrefix(string(l), "s3://") }

// open returns its store, and how many objects to use concurrently.
func (l courseLocation) open(ctx context.Context, aws *awsFlags) (_ store.Store, workers int, _ error) {
	if !l.isBucket() {
		return store.NewDir(string(l)), runtime.GOMAXPROCS(0), nil
	}
	bucket, err := aws.open(ctx, string(l))
	if err != nil {
		return nil, 0, err
	}
	return bucket.WaitOnSlowDown(), grade.RemoteWorkers, nil
}

// locate returns the path or s3:// URL of a key.
func (l courseLocation) locate(key string) string {
	return strings.TrimSuffix(string(l), "/") + "/" + key
}
