package course

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/lms"
)

func isExport(e tree.Entry) bool { return lms.MayBeExport(e.Ref.Key) && !lms.MayBeUpload(e.Path) }

// readExports reads each export that is named after an assignment, such as submissions/week1.csv.
func (s *scanner) readExports(ctx context.Context, entries []tree.Entry) (err error) {
	for _, e := range entries {
		if !isExport(e) {
			continue
		}
		stem, _ := layout.CutExt(e.Path, ".csv", ".xlsx")
		switch a := s.namedByStaff(stem); {
		case !isKnown(a):
			s.note(gradebook.Warning, e.Ref.Key, "it is named after no folder of inputs, and was not read; rename it, or move it into its student's folder")
		case a.Export != nil:
			a.Problem = e.Ref.Key + " is a second export for it; remove the older one"
		default:
			if a.Export, err = lms.LoadKey(ctx, s.tree.Store, e.Ref.Key); errors.As(err, new(*lms.Error)) || tree.IsPermanent(err) {
				a.Problem = err.Error()
			} else if err != nil {
				return err
			}
		}
	}
	return nil
}

// chooseExport gives an assignment the export that takes its marks, and returns the directory
// that identifies its work. A Moodle worksheet is for one assignment alone, which is the one
// whose download has its ids.
func (s *scanner) chooseExport(a *Assignment, byScope map[*Assignment][]*submission) *directory {
	d := s.rosters.of[cmp.Or(a.Export, s.Roster)]
	advice := fmt.Sprintf("save its own export from the platform as %s%s.csv", layout.Submissions, a.Name())
	switch {
	case a.Problem != "" || s.rosters.everyone == nil:
	case d == nil:
		a.Problem = advice
	case d.Platform != lms.Moodle || s.isWorksheetOf(a, d, byScope):
		a.Export = d.Roster
		return d
	case a.Export != nil || len(s.all) == 1:
		a.Problem = fmt.Sprintf("the ids in %s are not those in its download; check that both are this assignment's", d.File)
	default:
		a.Problem = fmt.Sprintf("%s is not known to be its worksheet; %s", d.File, advice)
	}
	a.Export = nil
	return s.rosters.everyone
}

func (s *scanner) isWorksheetOf(a *Assignment, d *directory, byScope map[*Assignment][]*submission) bool {
	hasItsID := func(sub *submission) bool {
		found := d.findClaim(sub)
		return sub.platform == lms.Moodle && len(found) == 1 && d.isConfirmed(sub, found[0])
	}
	lacksItsID := func(sub *submission) bool { return sub.platform == lms.Moodle && d.byGroup[nameKey(sub.Name)] == nil }
	for _, other := range s.all {
		if a.Export == nil && other != a && slices.ContainsFunc(byScope[other], hasItsID) {
			return false
		}
	}
	return slices.ContainsFunc(byScope[a], hasItsID) || (a.Export != nil || len(s.Assignments) == 1) && !slices.ContainsFunc(byScope[a], lacksItsID)
}
