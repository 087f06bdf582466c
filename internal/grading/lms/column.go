package lms

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"example.com/tempter/internal/grading/marks"
)

// A Column is where one assignment's marks are in a roster, or where they will go.
type Column struct {
	Title string
	// Others has the quoted titles of a platform's columns, if none is the one that was asked for.
	Others  []string
	Cells   []marks.Cell // one for each of the roster's people
	Problem string       // why no mark can be imported
	Advice  string       // what to know before an upload

	roster   *Roster
	index    int    // in the roster's header; -1 for a new column
	heading  string // in the import file
	maxScore int
	points   string // the column's maximum, as the roster gives it
	decimals int    // the most that any of its marks has
	// hasFixedDecimals says that numbers have two decimals and no thousands separator.
	hasFixedDecimals bool
}

var (
	// Blackboard may follow "Needs Grading" with the mark of an earlier attempt.
	ungradedCell = lazyRegexp(`(?i)^(?:-|(needs grading|needs marking)|in progress)\s*(?:\((.*)\))?$`)
	excusedCells = map[string]string{"ex": "excused", "excused": "excused", "exempt": "excused", "n/a": "not assigned"}
)

// Column returns the column for the assignment with that title, whose scores are
// out of maxScore.
func (r *Roster) Column(title string, maxScore int) *Column {
	c := r.format.column(r, title)
	c.maxScore = maxScore
	points, _ := c.parse(c.points)
	if points.value == 0 && r.Platform != Plain && c.Problem == "" {
		c.Problem = fmt.Sprintf("the points of the column %q are %q in %s, and must be a number above 0; "+
			"set them on the platform, export the roster again, and keep the row or heading that has them", c.Title, c.points, r.File)
	}
	c.decimals = points.decimals
	for _, cell := range c.Cells {
		mark, _ := c.parse(cell.Mark)
		c.decimals = max(c.decimals, mark.decimals)
	}
	return c
}

func newColumn(r *Roster, index int, heading string) *Column {
	c := &Column{Title: heading, roster: r, index: index, heading: heading}
	for _, row := range r.rows {
		text := at(row, index)
		cell := marks.Cell{Mark: text, Excused: excusedCells[strings.ToLower(text)]}
		if ungraded := ungradedCell().FindStringSubmatch(text); ungraded != nil {
			cell = marks.Cell{Mark: ungraded[2], IsSubmitted: ungraded[1] != ""}
		}
		c.Cells = append(c.Cells, cell)
	}
	return c
}

// findColumn looks for an assignment among the roster's headings. The pattern
// matches the heading of any assignment, and captures its title and its points.
func findColumn(r *Roster, title string, pattern *regexp.Regexp) *Column {
	var exact, similar []int
	var others []string
	for i, heading := range r.header {
		itsTitle := at(pattern.FindStringSubmatch(norm.NFKC.String(heading)), 1)
		switch {
		case heading == title || itsTitle == title:
			exact = append(exact, i)
		case TitleKey(title) != "" && TitleKey(cmp.Or(itsTitle, heading)) == TitleKey(title):
			similar = append(similar, i)
		case itsTitle != "":
			others = append(others, strconv.Quote(itsTitle))
		}
	}
	found := exact
	if found == nil {
		found = similar
	}
	if len(found) != 1 {
		c := newColumn(r, -1, title)
		if found == nil && r.Platform != Plain { // its import would add one, out of the wrong points
			c.Problem = fmt.Sprintf("%s has no column %q; if the platform has none yet, make the assignment there, and export again", r.File, title)
			c.Others = others
		}
		if len(found) > 1 {
			c.Problem = fmt.Sprintf("the roster has the columns %q and %q; give one of those whole headings as its column", r.header[found[0]], r.header[found[1]])
		}
		return c
	}
	c := newColumn(r, found[0], r.header[found[0]])
	c.points = at(pattern.FindStringSubmatch(norm.NFKC.String(c.heading)), 2)
	c.Title = cmp.Or(at(pattern.FindStringSubmatch(c.heading), 1), c.heading)
	return c
}

// Points returns what the column's marks are out of.
func (c *Column) Points() float64 {
	points, _ := c.parse(c.points)
	return cmp.Or(points.value, float64(c.maxScore))
}

// Mark returns a score as the column needs it, scaled to the column's points, and whether the
// cell has a lower mark. If the cell has an equal one, it returns that very text.
func (c *Column) Mark(cell marks.Cell, score float64) (_ string, isLower bool) {
	points, _ := c.parse(c.points)
	points.value = c.Points()
	step := points.value / float64(max(c.maxScore, 1))
	exact := step * score
	// Moodle silently skips a mark above the maximum, so never round past that.
	rounded := min(math.Round(100*exact), math.Floor(100*points.value+1e-6)) / 100

	// An export without decimals shows 66.67 as 67. But its 1 is never a rounded 0.5,
	// if 1 is another possible score.
	existing, isNumber := c.parse(cell.Mark)
	difference := math.Abs(existing.value - exact)
	isRoundedExact := difference <= 0.5*math.Pow10(-min(c.decimals, 2))+1e-9 && difference < step/2
	if isNumber && (isRoundedExact || existing.value == rounded) {
		return cell.Mark, false
	}

	text := strconv.FormatFloat(rounded, 'f', -1, 64)
	if c.hasFixedDecimals {
		text = strconv.FormatFloat(rounded, 'f', 2, 64)
	}
	if points.hasDecimalComma {
		text = strings.Replace(text, ".", ",", 1)
	}
	return text, isNumber && existing.value < rounded
}

// A number is a mark or a maximum, with the way that it was written.
type number struct {
	value           float64
	decimals        int
	hasDecimalComma bool
}

var (
	plainNumber     = lazyRegexp(`^(\d{1,9})(?:([.,])(\d+))?$`)
	groupedByCommas = lazyRegexp(`^[1-9]\d{0,2}(,\d{3})+(\.\d+)?$`)
	groupedByOthers = lazyRegexp(`^[1-9]\d{0,2}([.\pZ']\d{3})+,\d+$|^[1-9]\d{0,2}([\pZ']\d{3})+$`)
	otherGroupMarks = lazyRegexp(`[.\pZ']`)
)

// withoutGrouping removes the thousands separators from "1,000.00" or "1.000,00".
func (c *Column) withoutGrouping(text string) string {
	text = norm.NFKC.String(text) // for full-width digits
	switch {
	case c.hasFixedDecimals:
	case groupedByCommas().MatchString(text):
		return strings.ReplaceAll(text, ",", "")
	case groupedByOthers().MatchString(text):
		return otherGroupMarks().ReplaceAllString(text, "")
	}
	return text
}

func (c *Column) parse(text string) (number, bool) { return parseNumber(c.withoutGrouping(text)) }

// parseNumber reads a number with a decimal point or a decimal comma.
func parseNumber(text string) (number, bool) {
	m := plainNumber().FindStringSubmatch(text)
	if m == nil {
		return number{}, false
	}
	value, err := strconv.ParseFloat(m[1]+"."+m[3], 64)
	return number{value: value, decimals: len(m[3]), hasDecimalComma: m[2] == ","}, err == nil
}
