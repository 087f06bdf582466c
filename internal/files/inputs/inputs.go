// Package inputs answers one question for every command: which inputs are at this
// path? The rules for single names are in package layout; this package applies them
// to a whole folder or archive.
//
// Start with [ListLocal] for a path that a user typed, [List] for a folder of a
// store, and [Classify] for files that are listed already.
package inputs

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/solver/judge"
)

const noInputHint = "it is empty, or has only files such as answers, results, descriptions, sources and hidden files"

// ErrEmptyArchive is the error of an archive that has nothing to solve.
const ErrEmptyArchive = tree.InputError("the archive holds no input: " + noInputHint)

var errExpands = tree.InputError(fmt.Sprintf("the archive expands past the limit of %d GiB; split it", judge.MaxBytes>>30))

// A Listing is the inputs and the official answers in a folder or an archive. An
// archive or folder that cannot be used is listed as one input, with an Err.
type Listing struct {
	Inputs   []tree.Entry
	Official []tree.Entry
	Opened   []tree.Entry // the archives whose members are among the inputs
}

// CheckSize refuses an oversized file unread. The judge's reader would find out only at the limit.
func CheckSize(size uint64) error {
	if size > uint64(judge.MaxBytes) {
		return tree.InputError(fmt.Sprintf("%d bytes exceed the limit of %d GiB; split the file", size, judge.MaxBytes>>30))
	}
	return nil
}

// Classify picks the inputs and the official answers out of files. It opens nothing.
func Classify(files []tree.Entry) Listing {
	exists := layout.ExistsIn(Paths(files))
	isHandout := handoutsAmong(files)
	var l Listing
	for _, e := range files {
		isUnreadableFolder := e.Err != nil && layout.IsFolder(e.Path)
		isUnsafeInput := e.Unsafe && layout.IsInput(e.Ref.Member)
		switch {
		case isHandout(e):
		case isUnreadableFolder, isUnsafeInput, layout.IsInputAmong(e.Path, exists):
			l.Inputs = append(l.Inputs, e)
		case layout.IsOfficial(e.Path, exists):
			l.Official = append(l.Official, e)
		}
	}
	return l
}

// handoutsAmong returns a test for a course's handouts and their members, which are
// copies of its personal inputs. Any other folder called handouts is the user's.
func handoutsAmong(files []tree.Entry) func(tree.Entry) bool {
	courses := map[string]bool{}
	for _, e := range files {
		name := e.Ref.String()
		at := strings.LastIndex(name, layout.Inputs+layout.PersonalRoot)
		if at >= 0 {
			courses[name[:at]] = true
		}
	}
	return func(e tree.Entry) bool {
		course, handout, ok := strings.Cut(e.Ref.String(), layout.Handouts)
		return ok && courses[course] && strings.Contains(handout, ".zip")
	}
}

// List finds the inputs in a store's folder, and in the archives there.
func List(ctx context.Context, folder *tree.Folder) (Listing, error) {
	files, err := folder.Files(ctx)
	if err != nil {
		return Listing{}, err
	}
	archives := slices.DeleteFunc(Classify(folder.Entries).Inputs, func(e tree.Entry) bool { return !e.IsArchive() })
	return Classify(files).checkArchives(archives), nil
}

// ListArchive finds the inputs in one archive, with paths from its root. If all its
// members are in one of the folders wrappers, that folder is left out of the paths.
func ListArchive(ctx context.Context, t *tree.Tree, key string, wrappers ...string) (Listing, error) {
	outside := t.SingleFile(key)
	archive := outside.Entries[0]
	var files []tree.Entry
	err := outside.OpenArchive(ctx, archive, tree.NewBudget(), func(inside *tree.Folder) (err error) {
		i := slices.IndexFunc(wrappers, inside.IsAllIn)
		if i >= 0 {
			inside.TrimPaths(wrappers[i])
		}
		files, err = inside.Files(ctx)
		return err
	})
	if tree.IsPermanent(err) {
		archive.Err = err
		return Listing{Inputs: []tree.Entry{archive}}, nil
	}
	return Classify(files).checkArchives(outside.Entries), err
}

// Paths returns the path of each entry.
func Paths(entries []tree.Entry) []string {
	paths := make([]string, len(entries))
	for i, e := range entries {
		paths[i] = e.Path
	}
	return paths
}

// checkArchives refuses as a whole each archive that holds no input, or too much text.
func (l Listing) checkArchives(archives []tree.Entry) Listing {
	sizes := map[string]uint64{} // of the inputs, by their object's key
	failed := map[tree.Ref]bool{}
	for _, e := range l.Inputs {
		if CheckSize(e.Size) != nil { // such a member is refused alone
			e.Size = 0
		}
		sizes[e.Ref.Key] += e.Size
		if e.Err != nil {
			failed[e.Ref] = true
		}
	}
	l.Inputs = slices.DeleteFunc(l.Inputs, func(e tree.Entry) bool { return CheckSize(sizes[e.Ref.Key]) != nil })
	for _, archive := range archives {
		size, hasInputs := sizes[archive.Ref.Key]
		switch {
		case !hasInputs:
			archive.Err = ErrEmptyArchive
			l.Inputs = append(l.Inputs, archive)
		case CheckSize(size) != nil:
			archive.Err = errExpands
			l.Inputs = append(l.Inputs, archive)
		case !failed[archive.Ref]:
			l.Opened = append(l.Opened, archive)
		}
	}
	return l
}
