package folder

import (
	"context"
	"errors"
	"os"
	"runtime"
	"strings"

	"example.com/tempter/internal/atomicfile"
	"example.com/tempter/internal/result"
)

// Run solves each input and writes its results, calling done after each with
// its result, or with why it could not be read or written. No input stops the
// others.
func (j *Job) Run(ctx context.Context, done func(result.Result, error)) error {
	root, err := atomicfile.OpenRoot(j.output)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, stem := range j.goodZips {
		_ = root.Remove(stem + ".err") // there only if an earlier run refused the zip
	}
	rivals := map[string][]string{}
	for _, in := range j.inputs {
		rivals[fileKey(in.stem)] = append(rivals[fileKey(in.stem)], in.name)
	}
	for _, in := range j.inputs {
		var r result.Result
		if names := rivals[fileKey(in.stem)]; len(names) == 1 || in.stem == "" {
			r, err = in.solve(ctx)
		} else if len(names) > 1 {
			r, err, rivals[fileKey(in.stem)] = result.Clash(names), nil, nil
		} else {
			continue // refused with its rival
		}
		if err == nil && in.stem != "" {
			err = save(ctx, root, in.stem, r)
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		done(r, err)
	}
	return nil
}

// fileKey is equal for names that the usual file system takes for one.
func fileKey(name string) string {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		return strings.ToLower(name)
	}
	return name
}

func save(ctx context.Context, root *os.Root, stem string, r result.Result) error {
	out, messages := r.Files()
	return errors.Join(atomicfile.Replace(ctx, root, stem+".out", out), atomicfile.Replace(ctx, root, stem+".err", messages))
}
