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

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/grading/course"
	"example.com/tempter/internal/grading/grade"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/lms"
	"example.com/tempter/internal/grading/report"
	"example.com/tempter/test/archivetest"
	"example.com/tempter/test/storetest"
)

var classes = flag.Int("classes", 300, "how many classes to plant")

// failedSeeds give rare classes that have shown a fault, and are always planted.
var failedSeeds = map[string][]int{
	"Blackboard": {54578}, // a group's work, uploaded by a student who has a namesake
}

func TestNoImportFileHoldsAWrongMark(t *testing.T) {
	for i, platform := range platforms {
		t.Run(platform, func(t *testing.T) {
			t.Parallel()
			imported := 0
			seeds := slices.Clone(failedSeeds[platform])
			for seed := i; seed < *classes; seed += len(platforms) {
				seeds = append(seeds, seed)
			}
			for _, seed := range seeds {
				c := plant(rand.New(rand.NewPCG(uint64(seed), 0)), platform)
				c.damage()
				r := gradeClass(t, c)
				imported += r.checkMarks()
				r.checkFeedback()
				r.checkFilesAreAccountedFor()
				if t.Failed() {
					t.Fatalf("seed %d, with %q, in %q:\n%s\n%s\n%s", seed, c.damages, c.place, c.roster(), c.describeFiles(), r.Summary(strings.Clone))
				}
			}
			t.Logf("%d marks were imported", imported)
		})
	}
}

func (c *class) describeFiles() string {
	var text strings.Builder
	for _, f := range append(c.paths("Week 1"), c.extra...) {
		fmt.Fprintf(&text, "%s %.14q\n", f.name, f.content)
	}
	return text.String()
}

// damage leaves about one class in five as it is.
func (c *class) damage() {
	odds := pick(c.rng, 1<<30, 12, 8, 5, 3)
	for _, d := range damages {
		if c.oneIn(odds) {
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

func gradeClass(t *testing.T, c *class) run {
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
	grader := grade.Grader{Store: s, Workers: 1}
	r, err := grader.Run(t.Context(), grade.Options{Prefix: c.prefix, Assignment: "Week 1"})
	storetest.Check(t, err)
	storetest.Check(t, r.Bundle().Save(t.Context(), s))
	return run{Report: r, t: t, class: c, grader: grader}
}

func (r run) read(name string) string {
	text := storetest.Read(r.t, r.grader.Store, report.Key(r.Run, name))
	return strings.TrimPrefix(text, storetest.None)
}

func (r run) rowOf(p *person) *gradebook.Student {
	return &r.Students[slices.IndexFunc(r.Students, func(s gradebook.Student) bool { return s.ID == r.class.rosterID(p) })]
}

// checkMarks returns how many marks are in the import file.
func (r run) checkMarks() int {
	c := r.class
	imports, err := c.readMarks(r.read(report.Import))
	storetest.Check(r.t, err)
	regrades, err := c.readMarks(r.read(report.Regrade))
	storetest.Check(r.t, err)
	for _, p := range c.people {
		if p.hasDropped {
			continue
		}
		imported, isImported := imports[c.rosterID(p)]
		regraded, isRegraded := regrades[c.rosterID(p)]
		mark, err := strconv.ParseFloat(imported+regraded, 64)
		hasMark := p.cell != "" && p.cell != "-"
		isWithheld := func(note gradebook.Note) bool {
			return note.Kind == gradebook.Withheld && note.Student == r.rowOf(p).Name
		}
		isNoted := slices.ContainsFunc(r.Attention, isWithheld)
		switch {
		case !isImported && !isRegraded:
			if isNoted == (hasMark || p.isClosed) {
				r.t.Errorf("%s has no row, and the cell %q; noted: %v", p.login, p.cell, isNoted)
			}
			if !p.isClosed && !r.rowOf(p).InDoubt {
				r.t.Errorf("%s has no row, but a final score", p.login)
			}
			if !p.isClosed && !c.mayWithhold {
				r.t.Errorf("%s's mark is withheld without need", p.login)
			}
		case err != nil || math.Abs(mark-c.trueMark(p)) > 0.005 || c.rosterOffset != 0:
			r.t.Errorf("%s gets the wrong mark %q, for %v", p.login, imported+regraded, c.trueMark(p))
		case p.isClosed, isImported && hasMark && imported != p.cell:
			r.t.Errorf("%s's existing mark is changed", p.login)
		case isRegraded && p.cell != "0.77", isNoted:
			r.t.Errorf("%s is in the wrong place", p.login)
		}
	}
	// By chance, everyone in a small class may skip the same input. That deserves its warning.
	isAlarm := func(n gradebook.Note) bool { return !strings.HasPrefix(n.Message, "nobody answered this input") }
	if c.damages == nil && slices.ContainsFunc(r.Attention, isAlarm) {
		r.t.Error("an ordinary class needs attention")
	}
	return len(imports)
}

var (
	workToken    = regexp.MustCompile(`work\d+x`)
	nonAnswer    = regexp.MustCompile(`^(int main|Dear|\x7fELF|Name:|submission_)`)
	moodleNumber = regexp.MustCompile(`_(\d+)_assignsubmission_file/`)
)

// checkFeedback checks that whoever gets a page owns the work on it.
func (r run) checkFeedback() {
	pages := archivetest.Unzip(r.t, r.read(report.Feedback))
	for _, p := range r.class.people {
		own := r.class.workOf(p)
		for path, page := range pages {
			isTheirs := !p.hasDropped && path == r.rowOf(p).Folder+"feedback.html"
			if isTheirs && r.rowOf(p).InDoubt && !strings.Contains(page, "not final") {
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

// checkFilesAreAccountedFor checks that each file that may hold answers is given to an
// input, is in doubt, or waits for its inputs with a warning.
func (r run) checkFilesAreAccountedFor() {
	ctx := r.t.Context()
	roster, err := lms.Load(ctx, r.grader.Store, "")
	storetest.Check(r.t, err)
	var inputs []string
	for _, key := range storetest.Keys(r.t, r.grader.Store, layout.Inputs) {
		inputs = append(inputs, strings.TrimPrefix(key, layout.Inputs))
	}
	listing, err := course.List(ctx, tree.New(r.grader.Store, 1), course.Root{}, inputs)
	storetest.Check(r.t, err)
	plan, err := listing.Read(ctx, course.Query{Inputs: inputs, Title: "Week 1", Roster: roster})
	storetest.Check(r.t, err)
	known := map[string]bool{}
	for _, student := range plan.Students {
		for _, answer := range student.Answers {
			known[answer.Ref.String()] = true
		}
	}
	for _, doubt := range plan.Doubts {
		known[doubt.Note.Path] = true
	}
	folder := "submissions/" + r.class.place
	if !strings.HasSuffix(folder, "/") {
		folder += "/"
	}
	unpacked := strings.NewReplacer(".zip/", "/", ".tar.gz/", "/")
	for _, f := range r.class.paths("Week 1") {
		holdsNoAnswers := nonAnswer.MatchString(f.content)
		isWaiting := func(note gradebook.Note) bool {
			return note.Kind == gradebook.Warning && strings.HasPrefix(unpacked.Replace(folder+f.name), unpacked.Replace(layout.AsFolder(note.Path)))
		}
		if !holdsNoAnswers && !known[folder+f.name] && !slices.ContainsFunc(plan.Notes, isWaiting) {
			r.t.Errorf("%s is not accounted for", folder+f.name)
		}
	}
}
