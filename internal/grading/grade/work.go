package grade

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/grading/course"
	"example.com/tempter/internal/grading/gradebook"
)

// maxUnused is how many of a student's ungraded files the report lists for one assignment,
// and maxUnusedInCell for one input.
const (
	maxUnused       = 20
	maxUnusedInCell = 3
)

// A part is an assignment, as far as the run covers it.
type part struct {
	*course.Assignment
	columns []*column
	works   []*work // by row
	tally   map[tallyKey]int
}

// A tallyKey is for the students of a download who got an input right. Without a column, it is
// for all who have a graded file.
type tallyKey struct {
	download string
	column   *column
}

// A work is one student's files for one part, and then what grading found of them.
type work struct {
	*course.Work
	student *gradebook.Student
	row     int
	checks  []*check

	downloads []string       // that its graded files came in
	losses    []loss         // the inputs on which it loses points
	doubt     gradebook.Note // the first
}

type loss struct {
	column *column
	chosen *check // nil if there is no file
}

func (k *work) addDoubt(kind gradebook.Kind, input, path, message string) {
	k.doubt = cmp.Or(k.doubt, gradebook.Note{Kind: kind, Student: k.student.Name, Input: input, Path: path, Message: message})
}

// gradeSubmissions reads every file in one pass, so that each archive is fetched once more.
func (w *run) gradeSubmissions(ctx context.Context) error {
	if err := w.readAll(ctx, w.checks, w.advance); err != nil {
		return err
	}
	for _, p := range w.parts {
		for _, k := range p.works {
			w.gradeWork(p, k)
		}
		p.doubtCopies()
	}
	return nil
}

// gradeWork gives one student their grades for one part, and finds what is in doubt.
func (w *run) gradeWork(p *part, k *work) {
	byTask := map[*task][]*check{}
	for _, c := range k.checks {
		c.explainIfUnusable()
		byTask[c.task] = append(byTask[c.task], c)
	}
	// A file that staff have added for every input replaces whatever a download has.
	isAllByStaff := true
	for _, c := range p.columns {
		t := c.taskOf(k.row)
		g := &k.student.Grades[c.index]
		var chosen *check
		if g.Verdict = t.Verdict; g.Verdict == "" {
			chosen = k.gradeInput(p, c, g, byTask[t])
		}
		g.Input = c.path
		if c.shared == nil {
			k.doubtPersonalInput(g, t)
		}
		if g.Verdict == gradebook.WA || g.Verdict == gradebook.Missing {
			k.losses = append(k.losses, loss{column: c, chosen: chosen})
			w.explainLoss(k, g, chosen, slices.Concat(byTask[t], byTask[nil]))
		}
		isAllByStaff = isAllByStaff && chosen != nil && chosen.Download == ""
	}
	if k.losses != nil && k.Unlisted > 0 {
		k.addDoubt(gradebook.Unmatched, "", "", fmt.Sprintf("%d of their files are too many to go through; remove those that are not answers", k.Unlisted))
	}
	if k.Dispute.Message != "" && !isAllByStaff {
		k.doubt = k.Dispute
	}
	slices.SortStableFunc(k.checks, func(a, b *check) int { return cmp.Compare(b.kind, a.kind) }) // sources last
	for _, c := range k.checks {
		if c.reason != "" && len(k.Unused) < maxUnused && (!c.IsReceipt || c.kind != "") {
			k.Unused = append(k.Unused, c.unused())
		}
		if c.kind == gradebook.Incomplete {
			w.note(gradebook.Note{Kind: c.kind, Assignment: p.Name(), Student: k.student.Name, Input: k.doubt.Input, Path: c.Ref.String(), Message: c.err.Error()})
		}
	}
}

// gradeInput grades all that a student gave for one input, and returns the file that counts.
func (k *work) gradeInput(p *part, c *column, g *gradebook.Grade, checks []*check) *check {
	chosen, rival := choose(checks, p.Partial)
	if chosen == nil {
		g.Verdict = gradebook.Missing
		return nil
	}
	*g = chosen.grade(rival)
	if rival != nil {
		g.Note = fmt.Sprintf("it differs from %s, and neither is known to be the later", rival.Ref)
		k.addDoubt(gradebook.Conflict, c.path, g.File, g.Note+"; put the one that should count in the student's own folder. "+
			"If they are two students' files, their layout is not known; give each student a folder")
	}
	if slices.ContainsFunc(checks, func(other *check) bool {
		return !other.IsReceipt && other.Match != course.OnlyInput && chosen.Replaces(other.File)
	}) {
		g.Attempt = gradebook.AddedByStaff
		if chosen.Attempt != nil {
			g.Attempt = chosen.Attempt.Label + ", the latest of several"
		}
	}
	if g.FirstMiss != 0 {
		chosen.task.countMistakes(g.FirstMiss, chosen.Misses)
	}
	if !slices.Contains(k.downloads, chosen.Download) {
		k.downloads = append(k.downloads, chosen.Download)
		p.tally[tallyKey{download: chosen.Download}]++
	}
	if g.Verdict == gradebook.AC {
		p.tally[tallyKey{download: chosen.Download, column: c}]++
	}
	return chosen
}

// explainLoss doubts a WA or a MISSING if one of the files that were not graded could raise it.
func (w *run) explainLoss(k *work, g *gradebook.Grade, chosen *check, checks []*check) {
	for _, c := range checks {
		couldRaise := c.couldRaise(chosen)
		isMeantForIt := c.reason != "" && c.task != nil && c.Match != course.OnlyInput
		if (couldRaise || isMeantForIt) && len(g.Unused) < maxUnusedInCell {
			g.Unused = append(g.Unused, c.unused())
		}
		if !couldRaise {
			continue
		}
		cause, _, _ := strings.Cut(c.reason, "; ") // the rest is advice for the student
		folder := cmp.Or(layout.AsFolder(w.Submissions.Name), layout.Submissions) + k.OwnFolder
		fix := fmt.Sprintf("put the answers that should count in %s, or an empty file if there are none", folder+course.WantedName(g.Input))
		switch {
		case c.kind == gradebook.Incomplete:
			*g = gradebook.Grade{Input: g.Input, Own: g.Own, Verdict: gradebook.Ungraded, FileVersion: c.fileVersion(), Note: c.err.Error()}
			cause, fix = "it could not be opened", "fix that, and grade again"
		case c.kind == gradebook.Conflict:
			cause, fix = "it scores more than the file that replaces it", "check that the replacement is this student's, and for this assignment"
		case c.Download == "": // a file that staff add replaces only a download's
			fix = "correct, rename or remove it"
		}
		k.addDoubt(c.kind, g.Input, c.Ref.String(), cause+"; "+fix)
	}
}

// hardInput returns an input on which a work loses points, and that fewer than a third of its
// download got right. A file that is missing may be missing from any of its downloads.
func (p *part) hardInput(k *work) string {
	for _, lost := range k.losses {
		isHard := func(download string) bool {
			return 3*p.tally[tallyKey{download: download, column: lost.column}] < p.tally[tallyKey{download: download}]
		}
		if lost.chosen != nil && isHard(lost.chosen.Download) || lost.chosen == nil && (k.downloads == nil || slices.ContainsFunc(k.downloads, isHard)) {
			return lost.column.path
		}
	}
	return ""
}
