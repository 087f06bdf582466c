package imports_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "example.com/tempter/"

// rows is the table of docs/architecture.md. A row includes the packages below its path.
var rows = []string{
	"solver", "internal/files", "internal/answers", "internal/explain", "internal/pipeline", "internal/setter",
	"internal/grading", "internal/lambda", "functions", "cmd", "infra", "test", "bench",
}

func isUnder(path, folder string) bool { return strings.HasPrefix(path+"/", module+folder+"/") }

func rowOf(path string) int {
	return slices.IndexFunc(rows, func(row string) bool { return isUnder(path, row) })
}

// listPackages returns what `go list` prints of each package, by its path.
func listPackages(t *testing.T, field string) map[string][]string {
	t.Helper()
	list := exec.CommandContext(t.Context(), "go", "list", "-tags", "lambda.norpc", "-f", `{{.ImportPath}} {{join .`+field+` " "}}`, module+"...")
	output, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	packages := map[string][]string{}
	for line := range strings.Lines(string(output)) {
		fields := strings.Fields(line)
		packages[fields[0]] = fields[1:]
	}
	return packages
}

func TestImportsRunOneWay(t *testing.T) {
	for path, imports := range listPackages(t, "Imports") {
		if rowOf(path) < 0 {
			t.Errorf("%s is in no row", path)
		}
		for _, imported := range imports {
			if rowOf(imported) > rowOf(path) {
				t.Errorf("%s imports %s, from a row below", path, imported)
			}
			if isUnder(path, "internal/setter") && isUnder(imported, "internal/pipeline") {
				t.Errorf("%s imports %s; the setter's tools must not need the pipeline", path, imported)
			}
		}
	}
}

func TestWhatEachPackageLinks(t *testing.T) {
	const sdk = "github.com/aws/"
	notReleased := []string{"kumo", "html/template", module + "infra", module + "test"}
	linked := listPackages(t, "Deps")
	for path, banned := range map[string][]string{
		"solver":                   {"golang.org/x/text", "github.com/"},
		"solver/judge":             {"github.com/"},
		"internal/grading/grade":   {sdk}, // and so nothing that it imports
		"internal/pipeline/client": {sdk},
		"functions/solve":          append([]string{"cobra", "progressbar", "yaml", "golang.org/x/net/html", "internal/grading", "internal/setter"}, notReleased...),
		"functions/grade":          append([]string{"cobra", "progressbar"}, notReleased...),
		"cmd/tempter":              append([]string{"aws-lambda-go"}, notReleased...),
	} {
		if len(linked[module+path]) == 0 {
			t.Errorf("there is no package %s", path)
		}
		for _, dependency := range linked[module+path] {
			if slices.ContainsFunc(banned, func(name string) bool { return strings.Contains(dependency, name) }) {
				t.Errorf("%s links %s", path, dependency)
			}
		}
	}
}
