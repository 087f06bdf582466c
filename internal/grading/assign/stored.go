package assign

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"sync"

	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/files/tree"
)

// A digest identifies a list of answers.
type digest [sha256.Size]byte

func digestOf(answers []bool) digest { return sha256.Sum256(fmt.Append(nil, answers)) }

// readStored solves the inputs at keys. It returns their answers, and those that the options do not give.
func (a *Assignment) readStored(ctx context.Context, keys []string) (taken map[digest]bool, hasOtherOptions map[string]bool, _ error) {
	var refs []tree.Ref
	for _, key := range keys {
		refs = append(refs, tree.Ref{Key: key})
	}
	var mu sync.Mutex
	taken, hasOtherOptions = map[digest]bool{}, map[string]bool{}
	return taken, hasOtherOptions, tree.New(a.Store, a.Workers).Visit(ctx, refs, func(ctx context.Context, i int, file tree.File) error {
		var input bytes.Buffer
		file.Reader = io.TeeReader(file.Reader, &input)
		solved, err := answers.Solve(ctx, keys[i], file)
		list := make([]bool, solved.Answers.Len())
		for j := range list {
			list[j] = solved.Answers.At(j)
		}
		var want []byte
		if err == nil && len(list) == a.Options.Cases {
			want, err = a.generate(ctx, keys[i], list)
		}
		mu.Lock()
		defer mu.Unlock()
		taken[digestOf(list)] = true
		hasOtherOptions[keys[i]] = want == nil || !bytes.Equal(input.Bytes(), want)
		return err
	})
}
