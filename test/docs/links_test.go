package docs

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/tempter/test/blackbox"
)

var (
	project     = os.DirFS("../..")
	codeBlock   = regexp.MustCompile("(?ms)^ *```.*?^ *```$")
	link        = regexp.MustCompile(`\]\(([^)#]*)#?([^)]*)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\pL\pN_ -]`)
)

func readPage(t *testing.T, name string) string {
	t.Helper()
	text, err := fs.ReadFile(project, name)
	blackbox.Must(t, err)
	return string(text)
}

// anchorsOf returns the names that GitHub gives to a page's headings.
func anchorsOf(page string) (anchors []string) {
	for _, match := range heading.FindAllStringSubmatch(codeBlock.ReplaceAllString(page, ""), -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(match[1]), "")
		anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
	}
	return anchors
}

func TestLinksWithinTheProjectWork(t *testing.T) {
	names, err := fs.Glob(project, "docs/*.md")
	blackbox.Must(t, err)
	for _, name := range append(names, "README.md", "CONTRIBUTING.md") {
		for _, match := range link.FindAllStringSubmatch(readPage(t, name), -1) {
			file, anchor := match[1], match[2]
			if strings.HasPrefix(file, "https://") {
				continue
			}
			target := name
			if file != "" {
				target = path.Join(path.Dir(name), file)
			}
			text, err := fs.ReadFile(project, target)
			if err != nil {
				t.Errorf("%s has a broken link: %v", name, err)
			} else if anchor != "" && !slices.Contains(anchorsOf(string(text)), anchor) {
				t.Errorf("%s links to #%s, which is no heading of %s", name, anchor, target)
			}
		}
	}
}
