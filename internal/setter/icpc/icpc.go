// Package icpc writes the problem as a package in the ICPC's legacy format, which
// DOMjudge and Kattis import. Start with [Make], and pass its files to [WriteDir]
// or [WriteZip].
package icpc

import (
	"context"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"strconv"
	"strings"

	"example.com/tempter/internal/setter/suite"
)

// templates are a package's fixed files, with @NAME@ where a bound or the sample goes.
// The statement is there twice: Kattis reads only TeX, and DOMjudge reads no TeX.
//
//go:embed files
var templates embed.FS

// A File is one file of a package.
type File struct {
	Path    string
	Content []byte
}

// Make returns the package whose tests are the suite for that spec.
func Make(ctx context.Context, spec suite.Spec) ([]File, error) {
	tests, err := suite.Make(ctx, spec)
	if err != nil {
		return nil, err
	}
	files, err := renderTemplates(spec, tests[0])
	for _, test := range tests {
		stem := "data/secret/" + test.Name
		if test.IsSample {
			stem = "data/sample/" + test.Name
		}
		files = append(files, TestFiles(stem, test)...)
	}
	return files, err
}

// TestFiles returns a test's input, its answers and the line that says what it is for.
func TestFiles(stem string, test suite.Test) []File {
	return []File{
		{Path: stem + ".in", Content: test.Input},
		{Path: stem + ".ans", Content: test.Answers},
		{Path: stem + ".desc", Content: []byte(test.Purpose + "\n")},
	}
}

func renderTemplates(spec suite.Spec, sample suite.Test) (files []File, _ error) {
	cases := "several cases"
	if spec.MaxCases > 0 {
		cases = fmt.Sprintf("up to %d cases", spec.MaxCases)
	}
	placeholders := strings.NewReplacer(
		"@MAX_SIDE@", strconv.Itoa(spec.Side()),
		"@MAX_T@", strconv.Itoa(spec.T()),
		"@MAX_CASES@", strconv.Itoa(spec.MaxCases),
		"@CASES@", cases,
		"@SAMPLE_INPUT@", string(sample.Input),
		"@SAMPLE_OUTPUT@", string(sample.Answers),
		"@UUID@", uuid(spec),
	)
	for _, s := range submissionsFor(spec) {
		files = append(files, File{Path: "submissions/" + s.path, Content: []byte(placeholders.Replace(s.code()))})
	}
	err := fs.WalkDir(templates, "files", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := templates.ReadFile(path)
		files = append(files, File{Path: strings.TrimPrefix(path, "files/"), Content: []byte(placeholders.Replace(string(text)))})
		return err
	})
	return files, err
}

// uuid identifies the problem. Another seed or other bounds give another UUID.
func uuid(spec suite.Spec) string {
	id := sha256.Sum256(fmt.Appendf(nil, "tempter %d %d %d %d %t", spec.Seed, spec.Side(), spec.T(), spec.MaxCases, spec.Hard))
	id[6] = id[6]&0x0f | 0x80 // version 8, for one made by a rule of our own
	id[8] = id[8]&0x3f | 0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:16])
}
