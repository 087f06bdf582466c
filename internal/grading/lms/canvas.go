package lms

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/grading/marks"
)

// canvas puts every file of a download in one folder:
//
//	NAME[_LATE]_USERID_ATTACHMENTID_FILE
//	NAME[_LATE]_USERID_text.html
//	[LATE_]anon_ID_ATTACHMENTID_FILE
//	NAMEUSERID_question_QUESTIONID_ATTACHMENTID_FILE    for a quiz
//
// Its export is "Student,ID,SIS User ID,SIS Login ID,Section,TITLE (N),…".
type canvas struct{}

var (
	canvasNamed = lazyRegexp(`^([\pL\pM\pN_-]*?)(_LATE|_late)?_([1-9]\d*)_(.+)$`)
	canvasAnon  = lazyRegexp(`^(LATE_|late_)?anon_([A-Za-z0-9]+)_(.+)$`)
	canvasQuiz  = lazyRegexp(`^([\pL\pM\pN_-]*?)([1-9]\d*)_question_\d+_(\d+_.+)$`)
	canvasFile  = lazyRegexp(`^([1-9]\d*)_(.+)$|^(?:text|link)\.html$`)
	// canvasMarker is what a student would not put into a name of their own.
	canvasMarker = lazyRegexp(`LATE_|^anon_|_question_|_text\.html$|_\d{3,}_\d{4,}_`)
	// A second upload of a.out is called a-1.out, and one of x.tar.gz x.tar-1.gz.
	canvasRepeat  = lazyRegexp(`(?:-\d+)+(\.[^.]*)$`)
	canvasTarball = lazyRegexp(`(?i)\.tar-\d+\.gz$`)

	canvasHeading  = lazyRegexp(`^(.*) \(\d+\)()$`)
	canvasPassFail = lazyRegexp(`(?i)^((in)?complete|pass|fail)$`)
	// An import silently ignores a column whose title holds one of these.
	canvasReserved = lazyRegexp(`(Current|Final|Override) (Score|Points|Grade|Status)`)
)

// uploads needs more evidence than the other platforms do, since a student may call
// a file run_1_2_a.out, and staff may call a folder cs_101_2_name.
func (c canvas) uploads(folder Folder) (map[string]Upload, error) {
	uploads := map[string]Upload{}
	names := map[string]bool{} // of those who have a file that is named as answers are
	for _, name := range folder.Names {
		if u, ok := c.parse(name); ok && !folder.AnswersInput(name) {
			uploads[name] = u
			if _, isAnswers := layout.CutAnswerExt(name); folder.IsFile(name) && (isAnswers || layout.IsArchive(name)) {
				names[u.Claims[0].Name] = true
			}
		}
	}
	isEvident := 2*len(uploads) > len(folder.Names) && (len(names) >= 2 || slices.ContainsFunc(folder.Names, canvasMarker().MatchString))
	if !slices.ContainsFunc(slices.Collect(maps.Keys(uploads)), folder.IsFile) || !folder.IsStaffs && !isEvident {
		return nil, nil
	}
	c.groupAttempts(uploads)
	return uploads, nil
}

func (canvas) parse(name string) (Upload, bool) {
	u := Upload{Attempt: &Attempt{}}
	anonymous := canvasAnon().FindStringSubmatch(name)
	named := canvasNamed().FindStringSubmatch(name)
	switch quiz := canvasQuiz().FindStringSubmatch(name); {
	case quiz != nil:
		u.Claims = []Claim{claimWithID(quiz[1], quiz[2], JoinedNumber)}
		u.File = quiz[3]
	case anonymous != nil:
		u.Attempt.Late = anonymous[1] != ""
		u.Claims = []Claim{{Label: "anon_" + anonymous[2], ID: anonymous[2], IDKind: UnlistedNumber}}
		u.File = anonymous[3]
	case named != nil && named[1] == strings.ToLower(named[1]):
		u.Attempt.Late = named[2] != ""
		u.Claims = []Claim{claimWithID(named[1], named[3], UserNumber)}
		u.File = named[4]
	}
	attachment := canvasFile().FindStringSubmatch(u.File)
	switch {
	case attachment == nil:
		return Upload{}, false
	case u.File == "text.html":
		u.Typed = u.File
	case u.File == "link.html":
		u.Err = tree.InputError("it is a link, which is not followed; hand in the file itself")
	default:
		u.File = canvasTarball().ReplaceAllString(attachment[2], ".tar.gz")
		if u.Claims[0].IDKind != JoinedNumber { // a quiz's files answer its questions, and none replaces another
			u.Attempt.Order, _ = strconv.ParseInt(attachment[1], 10, 64) // attachments are numbered in order
		}
		u.Attempt.Label = "attachment " + attachment[1]
		u.ReturnPrefix = u.Claims[0].Label + "_" + attachment[1] + "_"
	}
	return u, true
}

// groupAttempts makes a student's files one attempt, except those that a later
// upload of the same name has replaced.
func (canvas) groupAttempts(uploads map[string]Upload) {
	type file struct{ student, name string }
	fileOf := func(u Upload) file {
		return file{student: u.Claims[0].ID, name: canvasRepeat().ReplaceAllString(u.File, "$1")}
	}
	lastOfFile := map[file]int64{}
	lastOfStudent := map[string]int64{}
	for _, u := range uploads {
		f := fileOf(u)
		lastOfFile[f] = max(lastOfFile[f], u.Attempt.Order)
		lastOfStudent[f.student] = max(lastOfStudent[f.student], u.Attempt.Order)
	}
	for _, u := range uploads {
		f := fileOf(u)
		if u.Attempt.Order == lastOfFile[f] {
			u.Attempt.Order = lastOfStudent[f.student]
		}
	}
}

func (canvas) isExport(t table) bool {
	hasOwnColumn := t.has("Section", "SIS User ID", "SIS Login ID")
	hasOtherID := func(row []string) bool { return strings.Trim(t.cell(row, "ID"), "0123456789") != "" }
	looksTyped := t.column("Student") > t.column("ID") || t.has("Email") || slices.ContainsFunc(t.rows, hasOtherID)
	return t.has("ID") && (t.has("Student") && (hasOwnColumn || !looksTyped) || t.has("Last Name") && t.has("SIS Login ID"))
}

// person skips the rows that Canvas puts under the header, which have none of a student's ids.
func (canvas) person(t table, row []string) (Person, bool) {
	p := Person{
		ID:       t.cell(row, "ID"),
		Name:     t.cell(row, "Student") + t.fullName(row),
		OtherIDs: []string{t.cell(row, "SIS User ID"), t.cell(row, "SIS Login ID")},
	}
	return p, p.ID+strings.Join(p.OtherIDs, "")+t.cell(row, "Section") != ""
}

func (canvas) column(r *Roster, title string) *Column {
	column := findColumn(r, title, canvasHeading())
	for _, row := range r.otherRows {
		if row[0] != "" { // "Points Possible", in any language
			column.points = cmp.Or(column.points, at(row, column.index))
		}
	}
	if slices.ContainsFunc(column.Cells, func(cell marks.Cell) bool { return canvasPassFail().MatchString(cell.Mark) }) {
		column.Problem = fmt.Sprintf("the column %q holds complete and incomplete, and Canvas takes any score above 0 as complete; "+
			"display its grade as Points, and export the roster again", column.Title)
	}
	reserved := canvasReserved().FindString(column.heading)
	if reserved != "" {
		column.Problem = fmt.Sprintf("Canvas ignores a column whose title holds %q; give the assignment another title", reserved)
	}
	return column
}

// importRows always has Section, which Canvas needs. It takes SIS User ID only together with SIS Login ID.
func (canvas) importRows(c *Column, marks []string) [][]string {
	ids := c.roster.intact("SIS User ID", "SIS Login ID")
	if !slices.Contains(ids, "SIS Login ID") {
		ids = nil
	}
	rows := c.rows(marks, slices.Concat([]string{"Student", "ID"}, ids, []string{"Section"})...)
	points := make([]string, len(rows[0]))
	points[0] = "Points Possible"
	points[len(points)-1] = c.withoutGrouping(c.points)
	return slices.Insert(rows, 1, points)
}
