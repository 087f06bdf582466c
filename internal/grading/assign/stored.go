package assign

import (
	"bytes"
	"context"
	"crypto/sha256"
	"io"

	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/files/tree"
)

// A digest identifies a list of answers.
type digest [sha256.Size]byte

func digestOf(answers []bool) digest {
	text := make([]byte, len(answers))
	for i, yes := range answers {
		if yes {
			text[i] = 1
		}
	}
	return sha256.Sum256(text)
}

// A storedFile describes an input that this run did not write.
type storedFile struct {
	answers         digest
	hasOtherOptions bool
}

// readStored solves the inputs at keys, and adds them to stored.
func (a *Assignment) readStored(ctx context.Context, keys []string, stored map[string]storedFile) error {
	var refs []tree.Ref
	for _, key := range keys {
		refs = append(refs, tree.Ref{Key: key})
	}
	files := make([]storedFile, len(keys))
	err := tree.New(a.Store, a.Workers).Visit(ctx, refs, func(ctx context.Context, i int, file tree.File) (err error) {
		files[i], err = a.describeStored(ctx, keys[i], file)
		return err
	})
	for i, key := range keys {
		stored[key] = files[i]
	}
	return err
}

func (a *Assignment) describeStored(ctx context.Context, key string, file tree.File) (storedFile, error) {
	var input bytes.Buffer
	file.Reader = io.TeeReader(file.Reader, &input)
	solved, err := answers.Solve(ctx, key, file)
	if err != nil {
		return storedFile{}, err
	}
	list := make([]bool, solved.Answers.Len())
	for i := range list {
		list[i] = solved.Answers.At(i)
	}
	isSame, err := a.optionsGive(ctx, key, input.Bytes(), list)
	return storedFile{answers: digestOf(list), hasOtherOptions: !isSame}, err
}

// optionsGive reports whether the options give this input at key.
func (a *Assignment) optionsGive(ctx context.Context, key string, input []byte, answers []bool) (bool, error) {
	if len(answers) != a.Options.Cases {
		return false, nil
	}
	want, err := a.generate(ctx, key, answers)
	return bytes.Equal(input, want), err
}
