package infra_test

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"crypto/rand"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/sqs"

	"example.com/tempter/infra/cfn"
	"example.com/tempter/infra/local"
	"example.com/tempter/internal/grade/gradetest"
	"example.com/tempter/internal/report"
	"example.com/tempter/internal/store"
	"example.com/tempter/internal/store/s3store"
	"example.com/tempter/internal/store/storetest"
)

func start(t *testing.T, o local.Options) (*local.Stack, *local.Log) {
	t.Helper()
	logs := new(local.Log)
	o.Root, o.Logs, o.Name = "..", logs, cmp.Or(o.Name, strings.ToLower(rand.Text()))
	s, err := local.Start(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if s.Close(); t.Failed() {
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
	if err := s.Drain(t.Context(), "SolveQueue"); err != nil {
		t.Fatal(err)
	}
}

// expect checks that outputs/ holds just these pairs of a name and a part of its content.
func expect(t *testing.T, s *local.Stack, deadLetters int, pairs ...string) {
	t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		if got := storetest.Read(t, s.Bucket, "outputs/"+pair[0]); !strings.Contains(got, pair[1]) {
			t.Errorf("%s holds %q", pair[0], got)
		}
	}
	keys, _ := store.Keys(t.Context(), s.Bucket, "outputs/")
	if dead, err := s.Depth(t.Context(), "SolveDeadLetterQueue"); len(keys) != len(pairs)/2 || dead != deadLetters || err != nil {
		t.Errorf("outputs %q, %d dead letters, and %v", keys, dead, err)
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
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	_, _ = w.Write([]byte(storetest.No))
	_ = w.Close()
	settle(t, s, "a b+%41/迷.in", storetest.Yes, "z.in.gz", zipped.String(), "notes.txt", storetest.Unended, "x.in", storetest.Bad,
		"pack.zip", storetest.Zip("m.in", storetest.Yes), "x.ans", "NO\n", ".DS_Store", "?")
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
	if _, err := s.SQS.SendMessage(t.Context(), &sqs.SendMessageInput{QueueUrl: aws.String(cfn.QueueURL(s.Name + "-SolveQueue")), MessageBody: aws.String("junk")}); err != nil {
		t.Fatal(err)
	}
	settle(t, s, "a.IN", storetest.No, strings.Repeat("k", 1015), storetest.Yes, "b.in", storetest.No)
	expect(t, s, 3, "a.out", "YES\n", "b.out", "NO\n")
	for _, cause := range []string{"not an S3 notification", "belongs to", "would pass 1024 bytes"} {
		if !strings.Contains(logs.String(), cause) {
			t.Errorf("the log does not say %q", cause)
		}
	}
}

func TestAFaultOrAKillAtEachRequest(t *testing.T) {
	var fault func(http.ResponseWriter)
	var countdown atomic.Int64
	var mu sync.Mutex
	s, _ := start(t, local.Options{Intercept: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if countdown.Add(-1) != 0 {
				next.ServeHTTP(w, r)
				return
			}
			mu.Lock()
			defer mu.Unlock()
			fault(w)
		})
	}})
	refuse := func(status int, code string) func(http.ResponseWriter) {
		return func(w http.ResponseWriter) {
			http.Error(w, "<Error><Code>"+code+"</Code></Error>", status)
		}
	}
	kill := func(http.ResponseWriter) { s.Functions["SolveFunction"].Kill() }
	settle(t, s, "a.in", storetest.No)
	// Going from good to bad, or back, takes six requests: the fourth and fifth write.
	for i, c := range []struct {
		request int64
		fault   func(http.ResponseWriter)
	}{
		{1, kill}, {2, kill}, {3, kill}, {4, kill}, {4, kill}, {5, kill}, {5, kill}, {6, kill},
		{1, refuse(503, "SlowDown")}, {5, refuse(500, "InternalError")},
		{5, refuse(409, "ConditionalRequestConflict")}, {5, refuse(412, "PreconditionFailed")},
	} {
		mu.Lock()
		fault = c.fault
		mu.Unlock()
		countdown.Store(c.request)
		settle(t, s, "a.in", []string{storetest.Bad, storetest.Yes}[i%2])
		expect(t, s, 0, [][]string{{"a.err", "none of"}, {"a.out", "YES\n"}}[i%2]...)
		if countdown.Load() >= 0 {
			t.Errorf("fault %d was never met, or never got past", i)
		}
	}
}

func TestThePolicyIsEnforcedLocally(t *testing.T) {
	s, _ := start(t, local.Options{Idle: true})
	cfg := local.Config(s.URL)
	cfg.Credentials = credentials.NewStaticCredentialsProvider("SolveFunction", "test", "")
	asFunction := s3store.New(s3store.NewClient(cfg), s.Name)
	for key, allowed := range map[string]bool{"outputs/a": true, "inputs/a": false} {
		if _, err := asFunction.Put(t.Context(), key, store.Write{Body: strings.NewReader("")}); (err == nil) != allowed {
			t.Errorf("%s: got %v", key, err)
		}
	}
}

func TestTheScheduleAndTheCommandLineAgree(t *testing.T) {
	s, _ := start(t, local.Options{})
	files := gradetest.Plant(t, s.Bucket)
	first, err := s.Grade(t.Context(), time.Now().Add(-time.Hour))
	if got := storetest.Read(t, s.Bucket, report.Key(first, report.CSV)); err != nil || got != gradetest.Gradebook {
		t.Errorf("the schedule gave %v and\n%s", err, got)
	}

	folder := t.TempDir()
	gradetest.Plant(t, store.NewDir(folder))
	for place, course := range map[string]store.Store{folder: store.NewDir(folder), "s3://" + s.Name: s.Bucket} {
		_, stderr, code := tempter(t, s, "grade", place)
		latest, _, err := store.ReadJSON[struct{ Run string }](t.Context(), course, "reports/latest.json")
		if got := storetest.Read(t, course, report.Key(latest.Run, report.CSV)); err != nil || code != 0 || latest.Run == first || got != gradetest.Gradebook {
			t.Errorf("%s gave %s, %v and\n%s", place, stderr, err, got)
		}
	}

	storetest.Write(t, s.Bucket, "submissions/short/w1/b.out", files["inputs/w1/b.ans"])
	last, _ := s.Grade(t.Context(), time.Now().Add(time.Hour))
	r, _, err := store.ReadJSON[report.Report](t.Context(), s.Bucket, report.Key(last, report.JSON))
	if err != nil || !slices.Equal(r.Changes, []report.Change{{Student: "short", Input: "w1/b.in", Before: report.WA, After: report.AC}}) {
		t.Errorf("after mending one file: %v, %v", r.Changes, err)
	}
}
