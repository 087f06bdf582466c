package report

import (
	"archive/zip"
	"bufio"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/lms"
	"example.com/tempter/internal/grading/marks"
)

const (
	feedbackHTML = "feedback.html"
	feedbackText = "feedback.txt"
	// maxUncompressedGrades make a zip of about 40 MB. Compressing a smaller one would only
	// halve it, and add a third to the time of the whole run.
	maxUncompressedGrades = 100_000
)

// addFeedbackPaths gives each page of a sheet's zip a path of its own. A group shares one, if
// its members' pages are the same.
//
// Canvas, whose names are flat, unpacks the zip into one folder, and shows each page under the
// name of the student's own upload. So there every page is plain text, and in no folder.
func (r *Report) addFeedbackPaths(s *Sheet) {
	isFlat := slices.ContainsFunc(s.Results, func(result gradebook.Result) bool { return !layout.IsFolder(result.Feedback) })
	isPersonal := slices.ContainsFunc(s.Columns, func(column int) bool { return r.Inputs[column].Personal })
	taken := lms.Folders{}
	pathOfGroup := map[string]string{}
	for row := range s.Results {
		result := &s.Results[row]
		hasOwnMark := result.Mark != nil && result.Mark.Existing != result.Mark.Value && (result.Mark.Existing != "" || result.Mark.State == marks.Kept)
		if result.Group != "" && (isPersonal || result.ByHand || hasOwnMark) {
			result.Group = ""
			result.Feedback = new(lms.Roster).ReturnFolder(s.Export.People[s.People[row]])
		}
		switch {
		case !s.isOpen() || result.Feedback == "":
			result.Feedback = ""
		case result.Group != "" && pathOfGroup[result.Group] != "":
			result.Feedback = pathOfGroup[result.Group]
		case isFlat:
			result.Feedback = taken.Take(strings.ReplaceAll(result.Feedback, "/", "_")) + feedbackText
		default:
			result.Feedback = taken.Take(result.Feedback) + feedbackHTML
			pathOfGroup[result.Group] = result.Feedback
		}
	}
}

// writeFeedback writes a sheet's zip of pages, one at a time.
func (r *Report) writeFeedback(w io.Writer, s *Sheet) error {
	z := zip.NewWriter(w)
	method := zip.Store
	if len(s.Results)*len(s.Columns) > maxUncompressedGrades {
		method = zip.Deflate
	}
	order := collate.New(language.Und, collate.Numeric)
	columns := slices.SortedFunc(slices.Values(s.Columns), func(a, b int) int { return order.CompareString(r.Inputs[a].Path, r.Inputs[b].Path) })
	rowOf := map[string]int{} // a group's page is that of a member whose mark is not final, if there is one
	for row, result := range s.Results {
		if _, hasRow := rowOf[result.Feedback]; !hasRow || result.InDoubt {
			rowOf[result.Feedback] = row
		}
	}
	buffered := bufio.NewWriter(nil)
	for row, result := range s.Results {
		if result.Feedback == "" || rowOf[result.Feedback] != row {
			continue
		}
		member, err := z.CreateHeader(&zip.FileHeader{Name: result.Feedback, Method: method, Modified: r.Time})
		if err != nil {
			return err
		}
		buffered.Reset(member)
		if page := r.feedbackPage(s, columns, row); strings.HasSuffix(result.Feedback, feedbackText) {
			page.writeText(buffered)
		} else {
			page.writeHTML(buffered)
		}
		if err := buffered.Flush(); err != nil {
			return err
		}
	}
	return z.Close()
}
