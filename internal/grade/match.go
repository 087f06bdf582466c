package grade

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"example.com/tempter/internal/layout"
	"example.com/tempter/internal/report"
)

// maxNotes is how many of one student's stray files are listed.
const maxNotes = 100

// addSubmissions gives each file to the input that it answers, or to a note.
func (p *planner) addSubmissions(entries []entry) {
	rows := map[string]int{}
	for _, e := range entries {
		if student, _ := splitStudent(e); student != "" {
			rows[student] = 0
		}
	}
	p.Students = slices.Sorted(maps.Keys(rows))
	for row, student := range p.Students {
		rows[student] = row
	}
	for _, e := range entries {
		student, path := splitStudent(e)
		if layout.IsFolder(e.path) {
			continue
		}
		task, byName, problem := p.match(path)
		switch {
		case student == "":
			p.stray(report.Unmatched, "", e, "the file is in no student's folder")
		case task != nil:
			task.Submissions = append(task.Submissions, Submission{rows[student], e.file, byName})
		case p.isLeftOut(path):
		case e.problem != "":
			p.stray(report.Unreadable, student, e, e.problem)
		case problem != "":
			p.stray(report.Unmatched, student, e, problem)
		}
	}
}

// isLeftOut reports whether a student's file is in a folder that this run skips.
func (p *planner) isLeftOut(file string) bool {
	folder, _ := path.Split(file)
	wanted, known := p.wanted[folder]
	return known && !wanted
}

// unwrapClass takes off a folder that wraps the whole class, unless that folder
// may be its only student: it holds answers directly, or at an input's path.
func (p *planner) unwrapClass(entries []entry) {
	wrapper, _, _ := strings.Cut(entries[len(entries)-1].path, "/")
	for _, e := range entries {
		rest, wrapped := strings.CutPrefix(e.path, wrapper+"/")
		stem, answers := answerStem(rest)
		if e.path != "" && !wrapped || strings.Contains(wrapper, moodleMark) || answers && (len(p.byPath[stem]) > 0 || !strings.Contains(rest, "/")) {
			return
		}
	}
	for i := range entries {
		entries[i].path = strings.TrimPrefix(entries[i].path, wrapper+"/")
	}
}

// match finds the input that a student's path answers. It gives neither task nor
// problem if that is JE anyway.
func (p *planner) match(path string) (_ *Task, byName bool, problem string) {
	stem, ok := answerStem(path)
	exact := p.byPath[stem]
	var named []*Task // those with its base name, and the most of its folders
	for ending := range endings(stem) {
		if named = p.byEnding[ending]; len(named) > 0 {
			break
		}
	}
	switch {
	case !ok:
		return nil, false, "the file is not an .out, .ans or .txt"
	case len(exact) == 1:
		return exact[0], false, ""
	case len(exact) > 1 && exact[0].Problem != "":
		return nil, false, ""
	case len(named) == 1:
		return named[0], true, ""
	case len(named) > 1:
		return nil, false, fmt.Sprintf("%d inputs have this name, such as %q and %q; move it into the right folder", len(named), named[0].Path, named[1].Path)
	}
	return nil, false, "no input has this name: X.out answers X.in, and X.txt.out answers X.txt"
}

func (p *planner) stray(kind report.Kind, student string, e entry, message string) {
	switch p.strays[student]++; {
	case p.strays[student] <= maxNotes:
		p.Notes = append(p.Notes, report.Note{Kind: kind, Student: student, Path: e.file.String(), Message: message})
	case p.strays[student] == maxNotes+1:
		p.Notes = append(p.Notes, report.Note{Kind: kind, Student: student, Message: fmt.Sprintf("only the first %d such files are listed", maxNotes)})
	}
}
