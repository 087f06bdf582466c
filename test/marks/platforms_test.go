package marks

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"strings"
	"unicode"

	"example.com/tempter/test/archivetest"
)

var platforms = []string{"Canvas", "Moodle", "Blackboard", "Brightspace", "Gradescope", "folders"}

// paths returns the class's work as the platform names it.
func (c *class) paths(title string) (files []file) {
	var metadata strings.Builder
	for i, w := range c.works {
		for attempt, some := range [][]file{w.earlier, w.files} {
			for j, f := range some {
				files = append(files, file{name: c.pathOf(w, title, attempt, 90000+10*i+j, f.name), content: f.content})
			}
		}
		if c.platform == "Blackboard" && c.layout == "" {
			receipt := strings.TrimSuffix(c.pathOf(w, title, 1, 0, ""), "_") + ".txt"
			files = append(files, file{name: receipt, content: fmt.Sprintf("Name: %s (%s)\nAssignment: %s\n", w.owners[0].name(), cmp.Or(w.group, w.owners[0].login), title)})
		}
		fmt.Fprintf(&metadata, "submission_%d:\n  :submitters:\n", w.number)
		for j, p := range w.owners {
			id := p.id
			if j == 0 {
				id = w.id
			}
			fmt.Fprintf(&metadata, "  - {':name': %q, ':sid': %q, ':email': %q}\n", p.name(), id, p.email())
		}
	}
	if c.platform == "Gradescope" && c.layout == "" {
		files = append(files, file{name: "assignment_7_export/submission_metadata.yml", content: metadata.String()})
	}
	return files
}

func (c *class) pathOf(w *work, title string, attempt, attachment int, name string) string {
	p := w.owners[0]
	fullName := cmp.Or(w.group, p.name())
	if c.layout != "" {
		return strings.NewReplacer("NAME", fmt.Sprint(fullName, " ", w.number), "ID", w.id, "FILE", strings.Repeat("old ", 1-attempt)+name).Replace(c.layout)
	}
	switch c.platform {
	case "Canvas":
		notInWord := func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) }
		words := strings.FieldsFunc(strings.ToLower(cmp.Or(w.group, p.last+p.first)), notInWord)
		return fmt.Sprintf("%s_%d_%d_%s", strings.Join(words, ""), w.number, attachment, name)
	case "Moodle":
		return fmt.Sprintf("%s_%d_assignsubmission_file/%s", fullName, w.number, name)
	case "Blackboard":
		return fmt.Sprintf("%s_%s_attempt_2026-03-0%d-10-15-00_%s", title, cmp.Or(w.group, p.login), 1+attempt, name)
	case "Brightspace":
		return fmt.Sprintf("%d-55 - %s - Mar %d, 2026 915 AM/%s", w.number, fullName, 9+attempt, name)
	case "Gradescope":
		return fmt.Sprintf("assignment_7_export/submission_%d/%s", w.number, name)
	}
	return cmp.Or(w.group, w.id) + "/" + name
}

// download returns the objects that hold the class's work.
func (c *class) download(title string) (objects []file) {
	var pairs []string
	for _, f := range c.paths(title) {
		pairs = append(pairs, f.name, f.content)
		objects = append(objects, file{name: "submissions/" + c.place + f.name, content: f.content})
	}
	switch {
	case strings.HasSuffix(c.place, ".zip"):
		return []file{{name: "submissions/" + c.place, content: archivetest.Zip(pairs...)}}
	case strings.HasSuffix(c.place, ".tar.gz"):
		return []file{{name: "submissions/" + c.place, content: archivetest.TarGz(pairs...)}}
	}
	return objects
}

// rosterFormat is the platform whose export the roster is, or "plain". Work in plain
// folders may come with Canvas's.
func (c *class) rosterFormat() string {
	switch {
	case c.hasPlainRoster:
		return "plain"
	case c.platform == "folders":
		return "Canvas"
	}
	return c.platform
}

func (c *class) roster() string {
	points := fmt.Sprintf("%d.00", c.points)
	var rows [][]string
	switch c.rosterFormat() {
	case "Canvas":
		rows = [][]string{
			{"Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Quiz (7)", c.column + " (8)"},
			{"    Points Possible", "", "", "", "", "5.00", strings.Replace(points, "1000", "1,000", 1)},
		}
	case "Moodle":
		rows = [][]string{{"Identifier", "Full name", "Email address", "Status", "Group", "Grade", "Maximum Grade", "Grade can be changed", "Last modified (grade)", "Feedback comments"}}
	case "Blackboard":
		rows = [][]string{{"Last Name", "First Name", "Username", "Student ID", fmt.Sprintf("%s [Total Pts: %d Score] |8", c.column, c.points)}}
	case "Brightspace":
		rows = [][]string{{"OrgDefinedId", "Username", "Last Name", "First Name", "Email", fmt.Sprintf("%s Points Grade <Numeric MaxPoints:%d>", c.column, c.points), "End-of-Line Indicator"}}
	default:
		rows = [][]string{{"Student ID", "Name", "Username", "Email", "Week 1"}}
	}
	for _, p := range c.people {
		if !p.hasDropped {
			rows = append(rows, c.rosterRow(p, points))
		}
	}
	var text strings.Builder
	_ = csv.NewWriter(&text).WriteAll(rows) // to memory
	return text.String()
}

func (c *class) rosterRow(p *person, points string) []string {
	when := func(condition bool, text, otherwise string) string {
		if condition {
			return text
		}
		return otherwise
	}
	switch c.rosterFormat() {
	case "Canvas":
		return []string{p.last + ", " + p.first, c.rosterID(p), p.id, p.email(), "A", "3.00", when(p.isClosed, "EX", p.cell)}
	case "Moodle":
		status := when(p.isSubmitted, "Submitted for grading", when(p.hasExtension, "No submission - Extension granted until: Monday", "No submission"))
		return []string{"Participant " + c.rosterID(p), p.name(), p.email(), status, p.group, p.cell, points, when(p.isClosed, "No", "Yes"), "-", "Good"}
	case "Blackboard":
		return []string{p.last, p.first, p.login, p.id, cmp.Or(p.cell, when(p.isSubmitted, "Needs Grading", ""))}
	case "Brightspace":
		return []string{"#" + p.id, "#" + p.login, p.last, p.first, p.email(), p.cell, "#"}
	}
	return []string{p.id, p.name(), p.login, p.email(), p.cell}
}

func (c *class) rosterID(p *person) string {
	switch c.rosterFormat() {
	case "Canvas", "Moodle":
		return fmt.Sprint(p.number + c.rosterOffset)
	case "Blackboard":
		return p.login
	}
	return p.id
}

// readMarks returns the marks that an import file would set, by the roster's id.
func (c *class) readMarks(text string) (map[string]string, error) {
	rows, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(text, "\ufeff"))).ReadAll()
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	columns := map[string]struct{ id, mark int }{
		"Canvas": {id: 1, mark: 5}, "Moodle": {id: 0, mark: 5}, "Blackboard": {id: 2, mark: 3}, "Brightspace": {id: 0, mark: 2}, "plain": {id: 0, mark: 3},
	}[c.rosterFormat()]
	marks := map[string]string{}
	for _, row := range rows[1:] {
		if row[0] != "Points Possible" {
			marks[strings.TrimPrefix(strings.TrimPrefix(row[columns.id], "Participant "), "#")] = row[columns.mark]
		}
	}
	return marks, nil
}
