package lms

import (
	"encoding/csv"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"example.com/tempter/test/storetest"
)

// exports has each platform's list of two students, and its import file if the first
// scores 2 out of 3 and the second has no mark.
var exports = []struct{ platform, export, people, file, remark string }{
	{
		platform: Canvas,
		export: "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),HW (8),Final Score\n,,,,,Manual Posting,,\n    Points Possible,,,,,5,\"1,000.00\",(read only)\n" +
			"\"Un, Élève\",101,007,-e1,A,4,,80\n=Two,102,,,A,5,9,90\n",
		people: "101 Un, Élève|102 =Two",
		file:   "\ufeffStudent,ID,SIS User ID,SIS Login ID,Section,HW (8)\nPoints Possible,,,,,1000.00\n\"Un, Élève\",101,007,-e1,A,666.67\n",
	},
	{
		platform: Canvas, export: "Student,ID,SIS User ID,Quiz (7)\nMögliche Punkte,,,5\n=One,101,7,\nTwo,102,8,\n", people: "101 =One|102 Two",
		remark: `has no column "HW"`,
	},
	{
		platform: Canvas, export: "Student,ID,SIS User ID,SIS Login ID,HW (1),HW (2)\nOne,101,1.2E+11,s1,,\nTwo,102,,,,\n", people: "101 One|102 Two",
		remark: "one of those whole headings",
	},
	{
		platform: Canvas, export: "Student,ID,SIS User ID,SIS Login ID,HW (1)\nMögliche Punkte,,,,6\n=One,101,1.2E+11,s1,\nTwo,102,,,\n", people: "101 =One|102 Two",
		file: "Student,ID,SIS Login ID,Section,HW (1)\nPoints Possible,,,,6\n'=One,101,s1,,4\n",
	},
	{
		platform: Moodle, people: "11 +One|12 Two", remark: "Allow updating records",
		export: "Identifier,Full name,Grade,Maximum grade,Last modified (grade),Feedback comments\nParticipant 11,+One,,100.00,-,Good\nParticipant 12,Two,50.00,100.00,-,\n",
		file:   "Identifier,Full name,Grade,Maximum grade,Last modified (grade)\nParticipant 11,'+One,66.67,100.00,-\n",
	},
	{
		platform: Moodle, people: "11 One|12 Two", remark: "Allow updating records",
		export: "ID,Vollständiger Name,Bewertung,Bestwertung,Zuletzt geändert (Bewertung),Feedback als Kommentar\nTeilnehmer/in11,One,,\"10,00\",-,\nTeilnehmer/in12,Two,,\"10,00\",-,\n",
		file:   "\ufeffID,Vollständiger Name,Bewertung,Bestwertung,Zuletzt geändert (Bewertung)\nTeilnehmer/in11,One,\"6,67\",\"10,00\",-\n",
	},
	{
		platform: Moodle, people: "11 One|12 Two", remark: "Allow updating records",
		export: "Identifiant,Nom,Note,Maximum,Modification (note),Commentaires\nParticipant11,One,,10.00,-,Bien\nParticipant12,Two,,10.00,-,\n",
		file:   "Identifiant,Nom,Note,Maximum,Modification (note)\nParticipant11,One,6.67,10.00,-\n",
	},
	{
		platform: Moodle, export: "Identifier,Grade,Scale\nParticipant 1,,Pass\nParticipant 2,,Pass\n", people: "1 |2 ", remark: "scale of words",
	},
	{
		platform: Blackboard,
		export:   "Last Name,First Name,Username,Quiz [Total Pts: 5 Score] |1,HW [Total Pts: 30 Score] |2\nOne,Student,s1,4,\nTwo,Student,s2,5,\n",
		people:   "s1 Student One|s2 Student Two",
		file:     `"Last Name","First Name","Username","HW [Total Pts: 30 Score] |2"` + "\n" + `"One","Student","s1","20"` + "\n",
	},
	{
		platform: Blackboard, export: "Username,Other |1\ns1,\ns2,\n", people: "s1 |s2 ", remark: `has no column "HW"`,
	},
	{
		platform: Brightspace,
		export:   "OrgDefinedId,Username,Last Name,First Name,HW Points Grade <Numeric MaxPoints:6 Weight:5>,End-of-Line Indicator\n#001,#s1,One,Student,,#\n#002,#s2,Two,Student,5,#\n",
		people:   "001 Student One|002 Student Two",
		file:     "OrgDefinedId,Username,HW Points Grade,End-of-Line Indicator\n#001,#s1,4,#\n",
	},
	{platform: Plain, export: "id,name,email\n-2,@Élève,e@example.com\n007,Two,\n", people: "-2 @Élève|007 Two", file: "\ufeffid,name,email,HW\n-2,'@Élève,e@example.com,2\n"},
	{platform: Plain, export: "Student ID,Name,E-mail\n1,One,\n2,Two,\n", people: "1 One|2 Two", file: "Student ID,Name,E-mail,HW\n1,One,,2\n"},
	{platform: Plain, export: "Surname,First name,Username\nOne,S,s1\nTwo,T,s2\n", people: "s1 S One|s2 T Two", file: "Username,First name,Surname,HW\ns1,S,One,2\n"},
	{platform: Plain, export: "ID,Name,Surname\n1,S,One\n2,T Two,Two\n", people: "1 S One|2 T Two", file: "ID,Name,Surname,HW\n1,S,One,2\n"},
	{
		platform: Plain, people: "s@x S One|t@x T Two", remark: "grading worksheet",
		export: "First name,Surname,ID number,Email address,Assignment: HW (Real),Last downloaded from this course\nS,One,,s@x,-,1\nT,Two,7,t@x,-,1\n",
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
		column := r.Column("HW", 3)
		mark, _ := column.Mark(column.Cells[0], 2)
		file := column.File([]string{mark, ""})
		want := strings.ReplaceAll(c.file, "\n", "\r\n")
		if column.Problem == "" && string(file) != want {
			t.Errorf("%s:\n got %q\nwant %q", c.platform, file, want)
		}
		remark := column.Problem + column.Advice
		if !strings.Contains(remark, c.remark) || c.remark == "" && remark != "" {
			t.Errorf("%s: the problem and advice are %q", c.platform, remark)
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

// workbook returns a CSV file as Excel would save it, with numbers as numbers.
func workbook(t *testing.T, text string) string {
	t.Helper()
	r := csv.NewReader(strings.NewReader(text))
	r.FieldsPerRecord = -1
	rows, err := r.ReadAll()
	storetest.Check(t, err)
	book := excelize.NewFile()
	for y, row := range rows {
		for x, cell := range row {
			name, err := excelize.CoordinatesToCellName(x+1, y+1)
			storetest.Check(t, err)
			number, err := strconv.ParseInt(cell, 10, 64)
			if err == nil && cell[0] != '0' {
				storetest.Check(t, book.SetCellInt("Sheet1", name, number))
			} else if cell != "" {
				storetest.Check(t, book.SetCellStr("Sheet1", name, cell))
			}
		}
	}
	content, err := book.WriteToBuffer()
	storetest.Check(t, err)
	return content.String()
}

func TestLoadFindsEitherFile(t *testing.T) {
	s := new(storetest.Memory)
	storetest.Write(t, s, "roster.xlsx", workbook(t, "id,name\n202612345678901,One\n"))
	r, err := Load(t.Context(), s, "")
	storetest.Check(t, err)
	if r.People[0].ID != "202612345678901" || r.Warnings != nil {
		t.Errorf("the workbook gives %+v", r)
	}

	storetest.Write(t, s, "roster.csv", "id,name\n2,Two\n")
	r, err = Load(t.Context(), s, "")
	storetest.Check(t, err)
	if r.People[0].ID != "2" || len(r.Warnings) != 1 {
		t.Errorf("both files give %+v", r)
	}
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
			"a workbook":   workbook(t, c.export),
			"old Mac":      strings.ReplaceAll(c.export, "\n", "\r"),
		} {
			_, got := people(t, text)
			if got != c.people {
				t.Errorf("%s, %s: got %q", c.platform, how, got)
			}
		}
	}
}

func TestARosterIsTakenWholeOrNotAtAll(t *testing.T) {
	for text, want := range map[string]string{
		"":                 "line 1: found no header",
		"a,b\n1,2\n":       "line 1: found no header",
		"PK\x03\x04":       "line 1: this workbook cannot be read",
		"\xd0\xcf\x11\xe0": "line 1: this workbook is in Excel's old format",
		"Naam,Gebruiker,HW [Punten: 1] |3\nS,s,\n": "line 1: this is Blackboard's export in another language",
		"title\nid,name\n":                         "line 2: no student",
		"id,name\n1,One\n\n,Two\n":                 "line 4: the row \",Two\" has no id",
		"id,name\ns1,One\nS1,Two\n":                "line 3: the id \"S1\" is on line 2",
		"id,name\n1,One\n2,Two, Student\n":         "line 3: the row has 3 cells",
		"id,name\n1,\"One\n2,Two\n":                "line 2: a quote is not closed",
		"id,name\n1,One\n2;Two\n":                  "line 3: \"2;Two\" is one cell",
		"id,name\n1.23E+11,One\n":                  "line 2: a spreadsheet has turned",
		"id,name\n1,One\nTotal,\n":                 "line 3: \"Total\" has no name",
		"Student,ID,Section\nOne, Two,1\n":         "line 2: \"Two\" is not a valid id",
		"Identifier,Grade\nParticipant,10\n":       "line 2: the row",
	} {
		_, err := Read([]byte(text))
		if !errors.As(err, new(*Error)) || !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestARosterOverALimitIsRefused(t *testing.T) {
	var rows strings.Builder
	for id := range maxRows + 1 {
		fmt.Fprintf(&rows, "%d,S\n", id)
	}
	wide := excelize.NewFile()
	storetest.Check(t, wide.SetCellStr("Sheet1", "XFD1", "x"))
	farCell, err := wide.WriteToBuffer()
	storetest.Check(t, err)
	for _, c := range [][2]string{
		{"id,name\n" + rows.String(), "line 100002: the file has more than 100000 rows"},
		{"id,name" + strings.Repeat(",h", maxColumns) + "\n1,S\n", "line 1: the row has more than 2000 columns"},
		{"id,name" + strings.Repeat(",h", maxColumns-2) + "\n" + rows.String(), "line 2503: the file has more than 5000000 cells"},
		{"id,name\n1,S" + strings.Repeat(",", maxCells), "line 1: the file has more than 5000000 cells"},
		{"id,name,note\n1,S," + strings.Repeat("x", maxCellBytes+1), "line 2: a cell has more than 100000 bytes"},
		{"id,name\n1," + strings.Repeat("S ", maxNameWords+1), "line 2: the name has more than 30 words"},
		{workbook(t, "id,name\n1,"+strings.Repeat("x", maxSharedText+1)), "line 1: a cell of the workbook has more than 10000 bytes"},
		{farCell.String(), "line 1: the row has more than 2000 columns"},
	} {
		if _, err := Read([]byte(c[0])); !errors.As(err, new(*Error)) || !strings.HasPrefix(err.Error(), c[1]) {
			t.Errorf("got %.200v, want %s", err, c[1])
		}
	}
}

func TestAStyleDoesNotChangeANumber(t *testing.T) {
	for _, c := range []struct {
		value        float64
		format, want string
	}{
		{value: 202612345678901, format: "General", want: "202612345678901"},
		{value: 202612345678, format: "0.00E+00", want: "202612345678"},
		{value: 1234567, format: "#,##0.00", want: "1234567"},
		{value: 123, format: "00000", want: "00123"},
		{value: 66.67, format: "0", want: "66.67"},
		{value: 46027.5, format: "yyyy-mm-dd", want: "2026-01-05"},
	} {
		book := excelize.NewFile()
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &c.format, Font: &excelize.Font{Bold: true}})
		storetest.Check(t, errors.Join(err, book.SetCellFloat("Sheet1", "A1", c.value, -1, 64), book.SetCellStyle("Sheet1", "A1", "A1", style)))
		content, err := book.WriteToBuffer()
		storetest.Check(t, err)
		if got, err := workbookAsCSV(content.Bytes()); string(got) != c.want+",\n" {
			t.Errorf("%v as %s: got %q, %v", c.value, c.format, got, err)
		}
	}
}
