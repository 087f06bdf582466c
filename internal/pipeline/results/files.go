package results

import (
	"io"
	"strings"

	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/files/layout"
)

// Files holds the contents of an input's .out and .err. A nil reader means that the
// file must not exist.
type Files struct{ Out, Err io.ReadSeeker }

// FilesOf returns the results for a solution.
func FilesOf(s answers.Solution) Files {
	f := Files{Err: errFileOf(s.Messages)}
	if !s.Refused {
		f.Out = s.Answers.Text()
	}
	return f
}

// errFileOf returns messages as the text of an .err file, or nil if there are none.
func errFileOf(messages []string) io.ReadSeeker {
	if len(messages) == 0 {
		return nil
	}
	return strings.NewReader(strings.Join(messages, "\n") + "\n")
}

// A File is one of [Files], with its path.
type File struct {
	Path    string
	Content io.ReadSeeker
}

// InWriteOrder returns both results of the input at path. In this order an old .out is
// deleted before a refusal appears, and a new .out appears only after its warnings.
func (f Files) InWriteOrder(path string) []File {
	outPath, errPath := layout.ResultPaths(path)
	if f.Out == nil {
		return []File{{Path: outPath}, {Path: errPath, Content: f.Err}}
	}
	return []File{{Path: errPath, Content: f.Err}, {Path: outPath, Content: f.Out}}
}
