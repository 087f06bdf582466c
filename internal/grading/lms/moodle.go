package lms

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// moodle gives each student or group a folder, or in a flat download a prefix:
//
//	Full Name_ID_assignsubmission_file/a.out
//	Full Name_ID_assignsubmission_file_a.out
//	Full Name_ID_assignsubmission_onlinetext/onlinetext.html
//
// Its export is one assignment's grading worksheet:
// "Identifier,Full name,…,Grade,Maximum Grade,…,Last modified (grade),Feedback comments".
// The headings are in the user's language. English and German ones are known. In
// other languages, columns are found by their order.
type moodle struct{}

const (
	moodleMarker = "_assignsubmission_"
	// moodleAnonymous is everyone's name under blind marking.
	moodleAnonymous = "Participant"
)

var (
	// moodleIdentifier matches "Participant 11", in any language.
	moodleIdentifier = lazyRegexp(`^(\pL\D*?)(\d+)$`)
	moodleSubmitted  = lazyRegexp(`(?i)^(submitted|(zur bewertung )?abgegeben)`)
	moodleAwaited    = lazyRegexp(`(?i)reopened|extension|geöffnet|verläng`)
	moodleNo         = lazyRegexp(`(?i)^(no|nein|non|nee|não|nej|nie|нет|否|いいえ)$`)
)

func (moodle) uploads(folder Folder) (map[string]Upload, error) {
	uploads := map[string]Upload{}
	for _, name := range folder.Names {
		label, rest, ok := strings.Cut(name, moodleMarker)
		file := strings.TrimLeftFunc(rest, unicode.IsLower)
		if !ok || label == "" || strings.HasPrefix(file, ".") { // a zipped folder is recognised once it is opened
			continue
		}
		claim := Claim{Label: label, Name: label, IDKind: AssignmentNumber}
		cut := strings.LastIndexByte(label, '_')
		if cut > 0 {
			claim = claimWithID(label[:cut], label[cut+1:], AssignmentNumber)
		}
		if claim.Name == moodleAnonymous {
			claim.Name = ""
		}
		u := Upload{Claims: []Claim{claim}, File: strings.TrimPrefix(file, "_")}
		if strings.HasPrefix(rest, "onlinetext") {
			u.Typed = "onlinetext.html"
		}
		uploads[name] = u
	}
	return uploads, nil
}

// MoodleFolder returns the folder by which Moodle knows whose files are in an
// uploaded zip. Moodle splits it at each "_", so the name may hold none.
func MoodleFolder(name, id string) string {
	name = strings.ReplaceAll(cmp.Or(name, moodleAnonymous), "_", " ")
	return SafeName(name) + "_" + SafeName(id) + moodleMarker + "file/"
}

// RosterOfMoodlePaths returns the names and ids of those paths that are in a [MoodleFolder].
func RosterOfMoodlePaths(paths []string) *Roster {
	uploads, _ := moodle{}.uploads(Folder{Names: paths}) // it reads no file
	r := &Roster{Platform: Moodle}
	for _, path := range paths {
		for _, claim := range uploads[path].Claims {
			r.People = append(r.People, Person{ID: claim.ID, Name: claim.Name})
		}
	}
	return r
}

func (moodle) hasKnownHeadings(t table) bool {
	return t.has("Identifier") && t.has("Grade") || t.has("Bewertung") && t.has("Zuletzt geändert (Bewertung)")
}

// isDate reports whether a heading is one of the two "Last modified (…)".
func (moodle) isDate(heading string) bool {
	return strings.HasSuffix(heading, ")") || strings.HasSuffix(heading, "）")
}

func (m moodle) isExport(t table) bool {
	if m.hasKnownHeadings(t) {
		return true
	}
	_, maximum := m.gradeColumns(t)
	lacksIdentifier := func(row []string) bool { return !moodleIdentifier().MatchString(row[0]) }
	return maximum > 0 && slices.IndexFunc(t.header, m.isDate) > maximum &&
		!t.has("ID", "Username") && !slices.ContainsFunc(t.rows, lacksIdentifier)
}

// gradeColumns finds Grade and Maximum Grade, or -1. In an unknown language, the
// maximum is the last column that has one number all the way down.
func (m moodle) gradeColumns(t table) (grade, maximum int) {
	if m.hasKnownHeadings(t) {
		return t.column("Grade", "Bewertung"), t.column("Maximum Grade", "Bestwertung")
	}
	for column := len(t.header) - 1; column >= 2 && len(t.rows) > 0; column-- {
		points, _ := parseNumber(t.rows[0][column])
		differs := func(row []string) bool { return row[column] != t.rows[0][column] }
		if points.value > 0 && !slices.ContainsFunc(t.rows, differs) {
			return column - 1, column
		}
	}
	return -1, -1
}

func (m moodle) person(t table, row []string) (Person, bool) {
	identifier := moodleIdentifier().FindStringSubmatch(row[max(t.column("Identifier"), 0)])
	p := Person{
		ID:       at(identifier, 2),
		Name:     t.cell(row, "Full name", "Vollständiger Name"),
		Alias:    at(identifier, 1),
		OtherIDs: []string{t.cell(row, "Email address", "E-Mail-Adresse"), t.cell(row, "ID number", "ID-Nummer"), t.cell(row, "Username", "Anmeldename")},
		Group:    t.cell(row, "Group", "Gruppe"),
	}
	if p.Name == "" && !m.hasKnownHeadings(t) {
		p.Name = row[1]
	}
	return p, true
}

func (m moodle) column(r *Roster, _ string) *Column {
	t := r.table
	grade, maximum := m.gradeColumns(t)
	c := newColumn(r, grade, "")
	c.Title = at(t.header, grade)
	c.points = at(t.rows[0], maximum)
	c.hasFixedDecimals = true
	c.Advice = `tick "Allow updating records that have been modified more recently in Moodle than in the spreadsheet", or Moodle may skip rows`
	if t.has("Scale", "Skala", "Bewertungsskala") {
		c.Problem = "the assignment is graded on a scale of words, and Moodle skips numbers; set its grade type to Point, and download the worksheet again"
	}

	canChange := t.column("Grade can be changed", "Bewertung kann geändert werden")
	submittedAt := t.column("Last modified (submission)", "Zuletzt geändert (Abgabe)")
	if !m.hasKnownHeadings(t) {
		canChange = maximum + 1
		submittedAt = slices.IndexFunc(t.header[:m.lastDate(t)], m.isDate)
	}
	for i, row := range t.rows {
		if moodleNo().MatchString(at(row, canChange)) {
			c.Cells[i].Excused = "locked"
		}
		c.Cells[i].IsAwaited = moodleAwaited().MatchString(t.cell(row, "Status"))
		hasDate := strings.ContainsAny(at(row, submittedAt), "0123456789")
		c.Cells[i].IsSubmitted = moodleSubmitted().MatchString(t.cell(row, "Status")) || hasDate && !m.hasKnownHeadings(t)
	}
	return c
}

// lastDate returns the column of "Last modified (grade)", or else the last column.
func (m moodle) lastDate(t table) int {
	for column, heading := range slices.Backward(t.header) {
		if m.isDate(heading) {
			return column
		}
	}
	return len(t.header) - 1
}

// importRows leaves out the feedback comments. Importing them would erase any
// comment that was written after the export.
func (m moodle) importRows(c *Column, marks []string) [][]string {
	t := c.roster.table
	comments := t.column("Feedback comments", "Feedback als Kommentar")
	width := len(t.header)
	if comments < 0 {
		width = max(m.lastDate(t), c.index) + 1
	}
	copyRow := func(cells []string, mark string) (row []string) {
		for column, cell := range cells[:width] {
			switch {
			case column == comments:
			case column == c.index:
				row = append(row, mark)
			case cell == "-": // Moodle's own, for no date
				row = append(row, cell)
			default:
				row = append(row, AsText(cell))
			}
		}
		return row
	}
	rows := [][]string{copyRow(t.header, t.header[c.index])}
	for i, mark := range marks {
		if mark != "" {
			rows = append(rows, copyRow(t.rows[i], mark))
		}
	}
	return rows
}
