package grade

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/grading/grade"
	"example.com/tempter/internal/grading/report"
	"example.com/tempter/test/storetest"
)

var night = time.Date(2026, 1, 5, 2, 0, 0, 0, time.UTC)

// An account is a bucket with a small course, and what the function has logged and sent.
type account struct {
	t        *testing.T
	bucket   *storetest.Memory
	log      strings.Builder
	messages []string
}

// newAccount has a student whose mark goes into regrade.csv.
func newAccount(t *testing.T) *account {
	a := &account{t: t, bucket: new(storetest.Memory)}
	storetest.WriteAll(t, a.bucket, "roster.csv", "id,name,week1\ns,S,\nt,T,0\n", "inputs/week1/a.in", storetest.Yes,
		"submissions/s/week1/a.out", "YES", "submissions/t/week1/a.out", "YES")
	return a
}

// handler reaches the bucket, and the topic too, through s.
func (a *account) handler(s store.Store) *Handler {
	return &Handler{
		Grader: grade.Grader{Store: s},
		Locate: func(key string) string { return key },
		Log:    slog.New(slog.NewJSONHandler(&a.log, nil)),
		Announce: func(ctx context.Context, _, message string) error {
			_, err := s.List(ctx, "topic")
			if err == nil {
				a.messages = append(a.messages, message)
			}
			return err
		},
	}
}

func taskAt(at time.Time, more string) json.RawMessage {
	return fmt.Appendf(nil, `{"task": "grade", "time": %q%s}`, at.Format(time.RFC3339), more)
}

func (a *account) invoke(h *Handler, task json.RawMessage) report.Report {
	a.t.Helper()
	ctx, cancel := context.WithTimeout(a.t.Context(), 15*time.Minute)
	defer cancel()
	response, err := h.Handle(ctx, task)
	storetest.Check(a.t, err)
	r, _, err := store.ReadJSON[report.Report](ctx, a.bucket, report.Key(response.Run, report.JSON))
	storetest.Check(a.t, err)
	return r
}

func (a *account) wantIncomplete(r report.Report, cause string) {
	a.t.Helper()
	if r.Complete || !strings.Contains(r.Attention[0].Message, cause) {
		a.t.Errorf("complete is %v, and the notes are %v, want %q", r.Complete, r.Attention, cause)
	}
	if !strings.Contains(a.log.String(), `"incomplete":1`) || len(a.messages) != 1 {
		a.t.Errorf("the messages are %q, and the log is\n%s", a.messages, &a.log)
	}
	storetest.Expect(a.t, a.bucket, "reports/latest.json", storetest.None)
}

func TestAStrayEventStartsNoRun(t *testing.T) {
	for _, payload := range []string{`{"Records":[{"eventSource":"aws:s3"}]}`, `{"task":"sweep"}`, `{"time":"tonight"}`, `[]`} {
		a := newAccount(t)
		if _, err := a.handler(a.bucket).Handle(t.Context(), []byte(payload)); err == nil {
			t.Errorf("%s was accepted", payload)
		}
		if keys := storetest.Keys(t, a.bucket, "reports/"); len(keys) > 0 {
			t.Errorf("%s wrote %q", payload, keys)
		}
	}
}

func TestTheTaskTitlesTheScores(t *testing.T) {
	a := newAccount(t)
	storetest.Write(t, a.bucket, "roster.csv", "id,name\ns,S\nt,T\n")
	r := a.invoke(a.handler(a.bucket), taskAt(night, `, "assignment": "Mazes"`))
	storetest.Expect(t, a.bucket, report.Key(r.Run, "import.csv"), "id,name,Mazes\r\ns,S,1\r\nt,T,1\r\n")
}

func TestABadRosterGivesAnIncompleteReport(t *testing.T) {
	a := newAccount(t)
	storetest.Write(t, a.bucket, "roster.csv", "id,name\n1,One\n1,Two\n")
	a.wantIncomplete(a.invoke(a.handler(a.bucket), taskAt(night, "")), "roster.csv: line 3")
}

func TestARunThatIsTooLargeSaysToGradeByPrefix(t *testing.T) {
	a := newAccount(t)
	h := a.handler(a.bucket)
	h.MaxGrades = 1
	a.wantIncomplete(a.invoke(h, taskAt(night, "")), "grade by prefix")
}

func TestARunThatIsOutOfTimeSaysToGradeByPrefix(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := newAccount(t)
		stalling := storetest.Hooked{Store: a.bucket, Hook: func(ctx context.Context, _, key string, call func() error) error {
			if key == "submissions/t/week1/a.out" {
				<-ctx.Done()
			}
			if ctx.Err() != nil {
				return ctx.Err()
			}
			return call()
		}}
		a.wantIncomplete(a.invoke(a.handler(stalling), taskAt(night, "")), "grade by prefix")
	})
}

func TestAScheduledRunStoresAndSendsOnlyWhatIsNew(t *testing.T) {
	for _, prefix := range []string{"", "week1/"} {
		a := newAccount(t)
		for day, step := range []struct {
			files    []string
			isByHand bool
			isStored bool
			message  string // a part of it
		}{
			{isStored: true, message: "Students: 2."},
			{},
			{isByHand: true, isStored: true},
			{},
			{files: []string{"submissions/s/week1/a.out", "NO"}, isStored: true, message: "Grades changed since the previous run: 1."},
			{},
			{files: []string{"roster.csv", "id,name,week1\ns,S,\nt,T,1\n"}, isStored: true, message: "Upload week1/import.csv."},
			{files: []string{"submissions/week1/a.out", "YES"}, isStored: true, message: "submissions/week1"},
			{},
		} {
			storetest.WriteAll(t, a.bucket, step.files...)
			a.messages = nil
			at := night.AddDate(0, 0, day)
			r := a.invoke(a.handler(a.bucket), taskAt(at, fmt.Sprintf(`, "prefix": %q, "scheduled": %v`, prefix, !step.isByHand)))
			if isStored := r.Run == report.RunID(at, prefix); isStored != step.isStored {
				t.Errorf("prefix %q, day %d: the report is %s's", prefix, day, r.Run)
			}
			if got := strings.Join(a.messages, ""); !strings.Contains(got, step.message) || step.message == "" && got != "" {
				t.Errorf("prefix %q, day %d: the message is %q, want %q", prefix, day, got, step.message)
			}
		}
	}
}

func TestARunWhoseReportWasDeletedIsMadeAgain(t *testing.T) {
	a := newAccount(t)
	r := a.invoke(a.handler(a.bucket), taskAt(night, ""))
	storetest.Check(t, a.bucket.Delete(t.Context(), report.Key(r.Run, report.JSON), ""))
	if !a.invoke(a.handler(a.bucket), taskAt(night, "")).Complete {
		t.Error("the report is incomplete")
	}
}
