package report

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/tempter/internal/course/roster"
)

// title returns what the scores are called.
func (r *Report) title() string { return cmp.Or(r.Assignment, strings.Trim(r.Prefix, "/"), "Tempter") }

// UseRoster notes the roster in a report whose grades are settled. If the report
// is complete, it gets an import file.
func (r *Report) UseRoster(list *roster.Roster) {
	r.Roster = &RosterUsed{Platform: list.Platform, Students: len(list.People)}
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
	r.importFile, r.Roster.Advice = list.Import(marks)
	if blank := len(list.People) - len(marks.Scores); blank > 0 {
		advice := fmt.Sprintf("the scores of %d of %d students are left blank, since they need attention", blank, len(list.People))
		r.Roster.Advice = strings.TrimSuffix(advice+"; "+r.Roster.Advice, "; ")
	}
}
