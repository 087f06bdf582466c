package lms

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// blackboard puts every file of a download in one folder, with a receipt for each
// attempt:
//
//	TITLE_USERNAME_attempt_2026-03-02-10-15-00_FILE
//	TITLE_USERNAME_attempt_2026-03-02-10-15-00.txt
//
// Both the title and the user name may hold "_". The receipt tells them apart.
//
// Its export is `"Last Name","First Name","Username",…,"TITLE [Total Pts: 2 Score] |123456"`.
type blackboard struct{}

var (
	blackboardName = lazyRegexp(`^(.+?_.+?)_attempt_(\d{4}(?:-\d\d){5})(?:(\.txt)|_(.+))?$`)
	// A receipt starts "Name: First Last (USERNAME)", in the user's language.
	blackboardReceipt = lazyRegexp(`^(?:[^\r\n:：]*[:：])?([^\r\n]*)[(（]([^()（）\r\n]+)[)）][ \t]*(?:\r|\n|$)`)
	// typedInReceipt finds the first field of a receipt, which holds any typed text.
	typedInReceipt = lazyRegexp(`(?s)\n[^\n:]+:[ \t]*\r?\n(.*?)(?:\n[^\n:]+:[ \t]*\r?\n|$)`)

	blackboardHeading  = lazyRegexp(`^(.*?) *(?:\[[^\d\]]*([\d.,]*)[^\]]*\] *)?\|\d+$`)
	blackboardNoPoints = lazyRegexp(`\d (Percentage|Letter|Complete/Incomplete)\]`)
)

// receiptName is the file name given to a receipt, which has none.
const receiptName = "receipt"

func (b blackboard) uploads(folder Folder) (map[string]Upload, error) {
	uploads := map[string]Upload{}
	starts := map[string]string{}   // TITLE_USERNAME, by the upload's name
	receipts := map[string]string{} // a receipt's name, by TITLE_USERNAME
	for _, name := range folder.Names {
		m := blackboardName().FindStringSubmatch(name)
		if m == nil {
			continue
		}
		u := Upload{File: m[4], IsReceipt: m[3] != "", Attempt: &Attempt{}}
		if at, err := time.Parse("2006-01-02-15-04-05", m[2]); err == nil {
			u.Attempt = &Attempt{Order: at.Unix(), Label: at.Format(time.DateTime)}
		}
		if u.IsReceipt {
			u.File = receiptName
			u.Typed = receiptName
			receipts[m[1]] = name
		}
		uploads[name] = u
		starts[name] = m[1]
	}
	users, err := b.findUsers(folder, slices.Compact(slices.Sorted(maps.Values(starts))), receipts)
	for name, u := range uploads {
		user := users[starts[name]]
		u.Claims = []Claim{user}
		u.Assignment = strings.TrimSuffix(starts[name], "_"+user.ID)
		uploads[name] = u
	}
	return uploads, err
}

// findUsers cuts the title off each of the sorted starts. It reads a receipt only if
// names are needed, or where the last title found leaves a doubt.
func (blackboard) findUsers(folder Folder, starts []string, receipts map[string]string) (map[string]Claim, error) {
	users := map[string]Claim{}
	title := ""
	for _, start := range starts {
		user, hasTitle := strings.CutPrefix(start, title)
		name := ""
		if !hasTitle || strings.Contains(user, "_") || folder.NeedsName(user) {
			receipt, err := folder.ReadFile(receipts[start], 1024)
			if err != nil {
				return nil, err
			}
			m := blackboardReceipt().FindSubmatch(receipt)
			if m != nil && strings.HasSuffix(start, "_"+string(m[2])) {
				title = strings.TrimSuffix(start, string(m[2]))
				name = strings.TrimSpace(string(m[1]))
			} else if !hasTitle || title == "" {
				title = sharedTitle(start, starts)
			}
		}
		user = strings.TrimPrefix(start, title)
		claim := Claim{Label: user, ID: user, IDKind: Login}
		if folder.NeedsName(user) && !strings.Contains(user, " ") { // a group's receipt names only its uploader
			claim.Name = name
		}
		users[start] = claim
	}
	return users, nil
}

// sharedTitle returns the longest title that start shares with all that begin
// with its first word. Too short a title gives odd names, but never merges two.
func sharedTitle(start string, starts []string) string {
	first := start[:strings.IndexByte(start, '_')+1]
	title := start[:strings.LastIndexByte(start[:len(start)-1], '_')+1]
	for _, other := range starts {
		for strings.HasPrefix(other, first) && !strings.HasPrefix(other, title) {
			title = title[:strings.LastIndexByte(title[:len(title)-1], '_')+1]
		}
	}
	return title
}

// isExport needs more than a Username column, which many class lists have.
func (b blackboard) isExport(t table) bool {
	return t.has("Username") && (b.hasGradeColumn(t) || t.has("Last Access") && t.has("Availability"))
}

func (blackboard) hasGradeColumn(t table) bool {
	return slices.ContainsFunc(t.header, blackboardHeading().MatchString)
}

func (blackboard) person(t table, row []string) (Person, bool) {
	return Person{ID: t.cell(row, "Username"), Name: t.fullName(row), OtherIDs: []string{t.cell(row, "Student ID")}}, true
}

func (blackboard) column(r *Roster, title string) *Column {
	c := findColumn(r, title, blackboardHeading())
	if blackboardNoPoints().MatchString(c.heading) {
		c.Problem = fmt.Sprintf("the column %q does not hold points; set its primary display to Score, and export the roster again", c.heading)
	}
	return c
}

func (blackboard) importRows(c *Column, marks []string) [][]string {
	return c.rows(marks, c.roster.intact("Last Name", "First Name", "Username")...)
}
