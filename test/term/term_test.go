package term_test

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"example.com/tempter/solver/judge"
	"example.com/tempter/test/archivetest"
	"example.com/tempter/test/blackbox"
)

// inputName has a "_", which Moodle's folders are split at.
const inputName = "part_a"

// A term is a class, its platform and its course.
type term struct {
	*testing.T
	platform platform
	place    place
	class    []*student
}

func TestAFourWeekTerm(t *testing.T) {
	t.Parallel()
	for platformName, p := range map[string]platform{"Moodle": moodle{}, "Canvas": canvas{}} {
		for placeName, newPlace := range map[string]func(*testing.T) place{"in a folder": newFolder, "by the schedule": newBucket} {
			t.Run(platformName+" "+placeName, func(t *testing.T) {
				t.Parallel()
				play(&term{T: t, platform: p, place: newPlace(t)})
			})
		}
	}
}

func play(t *term) {
	t.enrol("steady", "Steady")
	t.enrol("same1", "Same")
	namesake := t.enrol("same2", "Same")
	leaver := t.enrol("leaver", "Leaver")
	skipper := t.enrol("skipper", "Skipper")
	late := t.enrol("late", "Late")
	appellant := t.enrol("appellant", "Appellant")

	// All four weeks are assigned with the first week's export.
	t.place.write(t.platform.export(t.class, 1))
	for week := 1; week <= weeks; week++ {
		t.assign(week, len(t.class))
	}
	assignedAhead := t.personalInputs()

	t.handOut(1)
	t.spoil(namesake, 1)
	t.spoil(appellant, 1)
	t.download(1)
	t.gradeAndUpload(marksByFile{"week1/import.csv": t.fullMarksExcept(namesake, appellant)}, "")

	// Week 2. A student joins, who has no input for week 1. Someone's work has not come.
	joiner := t.enrol("joiner", "Joiner")
	t.download(1)
	t.place.write(t.platform.export(t.class, 2))
	for week := 2; week <= weeks; week++ {
		t.assign(week, 1)
	}
	t.handOut(2)
	lateWork := late.work[2]
	delete(late.work, 2)
	t.download(2)
	onTime := t.fullMarksExcept()
	delete(onTime, late.login)
	t.gradeAndUpload(marksByFile{"week2/import.csv": onTime, "week2/missing.csv": {late.login: "0"}}, joiner.surname)

	// Week 3. The joiner makes up week 1, and an appeal is granted on the platform.
	t.assign(1, 1)
	t.answerHandout(1, joiner)
	appellant.marks[1] = "7.50"
	t.download(1)
	// The late work comes.
	late.work[2] = lateWork
	t.download(2)
	// A student skips the week.
	t.handOut(3)
	delete(skipper.work, 3)
	t.download(3)
	onTime = t.fullMarksExcept()
	delete(onTime, skipper.login)
	t.gradeAndUpload(marksByFile{
		"week1/import.csv": {joiner.login: "10"}, "week2/regrade.csv": {late.login: "10"}, "week3/import.csv": onTime, "week3/missing.csv": {skipper.login: "0"},
	}, "")

	// Week 4. A student leaves, whose work stays in the old downloads until course.yaml says so.
	leaver.enrolled = false
	for week := 1; week < weeks; week++ {
		t.place.write(t.platform.export(t.class, week))
	}
	t.handOut(4)
	t.download(4)
	t.gradeAndUpload(marksByFile{"week4/import.csv": t.fullMarksExcept()}, leaver.surname)
	t.place.write(blackbox.Files{"course.yaml": "ignore: [Student Leaver]"})
	for week := 1; week <= weeks; week++ {
		t.place.write(t.platform.export(t.class, week))
	}
	t.gradeAndUpload(nil, "")

	now := t.personalInputs()
	for key, input := range assignedAhead {
		if now[key] != input {
			t.Errorf("%s has changed since it was assigned", key)
		}
	}
	if len(now) != weeks*len(t.class) {
		t.Errorf("the personal inputs are %q, want one for each student and week", now.Names())
	}
}

func (t *term) enrol(login, surname string) *student {
	s := &student{login: login, surname: surname, number: len(t.class), enrolled: true, marks: map[int]string{}, work: map[int]blackbox.Files{}}
	t.class = append(t.class, s)
	return s
}

func (t *term) assign(week, wantWritten int) {
	t.Helper()
	result := t.place.assign(fmt.Sprintf("week%d/%s", week, inputName))
	result.WantCode(t, 0)
	if !strings.HasPrefix(result.Stdout, fmt.Sprintf("Files written: %d.", wantWritten)) || result.Stderr != "" {
		t.Fatalf("week %d: want %d files written, and got:\n%s%s", week, wantWritten, result.Stdout, result.Stderr)
	}
}

func (t *term) personalInputs() blackbox.Files {
	files := t.place.read()
	maps.DeleteFunc(files, func(key, _ string) bool { return !strings.HasPrefix(key, "inputs/") || path.Ext(key) != ".in" })
	return files
}

// handOut makes a week's handout again with that week's export, and has everyone answer it.
func (t *term) handOut(week int) {
	t.Helper()
	t.place.write(t.platform.export(t.class, week))
	t.assign(week, 0)
	t.answerHandout(week, enrolled(t.class)...)
}

// answerHandout has each student answer their file rightly, under the name that it came with.
func (t *term) answerHandout(week int, students ...*student) {
	t.Helper()
	handout := blackbox.Files(archivetest.Unzip(t, t.place.read()[fmt.Sprintf("handouts/week%d/%s.zip", week, inputName)]))
	if len(handout) != len(enrolled(t.class)) {
		t.Errorf("week %d's handout has %d files for %d students", week, len(handout), len(enrolled(t.class)))
	}
	for _, s := range students {
		for name, input := range handout {
			folder, _, _ := strings.Cut(name, "/")
			if strings.Split(folder, "_")[1] == t.platform.id(s, week) {
				s.work[week] = blackbox.Files{strings.TrimSuffix(path.Base(name), ".in") + ".out": t.solve(input)}
			}
		}
		if s.work[week][inputName+".out"] == "" {
			t.Fatalf("%s got no %s.in in week %d; the handout has %q", s.login, inputName, week, handout.Names())
		}
	}
}

func (t *term) solve(input string) string {
	t.Helper()
	var answers strings.Builder
	w := judge.NewWriter(&answers)
	blackbox.Must(t, judge.Solve(t.Context(), judge.NewReader(strings.NewReader(input), "handout"), w.Write))
	return answers.String()
}

// spoil makes one of a student's answers wrong.
func (t *term) spoil(s *student, week int) {
	s.work[week][inputName+".out"] = strings.Replace(s.work[week][inputName+".out"], "YES", "NO", 1)
}

// download saves a week's submissions and its export in the course.
func (t *term) download(week int) {
	files := blackbox.Files{}
	for _, s := range enrolled(t.class) {
		for name, content := range s.work[week] {
			files[t.platform.uploadName(s, week, name)] = content
		}
	}
	t.place.write(blackbox.Files{fmt.Sprintf("submissions/week%d.zip", week): files.Zip()})
	t.place.write(t.platform.export(t.class, week))
}

// marksByFile has the marks in each of a run's files, by login.
type marksByFile map[string]map[string]string

func (t *term) fullMarksExcept(zeros ...*student) map[string]string {
	marks := map[string]string{}
	for _, s := range enrolled(t.class) {
		marks[s.login] = fmt.Sprint(points)
	}
	for _, s := range zeros {
		marks[s.login] = "0"
	}
	return marks
}

// gradeAndUpload makes a run, checks every week's files of marks, and uploads them. If
// a surname is given, that student alone needs attention. Otherwise nobody does.
func (t *term) gradeAndUpload(want marksByFile, surname string) {
	t.Helper()
	t.place.grade()
	course := t.place.read()
	run := "reports/" + blackbox.LatestRun(t, course) + "/"
	report := blackbox.DecodeJSON[blackbox.Report](t, course[run+"report.json"])
	if onRoster := len(enrolled(t.class)); len(report.Students) < onRoster || len(report.Students) > len(t.class) {
		t.Errorf("%d students have %d rows", onRoster, len(report.Students))
	}
	isOfOthers := func(note blackbox.Note) bool {
		return !strings.Contains(strings.ToLower(note.Student), strings.ToLower(surname))
	}
	if (surname == "") != (len(report.Attention) == 0) || slices.ContainsFunc(report.Attention, isOfOthers) {
		t.Errorf("the notes are %+v, want only those about %q", report.Attention, surname)
	}
	for week := 1; week <= weeks; week++ {
		for _, file := range []string{"import.csv", "regrade.csv", "check.csv", "missing.csv"} {
			name := fmt.Sprintf("week%d/%s", week, file)
			marks := readMarks(t.T, t.platform, t.class, week, course[run+name])
			if !maps.Equal(marks, want[name]) {
				t.Errorf("%s has %v, want %v", name, marks, want[name])
			}
			for _, s := range t.class {
				if marks[s.login] != "" {
					s.marks[week] = marks[s.login] + ".00"
					t.checkFeedback(s, week, archivetest.Unzip(t, course[run+path.Dir(name)+"/feedback.zip"]))
				}
			}
		}
	}
}

func (t *term) checkFeedback(s *student, week int, pages blackbox.Files) {
	t.Helper()
	name := t.platform.feedbackName(s, week)
	if name != "" && !slices.Contains(pages.Names(), name) {
		t.Errorf("week %d's feedback has %q, and not %q", week, pages.Names(), name)
	}
}
