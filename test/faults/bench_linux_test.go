package faults_test

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-lambda-go/events"

	"example.com/tempter/infra/local"
	"example.com/tempter/test/archivetest"
	"example.com/tempter/test/blackbox"
)

// peakMB returns the most memory that a process has held, or 0 once it has ended.
// The figure that wait gives will not do: it includes the parent's memory.
func peakMB(pid int) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kilobytes float64
	_, _ = fmt.Sscan(rest, &kilobytes)
	return kilobytes / 1024
}

func reportCost(b *testing.B, took time.Duration, peak float64) {
	b.Helper()
	b.ReportMetric(0, "ns/op") // which would count the making of the files
	b.ReportMetric(took.Seconds(), "s")
	b.ReportMetric(peak, "peak-MB")
}

// measure runs a command that must succeed, and reports its cost.
func measure(b *testing.B, dir string, args ...string) {
	b.Helper()
	cmd := blackbox.NewCommand(b, dir, args...)
	start := time.Now()
	blackbox.Must(b, cmd.Start())
	peak := 0.0
	for now := peakMB(cmd.Process.Pid); now > 0; now = peakMB(cmd.Process.Pid) {
		peak = now
		time.Sleep(2 * time.Millisecond)
	}
	reportCost(b, time.Since(start), peak)
	b.Logf("%v, %.0f MB", time.Since(start), peak) // a failed benchmark prints no metrics
	cmd.Finish().WantCode(b, 0)
}

func measureGrade(b *testing.B, dir string, flags ...string) blackbox.Report {
	b.Helper()
	measure(b, dir, append([]string{"grade"}, flags...)...)
	return blackbox.NewReport(b, nil, blackbox.Read(b, dir))
}

func BenchmarkZipsOfDotfiles(b *testing.B) {
	for b.Loop() {
		r := measureGrade(b, littered(b, 60, 199_000))
		r.WantVerdict(b, "student1", "week1/a.in", "AC")
		wantNoteOn(b, r, "student2")
	}
}

func BenchmarkACrowdedClassZip(b *testing.B) {
	for b.Loop() {
		r := measureGrade(b, crowded(b), "--submissions", "class.zip")
		r.WantVerdict(b, "student3", "a.in", "AC")
	}
}

func BenchmarkRivalsOfJunk(b *testing.B) {
	const inputs = 10
	files := numbered("inputs/p%d.in", inputs, blackbox.Yes)
	maps.Copy(files, numbered("submissions/student1/p%d.out", inputs, "YES\n"))
	// Zipped twice, the junk shrinks to almost nothing.
	oneTry := numbered("p%d.out", inputs, strings.Repeat("x ", 8<<20)).DeflatedZip()
	files["submissions/student2.zip"] = numbered("try%d.zip", 8, oneTry).DeflatedZip()
	for b.Loop() {
		r := measureGrade(b, blackbox.Folder(b, files))
		for input := range numbered("p%d.in", inputs, "") {
			r.WantVerdict(b, "student1", input, "AC")
			r.WantVerdict(b, "student2", input, "WA")
		}
	}
}

func BenchmarkALadderOfLinks(b *testing.B) {
	for b.Loop() {
		r := measureGrade(b, ladder(b, 30))
		r.WantVerdict(b, "student1", "week1/a.in", "AC")
	}
}

func BenchmarkSolvingAHundredZips(b *testing.B) {
	const zips = 100
	padding := make([]byte, 3<<20)
	rand.Read(padding)
	content := blackbox.Files{"a.in": blackbox.Yes, "padding.ans": string(padding)}.Zip()
	for b.Loop() {
		dir := blackbox.Folder(b, numbered("%d.zip", zips, content))
		out := filepath.Join(b.TempDir(), "out")
		measure(b, dir, "solve", "-o", out, ".")
		results := blackbox.Read(b, out)
		for name, answer := range numbered("%d/a.out", zips, "YES\n") {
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
	members := numbered("part%d.zip", 2, numbered(strings.Repeat("n", 100)+"%d.ans", 99_000, "").Zip())
	members["a.in"] = blackbox.Yes
	uploads := numbered("inputs/%d.zip", zips, members.DeflatedZip())
	for b.Loop() {
		cloud := idleCloud(b, uploads)
		cloud.Invoke("SolveFunction", string(local.PutEvent(cloud.Name, "inputs/gone.in"))) // builds and starts it
		start := time.Now()
		response := cloud.Invoke("SolveFunction", uploadBatch(b, cloud.Name, uploads.Names()))
		reportCost(b, time.Since(start), peakMB(cloud.Functions["SolveFunction"].PIDs()[0]))

		failures := blackbox.Decode[events.SQSEventResponse](b, response).BatchItemFailures
		if len(failures) > 0 {
			b.Fatalf("these messages failed: %v", failures)
		}
		results := cloud.Read("outputs/")
		for key := range numbered("outputs/%d.zip", zips, "") {
			wantFile(b, archivetest.Unzip(b, results[key]), "a.out", "YES\n")
		}
	}
}
