package roster

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// exports has each platform's list of two students, and its import file for
// scores of 2 and of none, out of 3.
var exports = []struct{ platform, export, people, sheet, advice string }{
	{
		platform: Canvas,
		export: "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),HW (8),Final Score\n,,,,,Manual Posting,,\n    Points Possible,,,,,5,10.00,(read only)\n" +
			"\"Un, Élève\",101,007,-e1,A,4,,80\n=Two,102,,,A,5,9,90\n",
		people: "101 Un, Élève|102 =Two",
		sheet:  "\ufeffStudent,ID,SIS User ID,SIS Login ID,Section,HW (8)\nPoints Possible,,,,,3\n\"Un, Élève\",101,007,-e1,A,2\n'=Two,102,,,A,\n",
		advice: "out of 10.00",
	},
	{
		platform: Canvas, export: "Student,ID,Quiz (7)\nMögliche Punkte,,5\nOne,101,\nTwo,102,\n", people: "101 One|102 Two",
		sheet: "Student,ID,Section,HW\nPoints Possible,,,3\nOne,101,,2\nTwo,102,,\n",
	},
	{
		platform: Moodle,
		export:   "Identifier,Full name,Grade,Maximum grade,Last modified (grade),Feedback comments\nParticipant 11,One,,100.00,-,\nParticipant 12,+Two,50.00,100.00,-,\n",
		people:   "11 One|12 +Two",
		sheet:    "Identifier,Full name,Grade,Maximum grade,Last modified (grade),Feedback comments\nParticipant 11,One,66.67,100.00,-,\nParticipant 12,'+Two,,100.00,-,\n",
	},
	{
		platform: Moodle,
		export:   "Kennung,Name,Bewertung,Bestwertung,Zuletzt (Bewertung)\nTeilnehmer/in11,One,,\"10,00\",-\nTeilnehmer/in12,Two,,\"10,00\",-\n",
		people:   "11 One|12 Two",
		sheet:    "Kennung,Name,Bewertung,Bestwertung,Zuletzt (Bewertung)\nTeilnehmer/in11,One,\"6,67\",\"10,00\",-\nTeilnehmer/in12,Two,,\"10,00\",-\n",
	},
	{
		platform: Blackboard,
		export:   "Last Name,First Name,Username,Quiz [Total Pts: 5 Score] |1,HW [Total Pts: 3 Score] |2\nOne,Student,s1,4,\nTwo,Student,s2,5,\n",
		people:   "s1 Student One|s2 Student Two",
		sheet:    `"Last Name","First Name","Username","HW [Total Pts: 3 Score] |2"` + "\n" + `"One","Student","s1","2"` + "\n" + `"Two","Student","s2",""` + "\n",
	},
	{
		platform: Canvas, export: "Student,ID,SIS User ID,HW (1),HW (2)\nOne,101,1.2E+11,,\nTwo,102,,,\n", people: "101 One|102 Two", advice: "go into neither",
		sheet: "Student,ID,Section,HW\nPoints Possible,,,3\nOne,101,,2\nTwo,102,,\n",
	},
	{
		platform: Moodle, export: "Identifier,Grade,Maximum Grade,Feedback comments\nParticipant 1,,3,- good\nParticipant 2,,3,\n", people: "1 |2 ",
		sheet: "Identifier,Grade,Maximum Grade\nParticipant 1,2.00,3\nParticipant 2,,3\n",
	},
	{
		platform: Blackboard, export: "Username,Other\ns1,\ns2,\n", people: "s1 |s2 ", advice: "as text",
		sheet: `"Username","HW [Total Pts: 3 Score]"` + "\n" + `"s1","2"` + "\n" + `"s2",""` + "\n",
	},
	{
		platform: Brightspace,
		export:   "OrgDefinedId,Username,Last Name,First Name,Quiz Points Grade <Numeric MaxPoints:5>,End-of-Line Indicator\n#001,#s1,One,Student,4,#\n#002,#s2,Two,Student,5,#\n",
		people:   "001 Student One|002 Student Two",
		sheet:    "OrgDefinedId,Username,HW Points Grade,End-of-Line Indicator\n#001,#s1,2,#\n#002,#s2,,#\n",
	},
	{
		platform: Plain, export: "id,name,email\n007,Élève,e@example.com\n-2,@Two,\n", people: "007 Élève|-2 @Two",
		sheet: "\ufeffid,name,email,HW\n007,Élève,e@example.com,2\n-2,'@Two,,\n",
	},
}

func people(t *testing.T, text string) (*Roster, string) {
	t.Helper()
	r, err := Read([]byte(text))
	if err != nil {
		t.Fatalf("%v, in %q", err, text)
	}
	var list []string
	for _, p := range r.People {
		list = append(list, p.ID+" "+p.Name)
	}
	return r, strings.Join(list, "|")
}

func TestEachPlatformGetsItsOwnDialectBack(t *testing.T) {
	for _, c := range exports {
		r, _ := people(t, c.export)
		if r.Platform != c.platform {
			t.Errorf("%s's passes for %s's", c.platform, r.Platform)
		}
		sheet, advice := r.Import(Marks{Title: "HW", Max: 3, Scores: map[string]int{r.People[0].ID: 2}})
		if want := strings.ReplaceAll(c.sheet, "\n", "\r\n"); string(sheet) != want {
			t.Errorf("%s:\n got %q\nwant %q", c.platform, sheet, want)
		}
		if !strings.Contains(advice, c.advice) || c.advice == "" && advice != "" {
			t.Errorf("%s: the advice is %q", c.platform, advice)
		}
	}
}

// separatedBy replaces the commas that are not in quotes.
func separatedBy(separator, text string) string {
	parts := strings.Split(text, `"`)
	for i := 0; i < len(parts); i += 2 {
		parts[i] = strings.ReplaceAll(parts[i], ",", separator)
	}
	return strings.Join(parts, `"`)
}

func TestHoweverASpreadsheetSavedIt(t *testing.T) {
	for _, c := range exports {
		header, rows, _ := strings.Cut(c.export, "\n")
		utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(separatedBy("\t", c.export))
		western, _ := charmap.Windows1252.NewEncoder().String(c.export)
		for how, text := range map[string]string{
			"as exported":  c.export,
			"semicolons":   "sep=;\n" + separatedBy(";", c.export),
			"UTF-16, tabs": utf16,
			"Windows-1252": western,
			"upper case":   strings.ToUpper(header) + "\n" + rows,
			"a title":      "\ufeffThe \"class\n\n,,\n" + c.export,
			"empty rows":   strings.ReplaceAll(c.export, "\n", ",,\r\n\r\n,,\r\n"),
			"old Mac":      strings.ReplaceAll(c.export, "\n", "\r"),
		} {
			if _, got := people(t, text); got != c.people {
				t.Errorf("%s, %s: got %q", c.platform, how, got)
			}
		}
	}
}

func TestARosterIsTakenWholeOrNotAtAll(t *testing.T) {
	for text, want := range map[string]string{
		"":                                   "line 1: found no header",
		"a,b\n1,2\n":                         "line 1: found no header",
		"PK\x03\x04":                         "line 1: this is a spreadsheet's own file",
		"title\nid,name\n":                   "line 2: no student",
		"id,name\n1,One\n\n,Two\n":           "line 4: the row \",Two\" has no id",
		"id,name\ns1,One\nS1,Two\n":          "line 3: the id \"S1\" is on line 2",
		"id,name\n1,One\n2,Two, Student\n":   "line 3: the row has 3 cells",
		"id,name\n1,\"One\n2,Two\n":          "line 2: a quote is not closed",
		"id,name\n1,One\n2;Two\n":            "line 3: \"2;Two\" is one cell",
		"id,name\n1.23E+11,One\n":            "line 2: a spreadsheet has turned",
		"id,name\n1,One\nTotal,\n":           "line 3: \"Total\" has no name",
		"Student,ID,Section\nOne, Two,1\n":   "line 2: \"Two\" is no id",
		"Identifier,Grade\nParticipant,10\n": "line 2: the row",
	} {
		_, err := Read([]byte(text))
		if !errors.As(err, new(*Error)) || !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestAScaledScoreNeverPassesTheMaximum(t *testing.T) {
	if got := scale(3, 3, 9.999, "9.999"); got != "9.99" {
		t.Errorf("got %s", got)
	}
}
