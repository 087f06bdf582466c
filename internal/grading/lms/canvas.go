package lms

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/tree"
)

// canvas puts every file of a download in one folder:
//
//	NAME[_LATE]_USERID_ATTACHMENTID_FILE
//	NAME[_LATE]_USERID_text.html
//	[LATE_]anon_ID_ATTACHMENTID_FILE
//
// Its export is "Student,ID,SIS User ID,SIS Login ID,Section,TITLE (N),…".
type canvas struct{}

var (
	canvasNamed = regexp.MustCompile(`^([\pL\pM\pN_-]*?)(_LATE|_late)?_([1-9]\d*)_(.+)$`)
	canvasAnon  = regexp.MustCompile(`^(LATE_|late_)?anon_([A-Za-z0-9]+)_(.+)$`)
	canvasFile  = regexp.MustCompile(`^([1-9]\d*)_(.+)$|^(?:text|link)\.html$`)
	// With only one student, it takes a marker or ids of a realistic size to be sure.
	canvasMarker = regexp.MustCompile(`LATE_|^anon_|_text\.html$|_\d{3,}_\d{4,}_`)
	canvasDate   = regexp.MustCompile(`^20\d\d([01]\d[0-3]\d)?$`)
	// A second upload of a.out is called a-1.out, and one of x.tar.gz x.tar-1.gz.
	canvasRepeat  = regexp.MustCompile(`(?:-\d+)+(\.[^.]*)$`)
	canvasTarball = regexp.MustCompile(`(?i)\.tar-\d+\.gz$`)

	canvasHeading = regexp.MustCompile(`^(.*) \(\d+\)()$`)
	// An import silently ignores a column whose title holds one of these.
	canvasReserved = regexp.MustCompile(`(Current|Final|Override) (Score|Points|Grade|Status)`)
)

const pointsPossible = "Points Possible"

func (canvas) name() string { return Canvas }

func (canvas) mayBeUpload(name string) bool {
	return strings.Count(name, "_") >= 2 && strings.ContainsAny(name, "0123456789")
}

// uploads needs more evidence than the other platforms do, since a student may call
// a file run_1_2_a.out, and staff may call a folder cs_101_2_name.
func (c canvas) uploads(folder Folder) (map[string]Upload, error) {
	uploads := map[string]Upload{}
	nameOfID := map[string]string{}
	names := map[string]bool{}
	var hasFile, hasWork, hasMarker bool
	for _, name := range folder.Names {
		u, ok := c.parse(name)
		if !ok || folder.AnswersInput(name) {
			continue
		}
		claim := u.Claims[0]
		known, ok := nameOfID[claim.ID]
		if ok && known != claim.Name {
			return nil, nil
		}
		nameOfID[claim.ID] = claim.Name
		names[claim.Name] = true
		uploads[name] = u
		hasFile = hasFile || folder.IsFile(name)
		hasWork = hasWork || u.Typed != "" || mayHoldAnswers(u.File)
		hasMarker = hasMarker || canvasMarker.MatchString(name) && !canvasDate.MatchString(claim.ID)
	}
	isMostOfFolder := 2*len(uploads) > len(folder.Names)
	hasSeveralNames := len(names) >= 2
	isEvident := isMostOfFolder && (hasWork && hasSeveralNames || hasMarker && (hasWork || hasSeveralNames))
	if !hasFile || !folder.IsStaffs && !isEvident {
		return nil, nil
	}
	c.groupAttempts(uploads)
	return uploads, nil
}

// mayHoldAnswers reports whether a file is named as answers, an archive or a document.
func mayHoldAnswers(name string) bool {
	_, isAnswers := layout.CutAnswerExt(name)
	return isAnswers || layout.IsArchive(name) || tree.FormatByExt(name).Name != ""
}

func (canvas) parse(name string) (Upload, bool) {
	u := Upload{Attempt: &Attempt{}}
	anonymous := canvasAnon.FindStringSubmatch(name)
	named := canvasNamed.FindStringSubmatch(name)
	switch {
	case anonymous != nil:
		u.Attempt.Late = anonymous[1] != ""
		u.Claims = []Claim{{Label: "anon_" + anonymous[2], ID: anonymous[2], IDKind: UnlistedNumber}}
		u.File = anonymous[3]
	case named != nil && named[1] == strings.ToLower(named[1]):
		u.Attempt.Late = named[2] != ""
		u.Claims = []Claim{claimWithID(named[1], named[3], UserNumber)}
		u.Claims[0].Account = named[3]
		u.File = named[4]
	}
	attachment := canvasFile.FindStringSubmatch(u.File)
	switch {
	case attachment == nil:
		return Upload{}, false
	case u.File == "text.html":
		u.Typed = u.File
	case u.File == "link.html":
		u.Problem = "the student handed in a link, which is not followed"
	default:
		u.File = canvasTarball.ReplaceAllString(attachment[2], ".tar.gz")
		u.Attempt.Order, _ = strconv.ParseInt(attachment[1], 10, 64) // attachments are numbered in order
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
		return file{student: u.Claims[0].ID, name: canvasRepeat.ReplaceAllString(u.File, "$1")}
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

// person skips the rows that Canvas puts under the header, which have no id.
func (c canvas) person(t table, row []string) (Person, bool) {
	p := Person{
		ID:       t.cell(row, "ID"),
		Name:     t.cell(row, "Student") + t.fullName(row),
		OtherIDs: []string{t.cell(row, "SIS User ID"), t.cell(row, "SIS Login ID")},
	}
	return p, p.ID != "" || strings.TrimSpace(p.Name) != "" && !c.isPointsRow(t, row)
}

// isPointsRow recognises the row of each column's maximum. In another language it
// is above the students, and has numbers but nothing that a student has.
func (canvas) isPointsRow(t table, row []string) bool {
	if strings.Contains(headingKey(strings.Join(row, "")), headingKey(pointsPossible)) {
		return true
	}
	isNumber := func(cell string) bool {
		_, ok := parseNumber(cell)
		return ok
	}
	hasID := func(row []string) bool { return t.cell(row, "ID") != "" }
	above := t.rows[:max(slices.IndexFunc(t.rows, hasID), 0)]
	isAbove := slices.ContainsFunc(above, func(other []string) bool { return slices.Equal(other, row) })
	studentCells := t.cell(row, "SIS User ID") + t.cell(row, "SIS Login ID") + t.cell(row, "Section")
	return isAbove && studentCells == "" && slices.ContainsFunc(row, isNumber)
}

func (c canvas) column(r *Roster, title string) *Column {
	column := findColumn(r, title, canvasHeading)
	t := r.table()
	t.rows = slices.Concat(r.OtherRows, t.rows)
	for _, row := range r.OtherRows {
		if c.isPointsRow(t, row) {
			column.points = at(row, column.index)
		}
	}
	reserved := canvasReserved.FindString(column.heading)
	if reserved != "" {
		column.Problem = fmt.Sprintf("Canvas ignores a column whose title holds %q; give the assignment another title", reserved)
	}
	return column
}

func (canvas) importRows(c *Column, marks []string) [][]string {
	t := c.roster.table()
	fields := []field{
		{heading: "Student", value: func(p Person) string { return AsText(p.Name) }},
		{heading: "ID", value: func(p Person) string { return p.ID }},
	}
	login := t.idFields("SIS Login ID")
	if login != nil { // Canvas takes SIS User ID only together with it
		fields = slices.Concat(fields, t.idFields("SIS User ID"), login)
	}
	section := t.column("Section") // Canvas needs the column, even if it is empty
	fields = append(fields, field{heading: "Section", value: func(p Person) string { return AsText(at(p.Cells, section)) }})

	points := make([]string, len(fields)+1)
	points[0] = pointsPossible
	points[len(fields)] = AsText(cmp.Or(c.points, strconv.Itoa(c.maxScore)))
	return slices.Insert(c.rows(fields, marks), 1, points)
}
