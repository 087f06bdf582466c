package outputs

import (
	"context"
	"fmt"

	"example.com/tempter/internal/layout"
	"example.com/tempter/internal/tree"
	"example.com/tempter/solver/judge"
)

// ErrNoInput is the fault of an archive that has nothing to solve.
const ErrNoInput = tree.Fault("the archive holds no input: " + layout.NotInputs)

var errExpands = tree.Fault(fmt.Sprintf("the archive expands past the limit of %d GiB; split it", judge.MaxBytes>>30))

// A Listing is the files of a folder or an archive that matter, with archives as
// folders. An archive that is wrong as a whole is one input, with an Err.
type Listing struct {
	Inputs   []tree.Entry
	Official []tree.Entry
}

// List finds the inputs in a store's folder.
func List(ctx context.Context, folder *tree.Folder) (Listing, error) {
	files, err := folder.Files(ctx, nil)
	if err != nil {
		return Listing{}, err
	}
	l := sortFiles(files)
	paths := Paths(folder.Entries)
	exists := layout.Among(paths)
	var archives []tree.Entry
	for _, e := range folder.Entries {
		if e.IsArchive() && layout.IsInputAmong(e.Path, exists) {
			archives = append(archives, e)
		}
	}
	return l.checked(archives), nil
}

// ListArchive finds the inputs in one archive, with paths from its root. If all
// lie in one of wrappers, that folder is taken off.
func ListArchive(ctx context.Context, t *tree.Tree, key string, wrappers ...string) (Listing, error) {
	outside := t.Just(key)
	archive := outside.Entries[0]
	budget := tree.NewBudget()
	var files []tree.Entry
	err := outside.Enter(ctx, archive, budget, func(inside *tree.Folder) (err error) {
		for _, wrapper := range wrappers {
			if inside.Unwrap(wrapper) {
				break
			}
		}
		files, err = inside.Files(ctx, budget)
		return err
	})
	if tree.IsLasting(err) {
		archive.Err = err
		return Listing{Inputs: []tree.Entry{archive}}, nil
	}
	return sortFiles(files).checked([]tree.Entry{archive}), err
}

// Paths returns the path of each entry.
func Paths(entries []tree.Entry) []string {
	paths := make([]string, len(entries))
	for i, e := range entries {
		paths[i] = e.Path
	}
	return paths
}

func sortFiles(files []tree.Entry) Listing {
	exists := layout.Among(Paths(files))
	l := Listing{Inputs: files[:0]}
	for _, e := range files {
		isClosedFolder := e.Err != nil && layout.IsFolder(e.Path)
		switch {
		case isClosedFolder, e.Unsafe && layout.IsInput(e.Ref.Member), layout.IsInputAmong(e.Path, exists):
			l.Inputs = append(l.Inputs, e)
		case layout.IsOfficial(e.Path, exists):
			l.Official = append(l.Official, e)
		}
	}
	return l
}

// checked refuses as a whole each of archives that holds no input, or too much.
func (l Listing) checked(archives []tree.Entry) Listing {
	if len(archives) == 0 {
		return l
	}
	sizes := map[string]uint64{}
	for _, e := range l.Inputs {
		if CheckSize(e.Size) != nil { // such a member is refused alone
			e.Size = 0
		}
		sizes[e.Ref.Key] += e.Size
	}
	inputs := l.Inputs[:0]
	for _, e := range l.Inputs {
		if CheckSize(sizes[e.Ref.Key]) == nil {
			inputs = append(inputs, e)
		}
	}
	for _, archive := range archives {
		size, hasInputs := sizes[archive.Ref.Key]
		switch {
		case !hasInputs:
			archive.Err = ErrNoInput
		case CheckSize(size) != nil:
			archive.Err = errExpands
		default:
			continue
		}
		inputs = append(inputs, archive)
	}
	l.Inputs = inputs
	return l
}
