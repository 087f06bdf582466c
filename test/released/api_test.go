package released_test

import (
	"strings"
	"testing"

	"example.com/tempter/test/proctest"
)

func TestTheGoExamplesStillWork(t *testing.T) {
	t.Parallel()
	const examples = "./testdata/0314b56/examples/"
	got := proctest.Output(t, "go", "test", "-count=1", "-v", examples+"solver", examples+"judge")
	if !strings.Contains(got, "--- PASS: Example") {
		t.Errorf("no example ran:\n%s", got)
	}
}
