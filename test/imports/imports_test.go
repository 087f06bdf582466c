package imports_test

import (
	"slices"
	"strings"
	"testing"

	"example.com/tempter/test/proctest"
)

const module = "example.com/tempter/"

// layers follow the table in docs/architecture.md. A package may import only from its
// own layer and from earlier ones. A layer includes its subdirectories.
var layers = []string{
	"internal/gunzip", "internal/parallel", "solver", "internal/files", "internal/answers", "internal/explain", "internal/pipeline", "internal/setter",
	"internal/grading", "internal/lambda", "functions", "cmd", "infra", "test", "bench",
}

func isUnder(path, dir string) bool { return strings.HasPrefix(path+"/", module+dir+"/") }

func layerOf(path string) int {
	return slices.IndexFunc(layers, func(layer string) bool { return isUnder(path, layer) })
}

// listPackages returns a field of `go list`, such as Imports, by import path.
func listPackages(t *testing.T, field string) map[string][]string {
	t.Helper()
	output := proctest.Output(t, "go", "list", "-tags", "lambda.norpc", "-f", `{{.ImportPath}} {{join .`+field+` " "}}`, module+"...")
	packages := map[string][]string{}
	for line := range strings.Lines(output) {
		fields := strings.Fields(line)
		packages[fields[0]] = fields[1:]
	}
	return packages
}

func TestImportsRunOneWay(t *testing.T) {
	for path, imports := range listPackages(t, "Imports") {
		if layerOf(path) < 0 {
			t.Errorf("%s is in no layer", path)
		}
		for _, imported := range imports {
			if layerOf(imported) > layerOf(path) {
				t.Errorf("%s imports %s, from a later layer", path, imported)
			}
			// The order of the layers forbids the other direction.
			if isUnder(path, "internal/setter") && isUnder(imported, "internal/pipeline") {
				t.Errorf("%s imports %s; the setter's tools must not need the pipeline", path, imported)
			}
		}
	}
}

func TestPackagesLinkNothingBanned(t *testing.T) {
	const sdk = "github.com/aws/"
	neverLinked := []string{"kumo", "html/template", module + "infra", module + "test"}
	linked := listPackages(t, "Deps")
	for path, banned := range map[string][]string{
		"solver":                   {"golang.org/x/text", "github.com/"},
		"solver/judge":             {"github.com/"},
		"internal/grading/grade":   {sdk}, // and so nothing that it imports
		"internal/pipeline/client": {sdk},
		"functions/solve":          append([]string{"cobra", "progressbar", "yaml", "excelize", "golang.org/x/net/html", "internal/grading", "internal/setter"}, neverLinked...),
		"functions/grade":          append([]string{"cobra", "progressbar"}, neverLinked...),
		"cmd/tempter":              append([]string{"aws-lambda-go"}, neverLinked...),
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
