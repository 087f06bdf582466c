package roster

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// moodle is an assignment's grading worksheet:
// "Identifier,Full name,…,Grade,Maximum Grade,…,Last modified (grade),Feedback comments".
// Its titles are in the user's language, but its columns keep their order.
type moodle struct{}

// moodleIdentifier matches "Participant 11", in any language.
var moodleIdentifier = regexp.MustCompile(`^\pL\D*?(\d+)$`)

func (moodle) platform() string { return Moodle }

func (d moodle) recognises(t table) bool {
	if t.has("Identifier") && t.has("Grade") {
		return true
	}
	lastModified := slices.IndexFunc(t.header, func(title string) bool { return strings.HasSuffix(title, ")") })
	isOther := func(row []string) bool { return !moodleIdentifier.MatchString(row[0]) }
	_, maximum := d.gradeColumns(t)
	return maximum > 0 && lastModified > maximum && !t.has("ID", "Username") && !slices.ContainsFunc(t.rows, isOther)
}

// gradeColumns finds Grade and the maximum; -1 for one that is not there. In
// another language, the maximum is the last column with one number all the way down.
func (moodle) gradeColumns(t table) (grade, maximum int) {
	if t.has("Identifier") && t.has("Grade") {
		return t.column("Grade"), t.column("Maximum Grade")
	}
	for column := len(t.header) - 1; column >= 2 && len(t.rows) > 0; column-- {
		_, isNumber := parseNumber(t.rows[0][column])
		differs := func(row []string) bool { return row[column] != t.rows[0][column] }
		if isNumber && !slices.ContainsFunc(t.rows, differs) {
			return column - 1, column
		}
	}
	return -1, -1
}

func (d moodle) person(t table, row []string) (Person, bool) {
	p := Person{Name: t.cell(row, "Full name"), OtherIDs: []string{t.cell(row, "Email address"), t.cell(row, "ID number")}}
	if !t.has("Identifier", "Full name") {
		p.Name = row[1]
	}
	if m := moodleIdentifier.FindStringSubmatch(row[max(t.column("Identifier"), 0)]); m != nil {
		p.ID = m[1]
	}
	return p, true
}

func (d moodle) sheet(r *Roster, m Marks) (rows [][]string, advice string) {
	t := table{header: r.Header}
	for _, p := range r.People {
		t.rows = append(t.rows, p.Cells)
	}
	grade, maximum := d.gradeColumns(t)
	rows = [][]string{worksheetRow(r.Header)}
	for _, p := range r.People {
		row := worksheetRow(p.Cells)
		row[grade] = m.cell(p)
		score, isScored := m.Scores[p.ID]
		limit, hasLimit := parseNumber(at(p.Cells, maximum))
		switch {
		case !hasLimit:
			advice = "the worksheet gives no maximum grade, so the scores are not scaled"
		case isScored:
			row[grade] = scale(score, m.Max, limit, p.Cells[maximum])
		}
		rows = append(rows, row)
	}
	// Moodle would store a comment with the mark that keeps it text. Without the column, it leaves them be.
	comments := t.column("Feedback comments")
	isMarked := func(p Person) bool { return comments >= 0 && worksheetRow(p.Cells)[comments] != p.Cells[comments] }
	if slices.ContainsFunc(r.People, isMarked) {
		for i := range rows {
			rows[i] = slices.Delete(rows[i], comments, comments+1)
		}
	}
	return rows, advice
}

// worksheetRow copies a row as text. A lone dash is Moodle's own, for no date.
func worksheetRow(cells []string) []string {
	row := slices.Clone(cells)
	for i, cell := range row {
		if cell != "-" {
			row[i] = AsText(cell)
		}
	}
	return row
}

// scale returns a score out of limit, with the decimal mark of like. It never
// rounds past the limit, as Moodle would skip such a grade without a word.
func scale(score, outOf int, limit float64, like string) string {
	hundredths := min(math.Round(100*limit*float64(score)/float64(outOf)), math.Floor(100*limit+1e-6))
	text := strconv.FormatFloat(hundredths/100, 'f', 2, 64)
	if strings.Contains(like, ",") {
		return strings.Replace(text, ".", ",", 1)
	}
	return text
}
