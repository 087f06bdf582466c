package storetest

import (
	"context"
	"errors"

	"example.com/tempter/internal/files/store"
)

// Unreadable returns a store that gives an object only if why returns nil for its key. As in
// S3, an archived object still answers a HEAD.
func Unreadable(s store.Store, why func(key string) error) store.Store {
	return Hooked{Store: s, Hook: func(_ context.Context, verb, key string, call func() error) error {
		err := call()
		if err != nil || verb != "GET" && verb != "HEAD" {
			return err
		}
		if err = why(key); verb == "HEAD" && errors.Is(err, store.ErrArchived) {
			return nil
		}
		return err
	}}
}
