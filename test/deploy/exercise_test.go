//go:build deploy

package deploy_test

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go"

	"example.com/tempter/test/blackbox"
	"example.com/tempter/test/proctest"
)

// exercise uses every part of a stack of the current template. Its bucket must be versioned.
func (s *stack) exercise() {
	blackbox.Must(s.t, s.checkUpload())
	s.checkRestoredVersion()
	s.checkDeadLetter()
	s.checkScheduledRun()
	s.checkUploaderPolicy()
	s.checkStaffPolicy()
}

// checkUpload uploads an input and checks its answer. It returns an error, because some
// tests expect one.
func (s *stack) checkUpload() error {
	s.write("inputs/week 1/a+b.in", blackbox.Yes)
	return s.checkAnswer("week 1/a+b", "YES\n")
}

// checkRestoredVersion restores an old version of an input, for which S3 sends only a removal.
func (s *stack) checkRestoredVersion() {
	s.write("inputs/restored.in", blackbox.Yes)
	newer := s.write("inputs/restored.in", blackbox.No)
	blackbox.Must(s.t, s.checkAnswer("restored", "NO\n"))
	_, err := s.s3.DeleteObject(s.t.Context(), &s3.DeleteObjectInput{Bucket: &s.bucket, Key: aws.String(s.base + "inputs/restored.in"), VersionId: newer})
	blackbox.Must(s.t, err)
	blackbox.Must(s.t, s.checkAnswer("restored", "YES\n"))
}

// checkDeadLetter checks that an invalid message ends up in the dead-letter queue.
func (s *stack) checkDeadLetter() {
	s.send(s.outputs["SolveQueueUrl"], "poison")
	s.drain(s.outputs["SolveQueueUrl"])
	dead := s.receive(s.outputs["SolveDeadLetterQueueUrl"])
	if !slices.Equal(dead, []string{"poison"}) {
		s.t.Errorf("the dead letters are %q, want only the invalid message", dead)
	}
}

// runSchedule sets the schedule to fire once, now. It returns the run's message, and its folder.
func (s *stack) runSchedule() (message, folder string) {
	inbox := s.subscribe(s.outputs["ReportTopicArn"])
	s.parameters["GradeScheduleState"] = "ENABLED"
	s.parameters["GradeSchedule"] = time.Now().UTC().Format("at(2006-01-02T15:04:05)")
	s.update(readFile(s.t, currentTemplate))
	proctest.WaitFor(s.t, "the run to end", func() bool { return strings.Contains(s.logOf("GradeLogGroup"), `"msg":"task"`) })
	messages := s.receive(inbox)
	if len(messages) != 1 {
		s.t.Fatalf("the run sent %d messages, want 1:\n%s", len(messages), s.logOf("GradeLogGroup"))
	}
	var latest struct{ Run string }
	text, _ := s.read("reports/latest.json")
	blackbox.Must(s.t, json.Unmarshal([]byte(text), &latest))
	return messages[0], "reports/" + latest.Run + "/"
}

func (s *stack) checkScheduledRun() {
	s.write("submissions/student1/week 1/a+b.out", "YES\n")
	s.parameters["GradeAssignment"] = "Week 1"
	message, folder := s.runSchedule()
	grades, _ := s.read(folder + "grades.csv")
	if !strings.Contains(grades, "\nstudent1,1,") {
		s.t.Errorf("the grades are %q, want a point for student1", grades)
	}
	report, _ := s.read(folder + "report.json")
	if !strings.Contains(report, `"assignment":"Week 1"`) {
		s.t.Errorf("the report lacks the schedule's assignment: %.300s", report)
	}
	if !strings.Contains(message, s.outputs["Location"]+folder) {
		s.t.Errorf("the message does not say where the report is: %s", message)
	}
}

func (s *stack) checkUploaderPolicy() {
	uploader := s.createUser("uploader", s.outputs["UploaderPolicyArn"])
	dir := blackbox.TempDir(s.t, blackbox.Files{"mine.in": blackbox.No})
	submitted := s.runCLI(uploader, dir, "submit", "mine.in", "--bucket", s.outputs["Location"])
	submitted.WantCode(s.t, 0)
	if submitted.Stdout != "NO\n" {
		s.t.Errorf("submit printed %q, want NO", submitted.Stdout)
	}
	s.drain(s.outputs["SolveQueueUrl"])
	s.runCLI(uploader, dir, "status", s.outputs["Location"]).WantCode(s.t, 0)

	s.write("inputs/mine.ans", "NO\n")
	client := s.s3Client(uploader, s.httpsProxy.URL)
	for _, key := range []string{"inputs/mine.ans", "submissions/student1/week 1/a+b.out", "reports/latest.json", "outputs/students/student1/a.out"} {
		_, err := client.HeadObject(s.t.Context(), &s3.HeadObjectInput{Bucket: &s.bucket, Key: aws.String(s.base + key)})
		s.wantDenied(err, "an uploader reads "+key)
	}
}

func (s *stack) checkStaffPolicy() {
	staff := s.createUser("staff", s.outputs["StaffPolicyArn"])
	s.runCLI(staff, s.t.TempDir(), "grade", s.outputs["Location"]).WantCode(s.t, 0)
	_, err := s.s3Client(staff, s.httpsProxy.URL).PutObject(s.t.Context(), &s3.PutObjectInput{Bucket: &s.bucket, Key: aws.String("elsewhere/a")})
	s.wantDenied(err, "staff write outside Tempter's folders")
}

func (s *stack) wantDenied(err error, what string) {
	s.t.Helper()
	var apiError smithy.APIError
	// The reply to a HEAD has no body, and so no code but its status.
	if !errors.As(err, &apiError) || !slices.Contains([]string{"AccessDenied", "Forbidden"}, apiError.ErrorCode()) {
		s.t.Errorf("%s: got %v, want it denied", what, err)
	}
}
