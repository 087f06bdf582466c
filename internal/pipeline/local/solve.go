// Package local writes results into a folder on disk, without ever destroying a
// file that Tempter did not write.
//
// Start with [NewJob], which is `tempter solve -o`. Every other command with -o
// writes through a [Saver].
package local

import (
	"context"

	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/files/inputs"
	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/pipeline/results"
)

// A Job solves local files, folders and archives into one output folder.
type Job struct {
	output  string
	warn    func(string)
	sources []inputs.Source
}

// NewJob lists the inputs at paths. If the only path is a folder or an archive, its
// results go directly into output. With several paths, each keeps its name there.
func NewJob(ctx context.Context, paths []string, output string, warn func(message string)) (*Job, error) {
	j := &Job{output: output, warn: warn}
	kept := inputs.SkipNonInputs(ctx, paths, warn)
	for _, path := range kept {
		source, err := inputs.ListLocal(ctx, path, inputs.Options{KeepName: len(paths) > 1})
		if err != nil {
			return nil, err
		}
		j.sources = append(j.sources, source)
	}
	if j.Len() == 0 {
		return nil, inputs.NoneFound(kept...)
	}
	return j, nil
}

// Len returns the number of inputs.
func (j *Job) Len() (n int) {
	for _, source := range j.sources {
		n += len(source.Inputs)
	}
	return n
}

// Run solves each input and saves its results. It then calls done with the solution,
// or with the error from reading or saving. Such an error does not stop the job.
func (j *Job) Run(ctx context.Context, done func(answers.Solution, error)) error {
	saver, err := NewSaver(j.output, j.warn)
	if err != nil {
		return err
	}
	defer saver.Close()
	for _, source := range j.sources {
		for _, archive := range source.Opened { // an earlier run may have refused it as a whole
			_, errPath := layout.ResultPaths(archive.Path)
			saver.stageRemoval(errPath)
			err = saver.Commit(ctx)
			if err != nil {
				done(answers.Solution{}, err)
			}
		}
	}
	return results.SolveBatch(ctx, j.sources, layout.FoldCaseForOS, answers.Solve, func(s results.BatchResult) error {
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
