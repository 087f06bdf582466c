//go:build browser

package browser

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"
	"time"

	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/grading/grade"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/report"
	"example.com/tempter/test/storetest"
)

const (
	classSize = 240
	fileCount = 36

	// Every input has these cases. The first has four walls.
	threeCases     = "4 4 5\nS.X.\n..X.\n..XD\n..X.\n3 4 5\nS.X.\n..X.\n...D\n2 2 2\nS.\n.D\n0 0 0\n"
	correctAnswers = "NO\nYES\nYES\n"

	hardestInput  = "week1/p7.in"
	disputedInput = "week2/p3.in"
	longPath      = "autumn/%s-section/exercises-on-searching/backtracking-with-pruning.in"
	accentedName  = "Élève 3"
	quotedName    = "L'étudiant 4"
)

func studentName(n int) string {
	switch n {
	case 3:
		return accentedName
	case 4:
		return quotedName
	}
	return fmt.Sprint("Student ", n)
}

func inputPaths() []string {
	paths := []string{fmt.Sprintf(longPath, "evening"), fmt.Sprintf(longPath, "morning")}
	for i := range fileCount - len(paths) {
		paths = append(paths, fmt.Sprintf("week%d/p%d.in", i/12+1, i%12+1))
	}
	return paths
}

func answersKey(student, input string) string {
	return "submissions/" + student + "/" + input[:len(input)-len(".in")] + ".out"
}

// submissionOf returns what student n submits for an input, or "" for nothing. The
// first ten students are correct on every input but the hardest.
func submissionOf(n, column int, path string) string {
	switch {
	case path == hardestInput && n%80 == 0:
		return ""
	case path == hardestInput && n%4 == 3:
		return "YES\nNO\nYES\n"
	case path == hardestInput && n%2 == 0:
		return "NO\nNO\nYES\n"
	case path == hardestInput || n <= 10 || (n*31+column*column*17+n*column)%53 >= n%16:
		return correctAnswers
	case (n+column)%4 == 0:
		return ""
	}
	return "NO\nYES\nNO\n"
}

func gradeOnDay(t *testing.T, s store.Store, day int, options ...func(*grade.Options)) *report.Report {
	t.Helper()
	g := grade.Grader{Store: s, Workers: 2}
	o := grade.Options{Time: time.Date(2026, 1, day, 12, 0, 0, 0, time.UTC)}
	for _, option := range options {
		option(&o)
	}
	r, err := g.Run(t.Context(), o)
	storetest.Check(t, err)
	storetest.Check(t, r.Bundle().Save(t.Context(), s))
	return r
}

func withPartialCredit(h *grade.Options) { h.Partial = new(true) }

// gradeClass grades twice. In between, one input gets official answers that are
// wrong, and one student corrects a file.
func gradeClass(t *testing.T) *report.Report {
	t.Helper()
	s := new(storetest.Memory)
	for column, path := range inputPaths() {
		storetest.Write(t, s, "inputs/"+path, threeCases)
		for n := 1; n <= classSize; n++ {
			text := submissionOf(n, column, path)
			if text != "" {
				storetest.Write(t, s, answersKey(studentName(n), path), text)
			}
		}
	}
	storetest.Write(t, s, "submissions/Student 80/week1/seven.out", correctAnswers)
	gradeOnDay(t, s, 5)
	storetest.WriteAll(t, s, "inputs/week2/p3.ans", "YES\nYES\nYES\n", answersKey("Student 2", hardestInput), correctAnswers)
	return gradeOnDay(t, s, 6)
}

var classReportJSON []byte

// classReport returns a copy of the large class's second report, for a test to change.
func classReport(t *testing.T) *report.Report {
	t.Helper()
	if classReportJSON == nil {
		text, err := json.Marshal(gradeClass(t))
		storetest.Check(t, err)
		classReportJSON = text
	}
	r := new(report.Report)
	storetest.Check(t, json.Unmarshal(classReportJSON, r))
	return r
}

func hardestColumn(r *report.Report) int {
	return slices.IndexFunc(r.Inputs, func(input gradebook.Input) bool { return input.Path == hardestInput })
}

func rowOf(r *report.Report, name string) *gradebook.Student {
	return &r.Students[slices.IndexFunc(r.Students, func(s gradebook.Student) bool { return s.Name == name })]
}

// makePersonal gives each student a file of their own in the hardest column. That of Student 1 is JE.
func makePersonal(r *report.Report) {
	column := hardestColumn(r)
	shared := r.Inputs[column]
	r.Inputs[column] = gradebook.Input{Path: hardestInput, Personal: true}
	for _, student := range r.Students {
		g := &student.Grades[column]
		g.Own = &gradebook.Input{Path: hardestInput, FileVersion: gradebook.FileVersion{File: "inputs/students/" + student.Name + "/" + hardestInput}, Cases: shared.Cases}
		if g.Case != 0 {
			g.Own.Wrong = shared.Wrong[g.Case-1 : g.Case]
		}
	}
	affected := rowOf(r, "Student 1")
	affected.Score--
	affected.Uncounted = 1
	affected.Grades[column] = gradebook.Grade{Verdict: gradebook.JE, Own: &gradebook.Input{Problem: "line 2: the maze has no door"}}
}

// allCorrectReport returns a report in which everyone has got everything right.
func allCorrectReport(students, inputs int) *report.Report {
	r := &report.Report{Gradebook: gradebook.Gradebook{Complete: true, Totals: gradebook.Totals{Students: students, Inputs: inputs, MaxScore: inputs}}}
	for i := range inputs {
		r.Inputs = append(r.Inputs, gradebook.Input{Path: fmt.Sprintf("p%d.in", i+1)})
	}
	for i := range students {
		grades := slices.Repeat([]gradebook.Grade{{Verdict: gradebook.AC}}, inputs)
		r.Students = append(r.Students, gradebook.Student{Name: fmt.Sprint("Student ", i+1), Total: gradebook.Total{Score: inputs}, Grades: grades})
	}
	return r
}

func wrongAt(number int, expected, found string) gradebook.Grade {
	return gradebook.Grade{Verdict: gradebook.WA, Mismatch: answers.Mismatch{Case: number, Expected: expected, Found: found}}
}
