package course

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"time"

	"example.com/tempter/internal/grading/course/roster"
)

// brightspace makes a folder for each upload, or in a flat download the start of a name:
//
//	ID-NUMBER - First Last - May 18, 2025 1224 PM/a.out
//	ID-NUMBER - First Last - May 18, 2025 1224 PM - a.out
type brightspace struct{}

var (
	brightspaceName = regexp.MustCompile(
		`^(\d+)-\d+ - (.+?) - ((?:\pL+\.? \d\d?|\d\d? \pL+\.?),? \d{4} \d\d?[:_]?\d\d(?:\pZ?[AaPp]\.?[Mm]\.?)?)(?: - (.+))?$`)
	brightspaceTime = regexp.MustCompile(`^(?:(\pL{3})\S* (\d+)|(\d+) (\pL{3})\S*?),? (\d{4}) (\d\d?)[:_]?(\d\d)\pZ?([AaPp])?`)
)

func (brightspace) title() string { return roster.Brightspace }

func (brightspace) resembles(name string) bool { return strings.Count(name, " - ") >= 2 }

func (brightspace) read(folder folderView) (map[string]upload, error) {
	uploads := map[string]upload{}
	for _, name := range folder.names {
		m := brightspaceName.FindStringSubmatch(name)
		if m == nil {
			continue
		}
		who := personWithID(m[2], m[1])
		who.account = who.id
		uploads[name] = upload{people: []person{who}, file: m[4], attempt: &Attempt{Order: brightspaceOrder(m[3]), Label: m[3]}}
	}
	return uploads, nil
}

// otherMonths has the French, Spanish, Portuguese and Dutch months whose first
// three letters are neither English nor ambiguous.
var otherMonths = map[string]string{
	"ene": "Jan", "fév": "Feb", "fev": "Feb", "mrt": "Mar", "avr": "Apr", "abr": "Apr", "mai": "May", "mei": "May",
	"aoû": "Aug", "ago": "Aug", "set": "Sep", "out": "Oct", "okt": "Oct", "déc": "Dec", "dic": "Dec", "dez": "Dec",
}

// brightspaceOrder returns a time that sorts, or 0 for one that it cannot read.
func brightspaceOrder(text string) int64 {
	m := brightspaceTime.FindStringSubmatch(text)
	if m == nil {
		return 0
	}
	month := m[1] + m[4]
	pattern := "Jan 2 2006 15:04"
	plain := fmt.Sprintf("%s %s %s %s:%s", cmp.Or(otherMonths[fold(month)], month), m[2]+m[3], m[5], m[6], m[7])
	if m[8] != "" {
		pattern = "Jan 2 2006 3:04PM"
		plain += strings.ToUpper(m[8]) + "M"
	}
	at, err := time.Parse(pattern, plain)
	if err != nil {
		return 0
	}
	return at.Unix()
}
