package store

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// ErrMalformed means that an object was read, and cannot be decoded.
var ErrMalformed = errors.New("not the JSON expected")

// ReadJSON decodes an object, and returns its ETag.
func ReadJSON[T any](ctx context.Context, s Store, key string) (value T, etag string, err error) {
	object, err := s.Get(ctx, key)
	if err != nil {
		return value, "", err
	}
	defer object.Close()
	text := make([]byte, object.Body.Size())
	if _, err := io.ReadFull(object.Body, text); err != nil {
		return value, "", err
	}
	if err := json.Unmarshal(text, &value); err != nil {
		return value, object.ETag, fmt.Errorf("%s is %w: %w", key, ErrMalformed, err)
	}
	return value, object.ETag, nil
}

// WriteJSON stores value in place of the version replaces, or of none.
func WriteJSON[T any](ctx context.Context, s Store, key string, value T, replaces string) (etag string, _ error) {
	text, err := json.Marshal(value)
	if err != nil {
		return "", err
	}
	return s.Put(ctx, key, PutInput{
		Body:        bytes.NewReader(append(text, '\n')),
		ContentType: "application/json",
		Conditional: true,
		IfMatch:     replaces,
	})
}
