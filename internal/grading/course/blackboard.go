package course

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"example.com/tempter/internal/grading/course/roster"
)

// blackboard puts every file in one folder, with a receipt for each attempt:
//
//	TITLE_USERNAME_attempt_2026-03-02-10-15-00_FILE
//	TITLE_USERNAME_attempt_2026-03-02-10-15-00.txt
//
// Both the title and the user name may hold "_". The receipt tells them apart.
type blackboard struct{}

var (
	blackboardName = regexp.MustCompile(`^(.+?_.+?)_attempt_(\d{4}(?:-\d\d){5})(?:(\.txt)|_(.+))?$`)
	// A receipt starts "Name: First Last (USERNAME)", in the user's language.
	blackboardReceipt = regexp.MustCompile(`^[^\r\n]*[(（]([^()（）\r\n]+)[)）][ \t]*(?:\r|\n|$)`)
)

// receiptName stands for the name that a receipt does not have.
const receiptName = "receipt"

// typedInReceipt finds the first field of a receipt, which holds any typed text.
var typedInReceipt = regexp.MustCompile(`(?s)\n[^\n:]+:[ \t]*\r?\n(.*?)(?:\n[^\n:]+:[ \t]*\r?\n|$)`)

func (blackboard) title() string { return roster.Blackboard }

func (blackboard) resembles(name string) bool { return strings.Contains(name, "_attempt_") }

func (b blackboard) read(folder folderView) (map[string]upload, error) {
	uploads := map[string]upload{}
	starts := map[string]string{} // TITLE_USERNAME, by the upload's name
	receipts := map[string]string{}
	var distinct []string
	for _, name := range folder.names {
		m := blackboardName.FindStringSubmatch(name)
		if m == nil {
			continue
		}
		u := upload{file: m[4], isReceipt: m[3] != "", attempt: &Attempt{}}
		if at, err := time.Parse("2006-01-02-15-04-05", m[2]); err == nil {
			u.attempt = &Attempt{Order: at.Unix(), Label: at.Format(time.DateTime)}
		}
		if u.isReceipt {
			u.file = receiptName
			u.typed = receiptName
			receipts[m[1]] = name
		}
		uploads[name] = u
		starts[name] = m[1]
		distinct = append(distinct, m[1])
	}
	slices.Sort(distinct)
	users, err := b.userNames(folder, slices.Compact(distinct), receipts)
	for name, u := range uploads {
		user := users[starts[name]]
		u.people = []person{{label: user, id: user, account: user}}
		uploads[name] = u
	}
	return uploads, err
}

// userNames cuts the title off each of the sorted starts. It reads a receipt
// only where the titles found so far leave a doubt.
func (blackboard) userNames(folder folderView, starts []string, receipts map[string]string) (map[string]string, error) {
	users := map[string]string{}
	title := ""
	for _, start := range starts {
		user, hasTitle := strings.CutPrefix(start, title)
		if !hasTitle || strings.Contains(user, "_") {
			receipt, err := folder.readFile(receipts[start], 1024)
			if err != nil {
				return nil, err
			}
			if m := blackboardReceipt.FindSubmatch(receipt); m != nil && strings.HasSuffix(start, "_"+string(m[1])) {
				title = strings.TrimSuffix(start, string(m[1]))
			} else if !hasTitle || title == "" {
				title = sharedTitle(start, starts)
			}
		}
		users[start] = strings.TrimPrefix(start, title)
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
