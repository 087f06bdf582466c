package marks

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/grading/course"
	"example.com/tempter/internal/grading/grade"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/lms"
	"example.com/tempter/internal/grading/marks"
	"example.com/tempter/internal/grading/report"
	"example.com/tempter/test/archivetest"
	"example.com/tempter/test/storetest"
)

var classes = flag.Int("classes", 720, "how many classes to plant")

func TestNoImportFileHoldsAWrongMark(t *testing.T) {
	for i, platform := range platforms {
		t.Run(platform, func(t *testing.T) {
			t.Parallel()
			counts := map[marks.State]int{}
			for seed := i; seed < *classes; seed += len(platforms) {
				c := plant(rand.New(rand.NewPCG(uint64(seed), 0)), platform)
				c.damage(seed / len(platforms))
				r := gradeClass(t, c)
				r.checkMarks(counts)
				r.checkFeedback()
				r.checkFilesAreAccountedFor()
				if t.Failed() {
					t.Fatalf("seed %d, with %q, in %q:\n%s\n%s\n%s", seed, c.damages, c.place, c.roster(), c.describeFiles(), r.Summary(strings.Clone))
				}
			}
			t.Log("the marks:", counts)
			if counts[marks.Import] == 0 {
				t.Error("no mark was imported")
			}
		})
	}
}

func TestEarlierRunsChangeNoMarkAndNoNote(t *testing.T) {
	for seed := range *classes / 10 {
		c := plant(rand.New(rand.NewPCG(uint64(seed), 1)), platforms[seed%len(platforms)])
		earlier := gradeClass(t, c).grader.Store
		c.damage(seed)
		fresh := gradeClass(t, c)
		s := c.store(t)
		for _, key := range storetest.Keys(t, earlier, layout.Reports) {
			storetest.Write(t, s, key, storetest.Read(t, earlier, key))
		}
		later := gradeStore(t, c, s, time.Time{}.Add(time.Hour))
		if later.Previous == "" || !slices.Equal(later.Attention, fresh.Attention) {
			t.Errorf("seed %d: after %q, the notes are %v, and else %v", seed, later.Previous, later.Attention, fresh.Attention)
		}
		for _, state := range marks.InFiles {
			if later.read(state.File()) != fresh.read(state.File()) {
				t.Errorf("seed %d: %s differs", seed, state.File())
			}
		}
	}
}

func (c *class) describeFiles() string {
	var text strings.Builder
	for _, f := range append(c.paths("Week 1"), c.extra...) {
		fmt.Fprintf(&text, "%s %.14q\n", f.name, f.content)
	}
	return text.String()
}

// damage takes turns to apply nothing, one damage, a pair and a random few. With enough
// turns, each pair comes up.
func (c *class) damage(turn int) {
	n := turn / 4
	for i, d := range damages {
		isFirst := i == n%len(damages)
		if []bool{false, isFirst, isFirst || i == (n+1+n/len(damages))%len(damages), c.oneIn(8)}[turn%4] {
			isHarmless := d.apply(c)
			c.mayWithhold = c.mayWithhold || !isHarmless
			c.damages = append(c.damages, d.name)
		}
	}
}

// A run is a graded class.
type run struct {
	*report.Report
	t      *testing.T
	class  *class
	grader grade.Grader
}

func (c *class) store(t *testing.T) store.Store {
	t.Helper()
	s := new(storetest.Memory)
	storetest.Write(t, s, "roster.csv", c.roster())
	for _, stem := range c.inputs {
		storetest.Write(t, s, "inputs/week1/"+stem+".in", input)
		if c.emailed != nil {
			storetest.Write(t, s, "submissions/week1/"+c.rosterID(c.emailed)+"/"+stem+".out", right)
		}
	}
	for _, f := range append(c.download("Week 1"), c.extra...) {
		storetest.Write(t, s, f.name, f.content)
	}
	return s
}

func gradeClass(t *testing.T, c *class) run {
	t.Helper()
	return gradeStore(t, c, c.store(t), time.Time{})
}

func gradeStore(t *testing.T, c *class, s store.Store, at time.Time) run {
	t.Helper()
	grader := grade.Grader{Store: s, Workers: 1}
	r, err := grader.Run(t.Context(), grade.Options{Prefix: c.prefix, Time: at})
	storetest.Check(t, err)
	storetest.Check(t, r.Bundle().Save(t.Context(), s))
	return run{Report: r, t: t, class: c, grader: grader}
}

func (r run) read(name string) string {
	text := storetest.Read(r.t, r.grader.Store, report.Key(r.Run, "week1/"+name))
	return strings.TrimPrefix(text, storetest.None)
}

func (r run) resultOf(p *person) gradebook.Result {
	return r.Students[slices.IndexFunc(r.Students, func(s gradebook.Student) bool { return s.ID == r.class.rosterID(p) })].Results[0]
}

// checkMarks checks which file has each student, and with what mark.
func (r run) checkMarks(counts map[marks.State]int) {
	c := r.class
	files := map[marks.State]map[string]string{}
	for _, state := range marks.InFiles {
		var err error
		files[state], err = c.readMarks(r.read(state.File()))
		storetest.Check(r.t, err)
	}
	for _, p := range c.people {
		if p.hasDropped {
			continue
		}
		state, value := marks.Withheld, ""
		for other, file := range files {
			if mark, isIn := file[c.rosterID(p)]; isIn {
				state, value = other, value+mark // which is no number if two files have them
			}
		}
		counts[state]++
		if problem := r.problemWith(p, state, value); problem != "" {
			r.t.Errorf("%s %s: %s has %q, the cell %q, and the truth is %v", p.login, problem, state, value, p.cell, c.trueMark(p))
		}
	}
	if c.damages == nil && (len(r.Attention) == 0) != c.aThirdAreRight() {
		r.t.Errorf("an undamaged class has the notes %v", r.Attention)
	}
}

// problemWith takes [marks.Withheld] for a student who is in no file.
func (r run) problemWith(p *person, state marks.State, value string) string {
	c := r.class
	mark, err := strconv.ParseFloat(value, 64)
	existing, existingErr := strconv.ParseFloat(p.cell, 64)
	hasMark := existingErr == nil
	isTrue := math.Abs(mark-c.trueMark(p)) <= 0.005
	if state == marks.Withheld {
		switch {
		case hasMark || p.isClosed || p.hasExtension || p.isSubmitted && r.resultOf(p).NoAnswers:
		case !c.mayWithhold:
			return "has no mark, without need"
		case len(r.Attention) == 0:
			return "has no mark, and nothing needs attention"
		}
		return ""
	}
	switch {
	case err != nil || c.rosterOffset != 0:
		return "is in the wrong file"
	case p.isClosed || hasMark != (state == marks.Regrade) || hasMark && mark <= existing:
		return "has a mark that is changed or repeated"
	case (state == marks.Import || state == marks.Regrade) && !isTrue:
		return "gets a wrong mark"
	case state == marks.Missing && (mark != 0 || p.hasExtension || !isTrue && !c.hidesWork):
		return "is not missing"
	case state == marks.Check && !c.mayWithhold && !isTrue:
		return "gets a wrong mark to check"
	}
	return ""
}

// aThirdAreRight reports whether that holds for each input, among those who answered any.
func (c *class) aThirdAreRight() bool {
	answering := slices.DeleteFunc(slices.Clone(c.works), func(w *work) bool { return len(w.files) == 1 })
	return !slices.ContainsFunc(c.inputs, func(stem string) bool {
		isWrong := func(w *work) bool {
			return !slices.ContainsFunc(w.files, func(f file) bool { return f.name[:1] == stem && f.content == right })
		}
		return 3*len(slices.DeleteFunc(slices.Clone(answering), isWrong)) < len(answering)
	})
}

var (
	workToken    = regexp.MustCompile(`work\d+x`)
	nonAnswer    = regexp.MustCompile(`^(int main|Dear|\x7fELF|Name:|submission_)`)
	moodleNumber = regexp.MustCompile(`_(\d+)_assignsubmission_file/`)
)

// checkFeedback checks that whoever gets a page owns the work on it.
func (r run) checkFeedback() {
	if r.read(report.Feedback) == "" {
		return
	}
	pages := archivetest.Unzip(r.t, r.read(report.Feedback))
	for _, p := range r.class.people {
		own := r.class.workOf(p)
		for path, page := range pages {
			isTheirs := !p.hasDropped && path == r.resultOf(p).Feedback
			if isTheirs && r.resultOf(p).InDoubt && !strings.Contains(page, "not final") {
				r.t.Errorf("%s does not say that the score is not final", path)
			}
			if moodleNumber.MatchString(path) {
				isTheirs = r.class.moodleDelivers(path, p)
			}
			if !isTheirs {
				continue
			}
			for _, token := range workToken.FindAllString(page, -1) {
				if own == nil || token != own.token {
					r.t.Errorf("%s gets %s, which holds %s", p.login, path, token)
				}
			}
		}
	}
}

// moodleDelivers reports whether Moodle would give a file of a feedback zip to p.
func (c *class) moodleDelivers(path string, p *person) bool {
	number := p.number
	if p.group != "" {
		w := c.workOf(p)
		if w == nil {
			return false
		}
		number = w.number
	}
	m := moodleNumber.FindStringSubmatch(path)
	return c.platform == "Moodle" && m != nil && m[1] == fmt.Sprint(number)
}

// checkFilesAreAccountedFor checks that each file that may hold answers is some student's, or is in a note.
func (r run) checkFilesAreAccountedFor() {
	roster, err := lms.Load(r.t.Context(), r.grader.Store, "")
	storetest.Check(r.t, err)
	query := course.Query{Roster: roster}
	for _, key := range storetest.Keys(r.t, r.grader.Store, layout.Inputs) {
		if layout.IsInput(key) {
			query.Inputs = append(query.Inputs, strings.TrimPrefix(key, layout.Inputs))
		}
	}
	class, err := course.Read(r.t.Context(), tree.New(r.grader.Store, 1), query)
	storetest.Check(r.t, err)
	unpacked := strings.NewReplacer(".zip/", "/", ".tar.gz/", "/")
	var known []string // the starts of paths
	for _, student := range class.Students {
		for _, f := range student.Work[0].Files {
			known = append(known, unpacked.Replace(f.Ref.String()+"/"))
		}
	}
	for _, note := range class.Notes {
		if strings.Contains(note.Message, "such files") || strings.HasSuffix(note.Path, "*") { // it stands for several
			note.Path = layout.Submissions + r.class.place
		}
		known = append(known, unpacked.Replace(layout.AsFolder(note.Path)))
	}
	for _, f := range r.class.paths("Week 1") {
		path := unpacked.Replace(layout.AsFolder(layout.Submissions+r.class.place) + f.name + "/")
		if !nonAnswer.MatchString(f.content) && !slices.ContainsFunc(known, func(start string) bool { return strings.HasPrefix(path, start) }) {
			r.t.Errorf("%s is not accounted for", path)
		}
	}
}
