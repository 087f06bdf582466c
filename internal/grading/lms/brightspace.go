package lms

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"
)

// brightspace makes a folder for each upload, or in a flat download a prefix:
//
//	ID-NUMBER - First Last - May 18, 2025 1224 PM/a.out
//	ID-NUMBER - First Last - May 18, 2025 1224 PM - a.out
//
// Its export is "OrgDefinedId,Username,Last Name,First Name,TITLE Points Grade <…>,End-of-Line Indicator",
// with "#" before each id and at the end of each row.
type brightspace struct{}

var (
	brightspaceName = lazyRegexp(
		`^(\d+)-\d+ - (.+?) - ((?:\pL+\.? \d\d?|\d\d? \pL+\.?),? \d{4} \d\d?[:_]?\d\d(?:\pZ?[AaPp]\.?[Mm]\.?)?)(?: - (.+))?$`)
	brightspaceTime    = lazyRegexp(`^(?:(\pL{3})\S* (\d+)|(\d+) (\pL{3})\S*?),? (\d{4}) (\d\d?)[:_]?(\d\d)\pZ?([AaPp])?`)
	brightspaceHeading = lazyRegexp(`^(.*) Points Grade(?: <(?:.*?MaxPoints:([\d.,]+))?.*)?$`)
)

const endOfLine = "End-of-Line Indicator"

// otherMonths has the French, Spanish, Portuguese and Dutch months whose first
// three letters are neither English nor ambiguous.
var otherMonths = map[string]string{
	"ene": "Jan", "fév": "Feb", "fev": "Feb", "mrt": "Mar", "avr": "Apr", "abr": "Apr", "mai": "May", "mei": "May",
	"aoû": "Aug", "ago": "Aug", "set": "Sep", "out": "Oct", "okt": "Oct", "déc": "Dec", "dic": "Dec", "dez": "Dec",
}

func (b brightspace) uploads(folder Folder) (map[string]Upload, error) {
	uploads := map[string]Upload{}
	for _, name := range folder.Names {
		m := brightspaceName().FindStringSubmatch(name)
		if m == nil {
			continue
		}
		uploads[name] = Upload{
			Claims:       []Claim{claimWithID(m[2], m[1], UnlistedNumber)},
			File:         m[4],
			Attempt:      &Attempt{Order: b.parseTime(m[3]), Label: m[3]},
			ReturnPrefix: strings.TrimSuffix(name, " - "+m[4]) + "/",
		}
	}
	return uploads, nil
}

// parseTime returns a Unix time, or 0 for a text that it cannot read.
func (brightspace) parseTime(text string) int64 {
	m := brightspaceTime().FindStringSubmatch(text)
	if m == nil {
		return 0
	}
	month := m[1] + m[4]
	month = cmp.Or(otherMonths[strings.ToLower(norm.NFC.String(month))], month)
	pattern := "Jan 2 2006 15:04"
	english := fmt.Sprintf("%s %s %s %s:%s", month, m[2]+m[3], m[5], m[6], m[7])
	if m[8] != "" {
		pattern = "Jan 2 2006 3:04PM"
		english += strings.ToUpper(m[8]) + "M"
	}
	at, err := time.Parse(pattern, english)
	if err != nil {
		return 0
	}
	return at.Unix()
}

func (brightspace) isExport(t table) bool {
	return t.has("OrgDefinedId") || t.has("Username") && t.has(endOfLine)
}

func (brightspace) person(t table, row []string) (Person, bool) {
	number := strings.TrimPrefix(t.cell(row, "OrgDefinedId"), "#")
	user := strings.TrimPrefix(t.cell(row, "Username"), "#")
	return Person{ID: cmp.Or(number, user), Name: t.fullName(row), OtherIDs: []string{user, t.cell(row, "Email")}}, true
}

func (brightspace) column(r *Roster, title string) *Column {
	c := findColumn(r, title, brightspaceHeading())
	c.heading = cmp.Or(at(brightspaceHeading().FindStringSubmatch(c.heading), 1), c.heading) + " Points Grade"
	return c
}

func (brightspace) importRows(c *Column, marks []string) [][]string {
	rows := c.rows(marks, c.roster.intact("OrgDefinedId", "Username")...)
	rows[0] = append(rows[0], endOfLine)
	for i := 1; i < len(rows); i++ {
		rows[i] = append(rows[i], "#")
	}
	return rows
}
