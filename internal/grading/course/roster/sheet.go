package roster

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Marks are one assignment's scores.
type Marks struct {
	Title  string
	Max    int
	Scores map[string]int // by id; a student without one is left blank
}

func (m Marks) cell(p Person) string {
	if score, ok := m.Scores[p.ID]; ok {
		return strconv.Itoa(score)
	}
	return ""
}

// findColumn returns the one column of a header whose name, the pattern's first
// group, is the marks' title. With several there is none, and advice.
func (m Marks) findColumn(header []string, pattern *regexp.Regexp) (column int, advice string) {
	var found []string
	for _, cell := range header {
		if match := pattern.FindStringSubmatch(cell); match != nil && (sameTitle(match[1], m.Title) || cell == m.Title) {
			found = append(found, cell)
		}
	}
	switch len(found) {
	case 0:
		return -1, ""
	case 1:
		return slices.Index(header, found[0]), ""
	}
	return -1, fmt.Sprintf("the roster has the columns %q and %q, so the scores go into neither; give one of those as the assignment", found[0], found[1])
}

// checkMax returns advice if a platform's column is out of other points than the scores are.
func (m Marks) checkMax(points string) string {
	theirs, ok := parseNumber(points)
	if !ok || theirs == float64(m.Max) {
		return ""
	}
	return fmt.Sprintf("the column %q is out of %s, and these scores are out of %d; change its points, or they will count for the wrong share", m.Title, points, m.Max)
}

func parseNumber(text string) (float64, bool) {
	n, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	return n, err == nil && n > 0 && n < 1e9
}

// Import returns the file that takes the marks back to the roster's platform, and
// anything to know before uploading it.
func (r *Roster) Import(m Marks) (content []byte, advice string) {
	d := dialects[slices.IndexFunc(dialects, func(d dialect) bool { return d.platform() == r.Platform })]
	rows, advice := d.sheet(r, m)
	var out bytes.Buffer
	if r.Platform == Blackboard { // which quotes every cell
		for _, row := range rows {
			for i := range row {
				row[i] = `"` + strings.ReplaceAll(row[i], `"`, `""`) + `"`
			}
			out.WriteString(strings.Join(row, ",") + "\r\n")
		}
	} else {
		w := csv.NewWriter(&out)
		w.UseCRLF = true
		_ = w.WriteAll(rows) // to memory
	}
	if utf8.RuneCount(out.Bytes()) < out.Len() { // Excel needs the mark to read UTF-8
		return append([]byte("\ufeff"), out.Bytes()...), advice
	}
	return out.Bytes(), advice
}

// A kept is a column of the export that the import has too.
type kept struct {
	title string
	isID  bool // so it must come back unchanged
}

// keep returns the header and the students' rows, cut down to the columns that the
// export has of those, and with the scores under a last title.
func (r *Roster) keep(columns []kept, m Marks, scoreTitle string) [][]string {
	t := table{header: r.Header}
	rows := make([][]string, 1+len(r.People))
	for _, c := range columns {
		column := t.column(c.title)
		isDamaged := func(p Person) bool { return c.isID && reformatted.MatchString(p.Cells[column]) }
		if column < 0 || slices.ContainsFunc(r.People, isDamaged) { // never the main id, which Read has checked
			continue
		}
		rows[0] = append(rows[0], c.title)
		for i, p := range r.People {
			cell := p.Cells[column]
			if !c.isID {
				cell = AsText(cell)
			}
			rows[1+i] = append(rows[1+i], cell)
		}
	}
	rows[0] = append(rows[0], AsText(scoreTitle))
	for i, p := range r.People {
		rows[1+i] = append(rows[1+i], m.cell(p))
	}
	return rows
}

// formula finds where a spreadsheet could begin one: at the start of a cell, or
// after what some locales and importers take for a separator.
var formula = regexp.MustCompile(`(^|[;\t\r\n])([\s"]*[-=+@＝＋－＠])`)

// AsText returns a cell that no spreadsheet takes for a formula.
func AsText(cell string) string { return formula.ReplaceAllString(cell, "$1'$2") }
