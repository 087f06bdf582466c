package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/tempter/internal/grading/course/roster"
	"example.com/tempter/internal/grading/gradebook"
)

// title returns what the scores are called.
func (r *Report) title() string { return cmp.Or(r.Assignment, strings.Trim(r.Prefix, "/"), "Tempter") }

// UseRoster notes the roster in a report whose grades are settled. If the report
// is complete, it gets an import file.
func (r *Report) UseRoster(list *roster.Roster) {
	r.Roster = &gradebook.Roster{Platform: list.Platform, Students: len(list.People)}
	if !r.Complete {
		return
	}
	marks := roster.Marks{Title: r.title(), Max: r.Totals.MaxScore, Scores: map[string]int{}}
	for _, student := range r.Students {
		// A score that is in doubt, or out of less than the others', is left to staff.
		if !student.OffRoster && !student.InDoubt && student.Uncounted == 0 && marks.Max > 0 {
			marks.Scores[student.ID] = student.Score
		}
	}
	var platforms string
	r.importFile, platforms = list.Import(marks)
	advice := append(r.adviseOnScores(len(list.People)-len(marks.Scores)), platforms)
	r.Roster.Advice = strings.TrimSuffix(strings.Join(advice, "; "), "; ")
}

func (r *Report) adviseOnScores(blank int) (advice []string) {
	if blank > 0 {
		advice = append(advice, fmt.Sprintf("the scores of %d of %d students are left blank, since they need attention", blank, r.Roster.Students))
	}
	if r.Totals.Verdicts[gradebook.AC]+r.Totals.Verdicts[gradebook.WA] == 0 {
		advice = append(advice, "nobody has handed in an answer to these inputs")
	}
	inFolder := func(input gradebook.Input) bool { return strings.HasPrefix(input.Path, r.Prefix+"/") }
	outside := slices.IndexFunc(r.Inputs, func(input gradebook.Input) bool { return !inFolder(input) })
	if outside >= 0 && slices.ContainsFunc(r.Inputs, inFolder) {
		advice = append(advice, fmt.Sprintf("the prefix takes in %q too; for one folder, end it with a slash", r.Inputs[outside].Path))
	}
	return advice
}
