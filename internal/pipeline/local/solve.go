// Package local writes results into a folder on disk, without ever destroying a
// file that Tempter did not write.
//
// Start with [Solve], which is `tempter solve -o`. Every other command with -o
// writes through a [Saver].
package local

import (
	"context"

	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/files/inputs"
	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/pipeline/results"
)

// Solve solves each input and saves its results. It then calls done with the solution,
// or with the error from reading or saving. Such an error does not stop the others.
func Solve(ctx context.Context, sources []inputs.Source, saver *Saver, done func(answers.Solution, error)) error {
	for _, source := range sources {
		for _, archive := range source.Opened { // an earlier run may have refused it as a whole
			_, errPath := layout.ResultPaths(archive.Path)
			saver.stageRemoval(errPath)
			if err := saver.Commit(ctx); err != nil {
				done(answers.Solution{}, err)
			}
		}
	}
	return results.SolveBatch(ctx, sources, layout.FoldCaseForOS, answers.Solve, func(s results.BatchResult) error {
		if s.Err == nil && s.Path != "" {
			s.Err = saver.SaveResults(ctx, s.Path, results.FilesOf(s.Solution))
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		done(s.Solution, s.Err)
		return nil
	})
}
