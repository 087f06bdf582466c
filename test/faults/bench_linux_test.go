package faults_test

import (
	"crypto/rand"
	"encoding/json"
	"maps"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-lambda-go/events"

	"example.com/tempter/infra/local"
	"example.com/tempter/test/archivetest"
	"example.com/tempter/test/blackbox"
	"example.com/tempter/test/proctest"
)

func reportCost(b *testing.B, took time.Duration, peak float64) {
	b.Helper()
	b.ReportMetric(0, "ns/op") // it would include creating the files
	b.ReportMetric(took.Seconds(), "s")
	b.ReportMetric(peak, "peak-MB")
}

// measure runs a command that must succeed, and reports its time and peak memory.
func measure(b *testing.B, dir string, args ...string) {
	b.Helper()
	cmd := blackbox.NewCommand(b, dir, args...)
	start := time.Now()
	blackbox.Must(b, cmd.Start())
	peak := proctest.PeakMBAtExit(cmd.Process.Pid)
	reportCost(b, time.Since(start), peak)
	b.Logf("%v, %.0f MB", time.Since(start), peak) // a failed benchmark prints no metrics
	cmd.Finish().WantCode(b, 0)
}

func measureGrade(b *testing.B, dir string, flags ...string) blackbox.Report {
	b.Helper()
	measure(b, dir, append([]string{"grade"}, flags...)...)
	return blackbox.AddedReport(b, nil, blackbox.ReadFiles(b, dir))
}

func BenchmarkZipsOfDotfiles(b *testing.B) {
	for b.Loop() {
		r := measureGrade(b, courseWithDotfileZips(b, 60, 199_000))
		r.WantVerdict(b, "student1", "week1/a.in", "AC")
		wantNoteAbout(b, r, "student2")
	}
}

func BenchmarkAClassZipAtTheMemberLimit(b *testing.B) {
	for b.Loop() {
		r := measureGrade(b, courseWithFullZip(b), "--submissions", "class.zip")
		r.WantVerdict(b, "student3", "a.in", "AC")
	}
}

func BenchmarkDuplicateJunkSubmissions(b *testing.B) {
	const inputs = 10
	files := numberedFiles("inputs/p%d.in", inputs, blackbox.Yes)
	maps.Copy(files, numberedFiles("submissions/student1/p%d.out", inputs, "YES\n"))
	// Zipped twice, the junk shrinks to almost nothing.
	oneTry := numberedFiles("p%d.out", inputs, strings.Repeat("x ", 8<<20)).DeflatedZip()
	files["submissions/student2.zip"] = numberedFiles("try%d.zip", 8, oneTry).DeflatedZip()
	for b.Loop() {
		r := measureGrade(b, blackbox.TempDir(b, files))
		for input := range numberedFiles("p%d.in", inputs, "") {
			r.WantVerdict(b, "student1", input, "AC")
			r.WantVerdict(b, "student2", input, "WA")
		}
	}
}

func BenchmarkASymlinkChain(b *testing.B) {
	for b.Loop() {
		r := measureGrade(b, courseWithSymlinkChain(b, 30))
		r.WantVerdict(b, "student1", "week1/a.in", "AC")
	}
}

func BenchmarkSolvingAHundredZips(b *testing.B) {
	const zips = 100
	padding := make([]byte, 3<<20)
	rand.Read(padding)
	content := blackbox.Files{"a.in": blackbox.Yes, "padding.ans": string(padding)}.Zip()
	for b.Loop() {
		dir := blackbox.TempDir(b, numberedFiles("%d.zip", zips, content))
		out := filepath.Join(b.TempDir(), "out")
		measure(b, dir, "solve", "-o", out, ".")
		results := blackbox.ReadFiles(b, out)
		for name, answer := range numberedFiles("%d/a.out", zips, "YES\n") {
			wantFile(b, results, name, answer)
		}
	}
}

// uploadBatch returns an SQS batch with a new message for each upload.
func uploadBatch(b *testing.B, bucket string, keys []string) string {
	b.Helper()
	var batch events.SQSEvent
	for _, key := range keys {
		batch.Records = append(batch.Records, events.SQSMessage{
			MessageId: key, EventSource: "aws:sqs", Body: string(local.PutEvent(bucket, key)),
			Attributes: map[string]string{"ApproximateReceiveCount": "1"},
		})
	}
	text, err := json.Marshal(batch)
	blackbox.Must(b, err)
	return string(text)
}

// Each zip is just within the limits on members and on zips within a zip. Only
// one member is an input, so the cost is that of holding the zips.
func BenchmarkTenZipsInOneBatch(b *testing.B) {
	const zips = 10
	members := numberedFiles("part%d.zip", 2, numberedFiles(strings.Repeat("n", 100)+"%d.ans", 99_000, "").Zip())
	members["a.in"] = blackbox.Yes
	uploads := numberedFiles("inputs/%d.zip", zips, members.DeflatedZip())
	for b.Loop() {
		stack := stackWithoutPolling(b, uploads)
		stack.Invoke("SolveFunction", string(local.PutEvent(stack.Name, "inputs/gone.in"))) // builds and starts it
		start := time.Now()
		response := stack.Invoke("SolveFunction", uploadBatch(b, stack.Name, uploads.Names()))
		took := time.Since(start)
		peak, err := proctest.PeakMB(stack.Functions["SolveFunction"].PIDs()[0])
		blackbox.Must(b, err)
		reportCost(b, took, peak)

		failures := blackbox.DecodeJSON[events.SQSEventResponse](b, response).BatchItemFailures
		if len(failures) > 0 {
			b.Fatalf("these messages failed: %v", failures)
		}
		results := stack.Read("outputs/")
		for key := range numberedFiles("outputs/%d.zip", zips, "") {
			wantFile(b, archivetest.Unzip(b, results[key]), "a.out", "YES\n")
		}
	}
}
