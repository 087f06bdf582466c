package roster

import (
	"fmt"
	"regexp"
)

// blackboard is `"Last Name","First Name","Username",…,"TITLE [Total Pts: 2 Score] |123456"`.
type blackboard struct{}

var blackboardColumn = regexp.MustCompile(`^(.*?) *(?:\[[^\d\]]*([\d.,]*)[^\]]*\] *)?\|\d+$`)

func (blackboard) platform() string { return Blackboard }

func (blackboard) recognises(t table) bool { return t.has("Username") }

func (blackboard) person(t table, row []string) (Person, bool) {
	return Person{ID: t.cell(row, "Username"), Name: t.fullName(row), OtherIDs: []string{t.cell(row, "Student ID")}}, true
}

func (blackboard) sheet(r *Roster, m Marks) (rows [][]string, advice string) {
	title := fmt.Sprintf("%s [Total Pts: %d Score]", m.Title, m.Max)
	column, advice := m.findColumn(r.Header, blackboardColumn)
	switch {
	case column >= 0:
		title = r.Header[column]
		advice = m.checkMax(blackboardColumn.FindStringSubmatch(title)[2])
	case advice == "":
		advice = fmt.Sprintf("the roster has no column %q, so Blackboard will add the scores as text, which no total can use; "+
			"make that column there, and export the roster again", m.Title)
	}
	return r.keep([]kept{{title: "Last Name"}, {title: "First Name"}, {title: "Username", isID: true}}, m, title), advice
}
