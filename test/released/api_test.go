package released_test

import (
	"testing"

	"example.com/tempter/test/proctest"
)

var apiOutputs = map[string]string{
	"0da329f": `8 8589934592 unreachable too-soon wrong-parity too-few-cells no-such-path
walls: 2 256
read: true <nil>
path: [{0 0} {1 0} {1 1} {1 2}] <nil>
invalid: true
a.in:2:3: case 1: problem, in "text"; hint
YES
`,
	"a03327e": `SX.......
........D
read: true <nil>
too wide for Read: true
converted: true
solved: true <nil>
reason: wrong-parity <nil>
times: [9 11 13 15] <nil>
invalid: true
YES
`,
}

func TestTheGoAPICompilesAndBehavesTheSame(t *testing.T) {
	t.Parallel()
	for release, want := range apiOutputs {
		got := proctest.Output(t, "go", "run", "./testdata/"+release+"/api")
		if got != want {
			t.Errorf("%s: got\n%s\nwant\n%s", release, got, want)
		}
	}
}
