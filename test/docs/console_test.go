package docs

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"example.com/tempter/infra/local"
	"example.com/tempter/test/blackbox"
	"example.com/tempter/test/proctest"
)

var (
	consoleBlock = regexp.MustCompile("(?ms)^```console\n(.*?)^```$")
	prompt       = regexp.MustCompile(`(?m)^\$ `)
	runName      = regexp.MustCompile(`\d{8}T\d{6}\.\d{3}Z`)
)

// An example is a command, and the output that a page shows for it. Its exit code is 0
// unless the page shows another with `echo $?`.
type example struct {
	command, output string
	code            int
}

func readExamples(page string) (examples []example) {
	for _, block := range consoleBlock.FindAllStringSubmatch(page, -1) {
		for _, text := range prompt.Split(block[1], -1)[1:] {
			command, output, _ := strings.Cut(text, "\n")
			if command == "echo $?" {
				examples[len(examples)-1].code, _ = strconv.Atoi(strings.TrimSpace(output)) // anything else is 0, and fails
				continue
			}
			examples = append(examples, example{command: command, output: output})
		}
	}
	return examples
}

// pattern matches the output that is shown. It has a group for each run's name.
func (e example) pattern() *regexp.Regexp {
	parts := runName.Split(e.output, -1)
	for i := range parts {
		parts[i] = regexp.QuoteMeta(parts[i])
	}
	text := strings.Join(parts, "("+runName.String()+")")
	text = regexp.MustCompile(`(?m)^…\n`).ReplaceAllLiteralString(text, `(?:.*\n)*`)
	return regexp.MustCompile(`\A` + strings.ReplaceAll(text, "…", ".*") + `\z`)
}

// A shell is a reader's terminal, in a copy of the examples and with a local stack.
type shell struct {
	t     *testing.T
	dir   string
	stack *blackbox.Stack
	runs  map[string]string // the real name of each run, by the name that the page shows
}

func newShell(t *testing.T) *shell {
	t.Helper()
	dir := t.TempDir()
	blackbox.Must(t, os.CopyFS(filepath.Join(dir, "examples"), os.DirFS("../../examples")))
	stack := blackbox.StartStack(t, local.Options{Name: "tempter"})
	return &shell{t: t, dir: dir, stack: stack, runs: map[string]string{}}
}

// check runs an example, and ends the test unless it prints what the page shows.
func (s *shell) check(e example) {
	command := runName.ReplaceAllStringFunc(e.command, func(shown string) string { return s.runs[shown] })
	printed := strings.ReplaceAll(s.run(command, e.code), "\r\n", "\n")
	match := e.pattern().FindStringSubmatch(printed)
	if match == nil {
		s.t.Fatalf("$ %s\nprinted\n%s\nbut the page shows\n%s", command, printed, e.output)
	}
	for i, shown := range runName.FindAllString(e.output, -1) {
		s.runs[shown] = match[i+1]
	}
}

// run returns what a command prints, on both streams.
func (s *shell) run(command string, wantCode int) string {
	if strings.HasPrefix(command, "aws s3 ") {
		s.awsS3(strings.Fields(command)[2:])
		return ""
	}
	tempter := blackbox.NewCommand(s.t, s.dir)
	cmd := proctest.NewCommand(s.t, "sh", "-c", command+" 2>&1")
	if strings.HasPrefix(command, "make ") {
		cmd.Dir = proctest.ModuleRoot(s.t)
		cmd.Env = append(os.Environ(), "MAKELEVEL=0") // as if typed, although `make test` runs this
	} else {
		cmd.Dir = s.dir
		path := filepath.Dir(tempter.Path) + string(filepath.ListSeparator) + os.Getenv("PATH")
		cmd.Env = append(tempter.Env, "PATH="+path, "AWS_ENDPOINT_URL="+s.stack.URL, "AWS_REGION=us-east-1") //nolint:gocritic // tempter is not run
	}
	result := cmd.Finish()
	result.WantCode(s.t, wantCode)
	return result.Stdout
}

func TestExamplesPrintWhatTheyShow(t *testing.T) {
	s := newShell(t)
	for _, name := range []string{"README.md", "docs/guide.md", "docs/setters.md", "docs/input.md", "docs/formats.md"} {
		examples := readExamples(readPage(t, name))
		if len(examples) == 0 {
			t.Fatalf("%s has no console block", name)
		}
		for _, e := range examples {
			s.check(e)
		}
	}
}
