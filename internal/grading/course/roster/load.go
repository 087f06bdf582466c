package roster

import (
	"context"
	"errors"
	"fmt"
	"io"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
)

// maxRoster is far more bytes than any class list has.
const maxRoster = 64 << 20

// Load reads the class list: the local file at path if one is given, and
// else the course's own. It returns nil if the course has none.
func Load(ctx context.Context, course store.Store, path string) (*Roster, error) {
	var object *store.Object
	var err error
	if path != "" {
		object, err = store.OpenFile(path)
	} else {
		path = layout.Roster
		object, err = course.Get(ctx, layout.Roster)
		if errors.Is(err, store.ErrNotFound) {
			return nil, nil
		}
	}
	if err != nil {
		return nil, err
	}
	defer object.Close()
	if object.Body.Size() > maxRoster {
		return nil, fmt.Errorf("%s: %w", path, &Error{Line: 1, Problem: "the file is too large to be a class list"})
	}
	content, err := io.ReadAll(object.Body)
	if err != nil {
		return nil, err
	}
	list, err := Read(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return list, nil
}
