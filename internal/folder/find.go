// Package folder solves local files, folders and zips into an output folder.
package folder

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"example.com/tempter/internal/archive"
	"example.com/tempter/internal/layout"
	"example.com/tempter/internal/result"
	"example.com/tempter/internal/store"
)

type input struct {
	name  string // for messages
	stem  string // of its results, within the output folder; empty if it can have none
	solve func(context.Context) (result.Result, error)
}

// A Job is a set of inputs, and where their results go.
type Job struct {
	output   string
	inputs   []input
	zips     []io.Closer
	goodZips []string // the stems under which they would have been refused
}

// Find lists the inputs. A folder or zip that is the only path maps onto the
// output folder itself; one of several keeps its name there.
func Find(ctx context.Context, paths []string, output string) (*Job, error) {
	j := &Job{output: output}
	for _, path := range paths {
		if err := j.add(ctx, path, len(paths) == 1); err != nil {
			j.Close()
			return nil, err
		}
	}
	if len(j.inputs) == 0 {
		return nil, errors.New("found no input; .ans and .out files, dotfiles and backups are not inputs")
	}
	return j, nil
}

// Len returns the number of inputs.
func (j *Job) Len() int { return len(j.inputs) }

// Close releases the zips.
func (j *Job) Close() {
	for _, z := range j.zips {
		_ = z.Close()
	}
}

func (j *Job) add(ctx context.Context, path string, alone bool) error {
	stat, err := os.Stat(path)
	if err != nil {
		return err
	}
	name := filepath.Base(absolute(path))
	if !stat.IsDir() {
		return j.addFile(path, name, alone)
	}
	keys, err := store.NewDir(path).List(ctx, "")
	for _, key := range keys {
		file := filepath.Join(path, key)
		if !alone && layout.IsInput(key) {
			key = strings.TrimLeft(name, ".") + "/" + key
		}
		if !j.isOwnMessage(file) {
			err = errors.Join(err, j.addFile(file, key, false))
		}
	}
	return err
}

// isOwnMessage spots an earlier run's .err, where outputs lie among the inputs.
func (j *Job) isOwnMessage(path string) bool {
	if filepath.Ext(path) != ".err" {
		return false
	}
	within, err := filepath.Rel(absolute(j.output), absolute(path))
	return err == nil && filepath.IsLocal(within)
}

func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

func (j *Job) addFile(path, key string, alone bool) error {
	stem, _ := layout.Split(key)
	switch {
	case !layout.IsInput(key):
		return nil
	case layout.IsZip(key) && alone:
		return j.addZip(path, stem, "")
	case layout.IsZip(key):
		return j.addZip(path, stem, stem+"/")
	}
	j.inputs = append(j.inputs, input{path, stem, func(ctx context.Context) (result.Result, error) {
		file, size, err := open(path)
		if err != nil {
			return result.Result{}, err
		}
		defer file.Close()
		return result.Solve(ctx, path, file, size)
	}})
	return nil
}

func (j *Job) addZip(path, stem, under string) error {
	file, size, err := open(path)
	if err != nil {
		return err
	}
	j.zips = append(j.zips, file)
	members, err := result.ZipInputs(file, size)
	if archive.IsFault(err) {
		j.inputs = append(j.inputs, input{path, stem + ".zip", func(context.Context) (result.Result, error) {
			return result.Refusal(path, err.Error()), nil
		}})
		return nil
	}
	j.goodZips = append(j.goodZips, stem+".zip")
	if under != "" {
		archive.Unwrap(members, layout.Base(stem))
	}
	for _, m := range members {
		in := input{name: path + "/" + m.Name}
		in.solve = func(ctx context.Context) (result.Result, error) { return result.SolveMember(ctx, in.name, m) }
		if !m.Unsafe {
			in.stem, _ = layout.Split(under + m.Name)
		}
		j.inputs = append(j.inputs, in)
	}
	return err
}

// open refuses a pipe or a device, which could block for ever.
func open(path string) (*os.File, int64, error) {
	stat, err := os.Stat(path)
	if err != nil {
		return nil, 0, err
	}
	if !stat.Mode().IsRegular() {
		return nil, 0, errors.New(result.Printable(path) + " is not a plain file")
	}
	file, err := os.Open(path)
	return file, stat.Size(), err
}
