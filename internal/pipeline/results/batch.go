package results

import (
	"context"

	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/files/inputs"
	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/tree"
)

// A source is some inputs of one tree, which is read by one worker.
type source struct {
	tree   *tree.Tree
	root   string // what precedes a Ref in messages
	inputs []tree.Entry
}

func (s source) name(e tree.Entry) string { return s.root + e.Ref.String() }

// A solved is one input of a batch, with its result or with our trouble.
type solved struct {
	answers.Solution
	path string // what its results are named after; empty if it can have none
	err  error
}

// solveBatch solves inputs whose results go to one place, and passes each to
// done. Inputs that clash are all refused, since any choice would be a guess.
func solveBatch(ctx context.Context, sources []source, onDisk bool, done func(solved) error) error {
	clashes := findClashes(sources, onDisk)
	first := 0 // the number of this source's first input
	for _, s := range sources {
		var readable []int
		var refs []tree.Ref
		for i, e := range s.inputs {
			problem, clashing := clashes[first+i]
			var err error
			switch {
			case clashing && problem != "":
				err = done(solved{Solution: answers.Refusal(s.name(e), problem), path: resultBase(e)})
			case clashing: // refused with the first of its group
			case e.Err != nil:
				err = done(s.solve(ctx, e, tree.File{Err: e.Err}))
			default:
				readable = append(readable, i)
				refs = append(refs, e.Ref)
			}
			if err != nil {
				return err
			}
		}
		err := s.tree.Visit(ctx, refs, func(ctx context.Context, i int, c tree.File) error {
			return done(s.solve(ctx, s.inputs[readable[i]], c))
		})
		if err != nil {
			return err
		}
		first += len(s.inputs)
	}
	return nil
}

func (s source) solve(ctx context.Context, e tree.Entry, c tree.File) solved {
	result, err := answers.Solve(ctx, s.name(e), c)
	return solved{Solution: result, path: resultBase(e), err: err}
}

// resultBase returns the path that an input's results are named after.
func resultBase(e tree.Entry) string {
	switch {
	case e.Unsafe:
		return ""
	case layout.IsArchive(e.Path): // one that cannot be opened gets X.zip.err, and X.zip is left alone
		out, _ := layout.ResultPaths(e.Path)
		return out + ".in"
	}
	return e.Path
}

// findClashes numbers the inputs of all sources, and returns those that clash.
// The first of each group has the problem.
func findClashes(sources []source, onDisk bool) map[int]string {
	var paths []string
	for _, s := range sources {
		paths = append(paths, inputs.Paths(s.inputs)...)
	}
	for i, path := range paths {
		if onDisk {
			paths[i] = layout.FoldCaseForOS(path)
		}
	}
	problems := map[int]string{}
	for i, group := range layout.Conflicts(paths) {
		problems[i] = ""
		if i == group[0] {
			problems[i] = layout.ConflictMessage(nameOf(sources, group[1]))
		}
	}
	return problems
}

func nameOf(sources []source, number int) string {
	for number >= len(sources[0].inputs) {
		number -= len(sources[0].inputs)
		sources = sources[1:]
	}
	return sources[0].name(sources[0].inputs[number])
}
