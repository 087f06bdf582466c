package grade

import (
	"context"
	"slices"
	"strings"

	"example.com/tempter/internal/archive"
	"example.com/tempter/internal/layout"
)

// An entry is a file or a folder marker, at the path that it has once every zip
// is taken for a folder.
type entry struct {
	path    string
	file    File
	problem string // why it cannot be read
}

// list returns the entries under one of the bucket's top folders.
func (c *Course) list(ctx context.Context, folder string) ([]entry, error) {
	keys, err := c.Store.List(ctx, folder)
	if err != nil {
		return nil, err
	}
	entries := make([]entry, 0, len(keys))
	var zips []File
	for _, key := range keys {
		switch path := key[len(folder):]; {
		case layout.IsLitter(path):
		case layout.IsZip(path):
			zips = append(zips, File{Key: key})
		default:
			entries = append(entries, entry{path: path, file: File{Key: key}})
		}
	}
	unzipped := make([][]entry, len(zips))
	err = c.visit(ctx, zips, func(_ context.Context, i int, o opened) error {
		var members []archive.Member
		if o.err == nil {
			members, o.err = archive.Read(o.object.Body, o.object.Body.Size())
		}
		if isLasting(o.err) {
			unzipped[i] = []entry{{zips[i].Key[len(folder):], zips[i], o.err.Error()}}
			return nil
		}
		unzipped[i] = c.unzip(folder, zips[i].Key, members)
		return o.err
	})
	for _, inner := range unzipped {
		entries = append(entries, inner...)
	}
	return entries, err
}

func (c *Course) unzip(folder, key string, members []archive.Member) []entry {
	files := membersOf(key, members)
	stem, _ := layout.Split(key[len(folder):])
	under, unwrapped := stem+"/", archive.Unwrap(members, layout.Base(stem))
	if slices.Contains(c.Flat, key) {
		if under = ""; !unwrapped {
			archive.Unwrap(members, strings.TrimSuffix(folder, "/"))
		}
	}
	entries := []entry{{path: under, file: File{Key: key}}} // even an empty zip makes a student
	for i, m := range members {
		e := entry{path: under + m.Name, file: files[i]}
		if m.Unsafe { // with no folders left in it, it passes for nobody's and answers nothing
			e.path = under + strings.ReplaceAll(m.Name, "/", `\`)
		}
		if m.Fault != nil {
			e.problem = m.Fault.Error()
		}
		entries = append(entries, e)
	}
	return entries
}
