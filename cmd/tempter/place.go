package main

import (
	"context"
	"runtime"
	"strings"

	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/grading/grade"
)

// A place is where a course is: a local folder, or s3://BUCKET.
type place string

func (p place) isBucket() bool { return strings.HasPrefix(string(p), "s3://") }

// open returns its store, and how many objects to use concurrently.
func (p place) open(ctx context.Context, aws *awsFlags) (_ store.Store, workers int, _ error) {
	if !p.isBucket() {
		return store.NewDir(string(p)), runtime.GOMAXPROCS(0), nil
	}
	bucket, err := aws.open(ctx, string(p))
	return bucket, grade.RemoteWorkers, err
}

// locate returns the path or s3:// URL of a key.
func (p place) locate(key string) string { return strings.TrimSuffix(string(p), "/") + "/" + key }
