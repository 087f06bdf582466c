package assign

import (
	"context"
	"errors"
	"strings"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/grading/lms"
)

// LoadRoster returns the class list for the input at path. That is the local file, if one
// is given. Otherwise it is the course's own, unless the input's assignment has an export
// with ids of its own, which a handout must have. It returns nil if there is none.
func LoadRoster(ctx context.Context, course store.Store, file, path string) (*lms.Roster, error) {
	roster, err := lms.Load(ctx, course, file)
	if err != nil || file != "" || layout.TopFolder(path) == "" {
		return roster, err
	}
	for _, ext := range []string{".csv", ".xlsx"} {
		export, err := lms.LoadKey(ctx, course, ExportKey(path, ext))
		switch {
		case errors.Is(err, store.ErrNotFound):
		case err != nil || roster == nil || export.Platform == lms.Moodle:
			return export, err
		}
	}
	return roster, nil
}

// ExportKey returns the key of the export for an input's assignment, or "" if the input is in none.
func ExportKey(path, ext string) string {
	assignment, _, isInFolder := strings.Cut(path, "/")
	if !isInFolder {
		return ""
	}
	return layout.Submissions + assignment + ext
}
