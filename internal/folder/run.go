package folder

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"example.com/tempter/internal/atomicfile"
	"example.com/tempter/internal/layout"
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
			if err = j.keepOfficial(root, in, &r); err == nil {
				err = save(ctx, root, in.stem, r)
			}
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

// keepOfficial sets aside an .out that lies beside its input and is about to
// change, since it may be the official answers.
func (j *Job) keepOfficial(root *os.Root, in input, r *result.Result) error {
	stem, _ := layout.Split(in.name)
	out := in.stem + ".out"
	if absolute(stem+".out") != absolute(filepath.Join(j.output, out)) {
		return nil
	}
	if _, err := root.Lstat(out + "~"); err == nil || !wouldChange(root, out, *r) {
		return nil // the original has been kept, or there is nothing to keep
	}
	r.Messages = append(r.Messages, result.Printable(stem+".out")+": warning: it held other answers, and is kept with a ~ after its name")
	return root.Rename(out, out+"~")
}

// wouldChange reports whether the file out exists, and holds other than the
// result's answers. It compares digests, so that memory stays flat.
func wouldChange(root *os.Root, out string, r result.Result) bool {
	file, err := root.Open(out)
	if err != nil {
		return false
	}
	defer file.Close()
	old, answers := sha256.New(), sha256.New()
	if _, err := io.Copy(old, file); err != nil {
		return false
	}
	_, _ = io.Copy(answers, r.Answers.Text()) // from memory
	return r.Refused || !bytes.Equal(old.Sum(nil), answers.Sum(nil))
}

func save(ctx context.Context, root *os.Root, stem string, r result.Result) error {
	out, messages := r.Files()
	return errors.Join(atomicfile.Replace(ctx, root, stem+".out", out), atomicfile.Replace(ctx, root, stem+".err", messages))
}
