package store

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
)

// ErrMalformed means that an object was read, and cannot be decoded.
var ErrMalformed = errors.New("not the expected JSON")

// ReadJSON decodes an object, and returns its ETag.
func ReadJSON[T any](ctx context.Context, s Store, key string) (value T, etag string, err error) {
	text, etag, err := Read(ctx, s, key)
	if err != nil {
		return value, "", err
	}
	err = json.Unmarshal(text, &value)
	if err != nil {
		return value, etag, fmt.Errorf("%s is %w: %w", key, ErrMalformed, err)
	}
	return value, etag, nil
}

// WriteJSON stores value if the object has the ETag ifMatch, or if it is missing and
// ifMatch is empty. Otherwise it returns [ErrChanged].
func WriteJSON[T any](ctx context.Context, s Store, key string, value T, ifMatch string) (etag string, _ error) {
	text, err := json.Marshal(value)
	if err != nil {
		return "", err
	}
	return s.Put(ctx, key, PutInput{
		Body:        bytes.NewReader(append(text, '\n')),
		ContentType: "application/json",
		Conditional: true,
		IfMatch:     ifMatch,
	})
}
