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
func SolveBatch(ctx context.Context, sources []inputs.Source, fold func(path string) string, solve answers.Solver, done func(BatchResult) error) error {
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
			other, hasConflict := conflicts[index]
			if hasConflict {
				e.Err = tree.InputError(layout.ConflictMessage(names[other]))
			}
			if !hasConflict || index < other { // the first is refused for them all
				entries = append(entries, e)
			}
			index++
		}
		source.Inputs = entries
		err := source.Visit(ctx, func(e tree.Entry, file tree.File) error {
			solution, err := solve(ctx, source.Name(e), file)
			return done(BatchResult{Solution: solution, Path: resultPathOf(e), Err: err})
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// resultPathOf returns the [BatchResult.Path] of an input.
func resultPathOf(e tree.Entry) string {
	switch {
	case e.Unsafe:
		return ""
	case layout.IsArchive(e.Path): // one that cannot be opened gets X.zip.err, and X.zip is left alone
		zipPath, _ := layout.ResultPaths(e.Path)
		return zipPath + ".in"
	}
	return e.Path
}
