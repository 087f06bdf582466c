package course

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/grading/gradebook"
)

// Reconcile decides which marks the import files may hold, and records that in the
// gradebook. It adds a note for each doubt that matters, and for each withheld mark.
// origins has the origin of each graded file, by row and column. previous is nil in a
// first run.
//
// It returns a sheet for each import file, and whether each assignment is ready to have
// files of its own.
func Reconcile(g *gradebook.Gradebook, class Class, origins [][]Origin, previous *Previous) (sheets []*Sheet, hasFiles []bool) {
	r := reconciler{Gradebook: g, class: class, origins: origins, previous: previous, withheld: map[work]string{}}
	r.findHandedIn()
	r.sheets = r.makeSheets()
	r.applyDoubts()
	r.noteUnanswered()
	for row := range g.Students {
		r.noteNonAnswers(row)
	}
	for _, s := range r.sheets {
		r.decideMarks(s)
	}
	return r.sheets, r.hasFiles
}

// Previous is what staff have been told by the previous run.
type Previous struct {
	Paths map[string]bool // of the work that was in doubt
}

type reconciler struct {
	*gradebook.Gradebook
	class   Class
	origins [][]Origin

	previous *Previous

	hasWork  map[string]bool // by assignment
	handedIn map[work]bool
	withheld map[work]string // why a doubt withholds the mark
	sheets   []*Sheet
	hasFiles []bool // for each assignment
}

// A work is one student's work for one assignment.
type work struct {
	row        int
	assignment string
}

func (r *reconciler) note(n gradebook.Note) { r.Attention = append(r.Attention, n) }

// findHandedIn finds who handed in anything at all for each assignment.
func (r *reconciler) findHandedIn() {
	r.handedIn = map[work]bool{}
	r.hasWork = map[string]bool{}
	for _, assignment := range r.class.HasWork {
		r.hasWork[assignment] = true
	}
	for row := range r.Students {
		student := &r.Students[row]
		for _, assignment := range r.class.Students[row].Assignments {
			r.handedIn[work{row: row, assignment: assignment}] = true
		}
		for _, g := range student.Grades {
			if g.File != "" {
				r.handedIn[work{row: row, assignment: layout.TopFolder(g.Input)}] = true
				r.hasWork[layout.TopFolder(g.Input)] = true
			}
		}
		for i, a := range r.class.Assignments {
			student.Results[i].HandedIn = r.handedIn[work{row: row, assignment: a.Folder}]
		}
	}
}

// markStatus reports whether a work counts toward a mark that staff will import, and whether
// they have dealt with all such marks on the platform.
func (r *reconciler) markStatus(w work) (isMarked, isDecided bool) {
	isDecided = true
	student := &r.class.Students[w.row]
	for _, s := range r.sheets {
		if !s.IsSecondary && strings.HasPrefix(w.assignment, s.Folder) && s.lists(student) {
			cell := s.cell(student)
			isMarked = true
			isDecided = isDecided && (cell.Mark != "" || cell.Closed != "")
		}
	}
	return isMarked, isMarked && isDecided
}

// applyDoubts finds the work that each doubt could change. A doubt needs attention
// until staff have decided all of that.
func (r *reconciler) applyDoubts() {
	type reach struct{ download, prefixes string }
	type outcome struct{ affectsAny, isOpen bool }
	ofAnybody := map[reach]outcome{} // an anonymous download has the same for each of its doubts
	for i := range r.class.Doubts {
		doubt := &r.class.Doubts[i]
		note := doubt.Note
		var o outcome
		if doubt.Anybody {
			key := reach{download: doubt.Download, prefixes: fmt.Sprintf("%q", doubt.Prefixes)}
			var isKnown bool
			o, isKnown = ofAnybody[key]
			if !isKnown {
				o.affectsAny, o.isOpen = r.withholdFromAnybody(*doubt)
				ofAnybody[key] = o
			}
		}
		for _, row := range doubt.Rows {
			grades := r.affectedGrades(doubt, row)
			for _, g := range grades {
				_, isDecided := r.markStatus(r.withhold(row, doubt, g, grades))
				o = outcome{affectsAny: true, isOpen: o.isOpen || !isDecided}
			}
			if doubt.IsOwn && grades != nil {
				note.Input = cmp.Or(note.Input, explainMissing(doubt, grades))
			}
		}
		// A mark that was there before the doubt came does not decide it.
		isNew := r.previous != nil && !r.previous.Paths[note.Path]
		switch {
		case o.isOpen, o.affectsAny && isNew, !o.affectsAny && doubt.IsAlwaysNoted:
			r.note(note)
		case o.affectsAny:
			r.Decided = append(r.Decided, note.Path)
		}
	}
}

func (r *reconciler) affectedGrades(doubt *Doubt, row int) (grades []*gradebook.Grade) {
	for column := range r.Students[row].Grades {
		g := &r.Students[row].Grades[column]
		if doubt.couldChange(g, r.origins[row][column]) {
			grades = append(grades, g)
		}
	}
	return grades
}

// withholdFromAnybody withholds the mark of everyone whose missing work the doubt may be.
// It reports whether there is any such mark, and any that staff have yet to decide.
func (r *reconciler) withholdFromAnybody(doubt Doubt) (affectsAny, isOpen bool) {
	doubt.Affects = MissingPoints
	doubt.AffectsIfLater = MissingPoints
	for row, student := range r.class.Students {
		if student.OffRoster || len(r.sheets) == 0 || slices.Contains(student.Downloads, doubt.Download) {
			continue
		}
		grades := r.affectedGrades(&doubt, row)
		for _, g := range grades {
			isMarked, isDecided := r.markStatus(r.withhold(row, &doubt, g, grades))
			affectsAny = affectsAny || isMarked
			isOpen = isOpen || isMarked && !isDecided
		}
	}
	return affectsAny, isOpen
}

// withhold records the first doubt that could change the work that g is part of. g is one
// of the grades that the doubt affects.
func (r *reconciler) withhold(row int, doubt *Doubt, g *gradebook.Grade, affected []*gradebook.Grade) work {
	w := work{row: row, assignment: layout.TopFolder(g.Input)}
	if r.withheld[w] != "" {
		return w
	}
	why := fmt.Sprintf("%q may be their work", doubt.Note.Path)
	switch {
	case doubt.IsOwn && doubt.Note.Path == "":
		why = "they handed in too many files to go through"
	case doubt.IsOwn:
		why = fmt.Sprintf("their file %q is unresolved", doubt.Note.Path)
	}
	fix := r.howToAdd(row, g.Input)
	isAnother := func(other *gradebook.Grade) bool { return other != g && layout.TopFolder(other.Input) == w.assignment }
	if slices.ContainsFunc(affected, isAnother) {
		fix += ", and those to the other inputs beside it"
	}
	// A file that staff add replaces only a download's files.
	switch {
	case doubt.From.InOwnFolder && doubt.IsOwn && doubt.Note.Path == "":
		fix = "remove those that are not answers"
	case doubt.From.InOwnFolder && doubt.IsOwn:
		fix = "correct or remove it"
	case doubt.From.InOwnFolder:
		fix = "if so, " + fix + ", and then remove it"
	}
	r.withheld[w] = why + "; " + fix
	return w
}

// howToAdd tells staff where to put a student's answers to an input.
func (r *reconciler) howToAdd(row int, input string) string {
	assignment := layout.TopFolder(input)
	roster := mainRoster
	for _, a := range r.class.Assignments {
		if a.Folder == assignment && a.Rosters != nil {
			roster = a.Rosters[0]
		}
	}
	output, _ := layout.ResultPaths(input[len(assignment):])
	path := assignment + r.class.Students[row].Entries[roster].Folder + "/" + output
	if r.class.Root.IsArchive {
		return "put their answers in " + layout.Submissions + path + " (with the download beside it, not in --submissions)"
	}
	return "put their answers in " + cmp.Or(layout.AsFolder(r.class.Root.Name), layout.Submissions) + path
}

// explainMissing names a student's stray in the MISSING grades that it may be for. It
// returns the input, if there is only one.
func explainMissing(doubt *Doubt, grades []*gradebook.Grade) (input string) {
	for _, g := range grades {
		if g.Verdict != gradebook.Missing || doubt.Unused.Name == "" {
			continue
		}
		g.Note = cmp.Or(g.Note, fmt.Sprintf("handed in %s, which could not be taken as the answer", layout.Base(doubt.Unused.Name)))
		if len(g.Unused) < maxNonAnswers {
			g.Unused = append(g.Unused, doubt.Unused)
		}
	}
	if len(grades) > 1 {
		return ""
	}
	return grades[0].Input
}

// noteNonAnswers marks a student who handed in only such files as sources and programs
// for an assignment.
func (r *reconciler) noteNonAnswers(row int) {
	student := &r.Students[row]
	hasAnswers := map[string]bool{}
	for _, g := range student.Grades {
		if g.File != "" {
			hasAnswers[layout.TopFolder(g.Input)] = true
		}
	}
	for column := range student.Grades {
		g := &student.Grades[column]
		w := work{row: row, assignment: layout.TopFolder(g.Input)}
		names := r.class.Students[row].NonAnswers[w.assignment]
		if len(hasAnswers) == 0 && names == nil {
			names = r.class.Students[row].NonAnswers[""]
		}
		if g.Verdict != gradebook.Missing || hasAnswers[w.assignment] || r.withheld[w] != "" || names == nil && g.Note == "" {
			continue
		}
		student.NoAnswers = !student.OffRoster
		g.Note = cmp.Or(g.Note, "handed in no answers, only files such as "+listSome(names))
		for _, name := range names {
			g.Unused = append(g.Unused, gradebook.UnusedFile{Name: name, Reason: "it holds no answers; hand in what your program prints"})
		}
	}
}

const notDownloaded = "the roster says that they submitted, but their work is not here; download the submissions again"

// problemWithRow says why a student's score is not a mark, if it is not.
func (r *reconciler) problemWithRow(s *Sheet, row int) string {
	student := &r.class.Students[row]
	isSubmitted := s.cell(student).IsSubmitted && (s.Folder != "" || !student.HasListedID)
	for _, g := range r.Students[row].Grades {
		if !strings.HasPrefix(g.Input, s.Folder) {
			continue
		}
		w := work{row: row, assignment: layout.TopFolder(g.Input)}
		switch {
		case r.withheld[w] != "":
			return r.withheld[w]
		case g.Own != nil && g.Own.Verdict != "":
			return "their personal input is missing or bad; assign one, or correct it"
		case g.Verdict == gradebook.Missing && isSubmitted && !r.handedIn[w]:
			return notDownloaded
		case g.Removed:
			return fmt.Sprintf("their answers to %s were there in an earlier run; %s, or an empty file if they handed in none", g.Input, r.howToAdd(row, g.Input))
		}
	}
	return ""
}

// decideMarks decides a sheet's mark for each student, and notes those that are withheld.
func (r *reconciler) decideMarks(s *Sheet) {
	ofAssignment := ""
	if s.Folder != "" {
		ofAssignment = " for " + lastName(s.Folder)
	}
	anyWithheld := false
	for row := range r.Students {
		student := &r.Students[row]
		listed := &r.class.Students[row]
		if !s.lists(listed) {
			continue
		}
		problem := cmp.Or(s.problem, r.problemWithRow(s, row))
		isInDoubt := problem != "" && s.cell(listed).Closed == ""
		var mark *gradebook.Mark
		if s.assignment < 0 {
			mark = s.decideMark(listed, student.Points(), problem)
			student.Mark = mark
		} else {
			result := &student.Results[s.assignment]
			mark = s.decideMark(listed, result.Points(), problem)
			result.Mark = mark
			result.InDoubt = isInDoubt
		}
		if s.IsSecondary {
			continue
		}
		student.InDoubt = student.InDoubt || isInDoubt
		// An earlier import has given 0 to a student who then handed in late.
		if mark.Reason == notDownloaded && mark.Existing == s.Column.Mark(s.cell(listed), 0) {
			r.note(gradebook.Note{Kind: gradebook.Warning, Student: student.Name, Message: fmt.Sprintf("the mark%s is 0, and %s", ofAssignment, notDownloaded)})
		}
		if mark.State == gradebook.MarkWithheld {
			anyWithheld = true
			r.note(gradebook.Note{Kind: gradebook.Withheld, Student: student.Name,
				Message: fmt.Sprintf("the mark%s is withheld: %s. Or enter the mark by hand, and export the roster again", ofAssignment, problem)})
		}
	}
	if s.problem != "" && anyWithheld {
		r.note(gradebook.Note{Kind: gradebook.Class, Path: s.Roster.File, Message: fmt.Sprintf("no mark%s can be imported: %s", ofAssignment, s.problem)})
	}
}
