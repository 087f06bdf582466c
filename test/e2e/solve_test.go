package e2e_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sqs"

	"example.com/tempter/infra/cfn"
	"example.com/tempter/infra/local"
	"example.com/tempter/internal/grading/report"
	"example.com/tempter/test/archivetest"
	"example.com/tempter/test/blackbox"
	"example.com/tempter/test/storetest"
)

// uploadAndWait uploads pairs of a name and its content, and waits for their results.
func uploadAndWait(t *testing.T, s *blackbox.Stack, pairs ...string) {
	t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		storetest.Write(t, s.Bucket, "inputs/"+pair[0], pair[1])
	}
	s.WaitForQueue("SolveQueue")
}

// wantOutputs checks the number of dead letters, and that outputs/ holds only these
// pairs of a name and a substring of its content.
func wantOutputs(t *testing.T, s *blackbox.Stack, deadLetters int, pairs ...string) {
	t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		storetest.ExpectPart(t, s.Bucket, "outputs/"+pair[0], pair[1])
	}
	keys := storetest.Keys(t, s.Bucket, "outputs/")
	if len(keys) != len(pairs)/2 {
		t.Errorf("the outputs are %q, want %d", keys, len(pairs)/2)
	}
	dead, err := s.QueueDepth(t.Context(), "SolveDeadLetterQueue")
	storetest.Check(t, err)
	if dead != deadLetters {
		t.Errorf("%d dead letters, want %d", dead, deadLetters)
	}
}

func TestUploadsGetTheirResults(t *testing.T) {
	t.Parallel()
	s := blackbox.StartStack(t, local.Options{})
	uploadAndWait(t, s, "a b+%41/迷.in", storetest.Yes, "z.in.gz", archivetest.Gzip(storetest.No), "notes.txt", storetest.NoTerminator, "x.in", storetest.Bad,
		"pack.zip", archivetest.Zip("m.in", storetest.Yes), "x.ans", "NO\n", ".DS_Store", "?")
	others := []string{"a b+%41/迷.out", "YES\n", "z.out", "NO\n", "notes.txt.out", "YES\n", "notes.txt.err", "warning", "pack.zip", "m.out"}
	wantOutputs(t, s, 0, append(others, "x.err", "inputs/x.in:2:2: case 1: ")...)
	uploadAndWait(t, s, "x.in", storetest.No)
	wantOutputs(t, s, 0, append(others, "x.out", "NO\n")...)
	uploadAndWait(t, s, "x.in", "")
	wantOutputs(t, s, 0, append(others, "x.err", "empty")...)
}

func TestOnlyUnprocessableMessagesBecomeDeadLetters(t *testing.T) {
	t.Parallel()
	s := blackbox.StartStack(t, local.Options{})
	uploadAndWait(t, s, "a.in", storetest.Yes)
	junk := &sqs.SendMessageInput{QueueUrl: aws.String(cfn.QueueURL(s.Name + "-SolveQueue")), MessageBody: aws.String("junk")}
	_, err := s.SQS.SendMessage(t.Context(), junk)
	storetest.Check(t, err)
	uploadAndWait(t, s, "a.IN", storetest.No, strings.Repeat("k", 1015), storetest.Yes, "b.in", storetest.No)
	wantOutputs(t, s, 1, "a.out", "YES\n", "b.out", "NO\n")
	for _, cause := range []string{"not an S3 notification", "belongs to", "1024 bytes"} {
		if !strings.Contains(s.Log(), cause) {
			t.Errorf("the log does not say %q", cause)
		}
	}
}

// Under a base prefix the functions get a 403 for every missing key, as they may on S3.
func TestSolvingAndGradingUnderABasePrefix(t *testing.T) {
	t.Parallel()
	const base = "c/algo/"
	s := blackbox.StartStack(t, local.Options{BasePrefix: base})
	storetest.Write(t, s.Bucket, "inputs/outside.in", storetest.Yes)
	storetest.Write(t, s.Bucket, base+"inputs/a.in", storetest.Yes)
	storetest.Write(t, s.Bucket, base+"submissions/student1/a.out", "YES\n")
	s.WaitForQueue("SolveQueue")
	storetest.Expect(t, s.Bucket, base+"outputs/a.out", "YES\n")
	wantOutputs(t, s, 0)

	run, err := s.RunSchedule(t.Context(), time.Now())
	storetest.Check(t, err)
	storetest.ExpectPart(t, s.Bucket, base+report.Key(run, report.CSV), "student1,1,1,AC")
	messages := s.Published()
	if len(messages) != 1 {
		t.Fatalf("the messages are %q, want one", messages)
	}
	if !strings.Contains(messages[0].Text, base+report.Key(run, report.HTML)) {
		t.Errorf("the message does not say where the report is: %s", messages[0])
	}
}
