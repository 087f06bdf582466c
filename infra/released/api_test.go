package released_test

import (
	"os/exec"
	"testing"
)

func TestTheGoAPICompilesAndMeansTheSame(t *testing.T) {
	t.Parallel()
	const want = `8 8589934592 unreachable too-soon wrong-parity too-few-cells no-such-path
walls: 2 256
read: true <nil>
path: [{0 0} {1 0} {1 1} {1 2}] <nil>
invalid: true
a.in:2:3: case 1: problem, in "text"; hint
YES
`
	got, err := exec.CommandContext(t.Context(), "go", "run", "./testdata/api").CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, got)
	}
	if string(got) != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
