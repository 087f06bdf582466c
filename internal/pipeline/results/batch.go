package results

import (
	"context"

	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/files/inputs"
	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/tree"
)

// A BatchResult is one input of a batch, with its solution.
type BatchResult struct {
	answers.Solution
	Path string // what its results are named after; empty if the name is unsafe
	Err  error  // why it could not be read
}

// SolveBatch solves inputs whose results go into one folder or zip, and passes each
// to done. Inputs conflict if their results would have the same path after fold.
// They get one refusal together, since choosing one would be a guess.
func SolveBatch(ctx context.Context, sources []inputs.Source, fold func(path string) string, done func(BatchResult) error) error {
	var paths, names []string
	for _, source := range sources {
		for _, e := range source.Inputs {
			paths = append(paths, fold(e.Path))
			names = append(names, source.Name(e))
		}
	}
	conflicts := layout.Conflicts(paths)
	index := 0 // into paths and names
	for _, source := range sources {
		var entries []tree.Entry
		for _, e := range source.Inputs {
			group := conflicts[index]
			if group != nil {
				e.Err = tree.InputError(layout.ConflictMessage(names[group[1]]))
			}
			if group == nil || group[0] == index { // the first of a group is refused for them all
				entries = append(entries, e)
			}
			index++
		}
		source.Inputs = entries
		err := source.Visit(ctx, func(e tree.Entry, file tree.File) error {
			return done(solveEntry(ctx, source, e, file))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func solveEntry(ctx context.Context, source inputs.Source, e tree.Entry, file tree.File) BatchResult {
	solution, err := answers.Solve(ctx, source.Name(e), file)
	s := BatchResult{Solution: solution, Path: e.Path, Err: err}
	switch {
	case e.Unsafe:
		s.Path = ""
	case layout.IsArchive(e.Path): // one that cannot be opened gets X.zip.err, and X.zip is left alone
		zipPath, _ := layout.ResultPaths(e.Path)
		s.Path = zipPath + ".in"
	}
	return s
}
