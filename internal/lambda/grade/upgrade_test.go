package grade

import (
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/pipeline/fanout"
	"example.com/tempter/test/storetest"
)

// A run of two shards, as the release 0da329f stored it.
const (
	oldRun    = "20260105T020000.000Z"
	oldFolder = "runs/" + oldRun + "/"
	oldHeader = `"version":1,"run":"` + oldRun + `","time":"2026-01-05T02:00:00Z","prefix":"","previous":""`
	oldHash0  = "09377a5fb852ca30e85d8ad04e2aea5d23d14c2266be98f6228cf889a8f56144"
	oldHash1  = "f837207728973a7cb767590f723f7b3ed603c6dc4adcd545e32ec3a3c23027b4"
)

// Its working files, as pairs of a key and its content, in the order of writing.
var (
	oldPlan = []string{
		"runs/open/" + oldRun, `{` + oldHeader + `,"opened":"2026-01-05T02:00:00Z"}`,
		oldFolder + "shards/" + oldHash0, `{"refresh":["inputs/a.in"],"tasks":[{"column":0,"path":"a.in",` +
			`"input":{"key":"inputs/a.in"},"submissions":[{"row":0,"key":"submissions/s/a.out"}]}]}`,
		oldFolder + "shards/" + oldHash1, `{"refresh":["inputs/b.in"],"tasks":[{"column":1,"path":"b.in",` +
			`"input":{"key":"inputs/b.in"},"submissions":[{"row":0,"key":"submissions/s/b.out"}]}]}`,
		oldFolder + "plan", `{"inputs":["a.in","b.in"],"students":["s"],"notes":[{"kind":"unmatched","student":"s",` +
			`"path":"submissions/s/c.out","message":"no input has this name: X.out answers X.in, and X.txt.out answers X.txt"}],` +
			`"shards":[{"hash":"` + oldHash0 + `","columns":[0]},{"hash":"` + oldHash1 + `","columns":[1]}]}`,
	}
	oldResult0 = []string{
		oldFolder + "results/0", `{"columns":[{"column":0,` +
			`"input":{"path":"a.in","file":"inputs/a.in","version":"6cc3f74a6080e34b722088a1d932de2d","cases":1},` +
			`"cells":[{"row":0,"input":"","verdict":"AC","file":"submissions/s/a.out","version":"a115e91c2e84c3078fa06914eff28d07"}]}]}`,
	}
	oldResult1 = []string{
		oldFolder + "results/1", `{"columns":[{"column":1,` +
			`"input":{"path":"b.in","file":"inputs/b.in","version":"b7fa7a727e158f421accdbdea2c92a8e","cases":1,` +
			`"wrong":[{"case":1,"line":1,"t":3,"maze":["SD"],"answer":"NO","reason":"too-few-cells",` +
			`"why":"too few cells: the dog runs out of squares of one chessboard colour"}]},` +
			`"cells":[{"row":0,"input":"","verdict":"WA","file":"submissions/s/b.out","version":"a115e91c2e84c3078fa06914eff28d07",` +
			`"case":1,"expected":"NO","found":"YES"}]}]}`,
	}
	oldClosing = []string{oldFolder + "closing", `{` + oldHeader + `,"planned":true,"missing":null}`}
)

func TestARunThatAnOlderReleasePlannedIsClosedAsIncomplete(t *testing.T) {
	shard0 := Task{Kind: "shard", ShardTask: fanout.ShardTask{Run: oldRun, Shard: 0, Shards: 2, Hash: oldHash0}}
	shard1 := Task{Kind: "shard", ShardTask: fanout.ShardTask{Run: oldRun, Shard: 1, Shards: 2, Hash: oldHash1}}
	sweep := Task{Kind: "sweep"}
	for name, stage := range map[string]struct {
		files       []string
		queue       []Task
		hasTimedOut bool
	}{
		"its shards are queued":  {files: oldPlan, queue: []Task{shard0, shard1}},
		"its start comes again":  {files: oldPlan, queue: []Task{{Kind: "grade", Time: night}}},
		"one shard is done":      {files: slices.Concat(oldPlan, oldResult0), queue: []Task{shard1}},
		"one shard is lost":      {files: slices.Concat(oldPlan, oldResult0), hasTimedOut: true},
		"every shard is done":    {files: slices.Concat(oldPlan, oldResult0, oldResult1), queue: []Task{sweep}},
		"its closing is written": {files: slices.Concat(oldPlan, oldResult0, oldResult1, oldClosing), queue: []Task{sweep}},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				c := newCloud(t, 0, 0)
				storetest.WriteAll(t, c.Store, "inputs/a.in", storetest.Yes, "inputs/b.in", storetest.No)
				storetest.WriteAll(t, c.Store, "submissions/s/a.out", "YES\n", "submissions/s/b.out", "YES\n", "submissions/s/c.out", "NO\n")
				storetest.WriteAll(t, c.Store, stage.files...)
				c.queue = stage.queue
				if stage.hasTimedOut {
					c.sweepAt(runTimeout)
				}
				c.run(10_000) // a task that always fails would come again for ever

				r, _ := c.report()
				if r.Complete {
					t.Error("the report is complete")
				}
				if len(r.Students) > 0 {
					t.Errorf("it gives grades: %v", r.Students)
				}
				if len(r.Attention) != 1 {
					t.Fatalf("the notes are %v, want one", r.Attention)
				}
				note := r.Attention[0]
				if note.Kind != gradebook.Incomplete {
					t.Errorf("the note's kind is %q", note.Kind)
				}
				if !strings.Contains(note.Message, "another release") {
					t.Errorf("the note says %q", note.Message)
				}
				if !c.alarmed() {
					t.Error("no alarm was raised")
				}
				storetest.Expect(t, c.Store, "reports/latest.json", storetest.None)
			})
		})
	}
}

func TestAReportThatAnOlderReleaseFinishedIsKept(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const key = "reports/" + oldRun + "/report.json"
		const finished = `{` + oldHeader + `,"complete":true}`
		c := newCloud(t, 0, 0)
		storetest.WriteAll(t, c.Store, slices.Concat(oldPlan, oldResult0, oldResult1, oldClosing, []string{key, finished})...)
		c.queue = []Task{{Kind: "sweep"}}
		c.run(10_000)
		storetest.Expect(t, c.Store, key, finished)
		storetest.Expect(t, c.Store, "runs/open/"+oldRun, storetest.None)
	})
}
