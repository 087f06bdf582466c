package e2e_test

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/sqs"

	"example.com/tempter/infra/cfn"
	"example.com/tempter/infra/local"
	"example.com/tempter/internal/files/s3store"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/report"
	"example.com/tempter/test/archivetest"
	"example.com/tempter/test/gradetest"
	"example.com/tempter/test/storetest"
)

func start(t *testing.T, o local.Options) (*local.Stack, *local.Log) {
	t.Helper()
	logs := new(local.Log)
	o.Root = "../.."
	o.Logs = logs
	o.Name = cmp.Or(o.Name, strings.ToLower(rand.Text()))
	s, err := local.Start(t.Context(), o)
	storetest.Check(t, err)
	t.Cleanup(func() {
		s.Close()
		if t.Failed() {
			t.Log(logs)
		}
	})
	return s, logs
}

// settle uploads pairs of a name and its content, and waits for their results.
func settle(t *testing.T, s *local.Stack, pairs ...string) {
	t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		storetest.Write(t, s.Bucket, "inputs/"+pair[0], pair[1])
	}
	storetest.Check(t, s.Drain(t.Context(), "SolveQueue"))
}

// expect checks that outputs/ holds just these pairs of a name and a part of its content.
func expect(t *testing.T, s *local.Stack, deadLetters int, pairs ...string) {
	t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		storetest.ExpectPart(t, s.Bucket, "outputs/"+pair[0], pair[1])
	}
	if keys := storetest.Keys(t, s.Bucket, "outputs/"); len(keys) != len(pairs)/2 {
		t.Errorf("the outputs are %q, want %d", keys, len(pairs)/2)
	}
	dead, err := s.Depth(t.Context(), "SolveDeadLetterQueue")
	storetest.Check(t, err)
	if dead != deadLetters {
		t.Errorf("%d dead letters, want %d", dead, deadLetters)
	}
}

func TestKumoMeetsTheContract(t *testing.T) {
	s, _ := start(t, local.Options{Idle: true})
	storetest.Contract(t, s.Bucket)
}

func TestFixtures(t *testing.T) {
	s, _ := start(t, local.Options{Name: "tempter", Idle: true})
	checkFixtures(t, s, func(ctx context.Context, payload []byte) ([]byte, error) {
		return s.Functions[local.FunctionFor(payload)].Invoke(ctx, payload)
	})
}

func TestTheWholePath(t *testing.T) {
	s, _ := start(t, local.Options{})
	settle(t, s, "a b+%41/迷.in", storetest.Yes, "z.in.gz", archivetest.Gzip(storetest.No), "notes.txt", storetest.Unended, "x.in", storetest.Bad,
		"pack.zip", archivetest.Zip("m.in", storetest.Yes), "x.ans", "NO\n", ".DS_Store", "?")
	others := []string{"a b+%41/迷.out", "YES\n", "z.out", "NO\n", "notes.txt.out", "YES\n", "notes.txt.err", "warning", "pack.zip", "m.out"}
	expect(t, s, 0, append(others, "x.err", "inputs/x.in:2:2: case 1: ")...)
	settle(t, s, "x.in", storetest.No)
	expect(t, s, 0, append(others, "x.out", "NO\n")...)
	settle(t, s, "x.in", "")
	expect(t, s, 0, append(others, "x.err", "empty")...)
}

func TestWhatCanHaveNoResultFailsAlone(t *testing.T) {
	s, logs := start(t, local.Options{})
	settle(t, s, "a.in", storetest.Yes)
	junk := &sqs.SendMessageInput{QueueUrl: aws.String(cfn.QueueURL(s.Name + "-SolveQueue")), MessageBody: aws.String("junk")}
	_, err := s.SQS.SendMessage(t.Context(), junk)
	storetest.Check(t, err)
	settle(t, s, "a.IN", storetest.No, strings.Repeat("k", 1015), storetest.Yes, "b.in", storetest.No)
	expect(t, s, 3, "a.out", "YES\n", "b.out", "NO\n")
	for _, cause := range []string{"not an S3 notification", "belongs to", "would pass 1024 bytes"} {
		if !strings.Contains(logs.String(), cause) {
			t.Errorf("the log does not say %q", cause)
		}
	}
}

func TestThePolicyIsEnforcedLocally(t *testing.T) {
	s, _ := start(t, local.Options{Idle: true})
	cfg := local.Config(s.URL)
	cfg.Credentials = credentials.NewStaticCredentialsProvider("SolveFunction", "test", "")
	asFunction := s3store.New(s3store.NewClient(cfg), s.Name)
	for key, allowed := range map[string]bool{"outputs/a": true, "inputs/a": false} {
		_, err := asFunction.Put(t.Context(), key, store.PutInput{Body: strings.NewReader("")})
		if (err == nil) != allowed {
			t.Errorf("%s: got %v", key, err)
		}
	}
}

func TestTheScheduleAndTheCommandLineAgree(t *testing.T) {
	s, _ := start(t, local.Options{})
	files := gradetest.Plant(t, s.Bucket)
	first, err := s.Grade(t.Context(), time.Now().Add(-time.Hour))
	storetest.Check(t, err)
	storetest.Expect(t, s.Bucket, report.Key(first, report.CSV), gradetest.Gradebook)

	folder := t.TempDir()
	gradetest.Plant(t, store.NewDir(folder))
	for place, course := range map[string]store.Store{folder: store.NewDir(folder), "s3://" + s.Name: s.Bucket} {
		tempter(t, s, "grade", place).wantCode(0)
		latest, _, err := store.ReadJSON[struct{ Run string }](t.Context(), course, "reports/latest.json")
		storetest.Check(t, err)
		if latest.Run == first {
			t.Errorf("%s: latest.json still names the scheduled run", place)
		}
		storetest.Expect(t, course, report.Key(latest.Run, report.CSV), gradetest.Gradebook)
	}

	storetest.Write(t, s.Bucket, "submissions/short/w1/b.out", files["inputs/w1/b.ans"])
	last, err := s.Grade(t.Context(), time.Now().Add(time.Hour))
	storetest.Check(t, err)
	r, _, err := store.ReadJSON[report.Report](t.Context(), s.Bucket, report.Key(last, report.JSON))
	storetest.Check(t, err)
	want := []gradebook.Change{{Student: "short", Input: "w1/b.in", Before: gradebook.WA, After: gradebook.AC, Cause: gradebook.NewSubmission}}
	if !slices.Equal(r.Changes, want) {
		t.Errorf("after mending one file the changes are %v, want %v", r.Changes, want)
	}
}
