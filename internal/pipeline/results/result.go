package results

import (
	"io"
	"strings"

	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/files/layout"
)

// Files are the contents of an input's two results. A nil one must not exist.
type Files struct{ Out, Err io.ReadSeeker }

func filesOf(r answers.Solution) Files {
	f := Files{Err: lines(r.Messages)}
	if !r.Refused {
		f.Out = r.Answers.Text()
	}
	return f
}

// lines returns messages as the text of an .err file, or nil if there are none.
func lines(messages []string) io.ReadSeeker {
	if len(messages) == 0 {
		return nil
	}
	return strings.NewReader(strings.Join(messages, "\n") + "\n")
}

// put passes write both results of the input at path. The order is such that an
// .out never stands beside the refusal of a newer input, and is there only once
// its warnings are.
func (f Files) put(path string, write func(path string, content io.ReadSeeker) error) error {
	outPath, errPath := layout.ResultPaths(path)
	if f.Out == nil {
		if err := write(outPath, nil); err != nil {
			return err
		}
		return write(errPath, f.Err)
	}
	if err := write(errPath, f.Err); err != nil {
		return err
	}
	return write(outPath, f.Out)
}
