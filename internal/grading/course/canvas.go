package course

import (
	"regexp"
	"strconv"
	"strings"

	"example.com/tempter/internal/grading/course/roster"
)

// canvas puts every file in one folder:
//
//	NAME[_LATE]_USERID_ATTACHMENTID_FILE
//	NAME[_LATE]_USERID_text.html
//	[LATE_]anon_ID_ATTACHMENTID_FILE
type canvas struct{}

var (
	canvasNamed = regexp.MustCompile(`^([\pL\pM\pN_-]*?)(_LATE|_late)?_([1-9]\d*)_(.+)$`)
	canvasAnon  = regexp.MustCompile(`^(LATE_|late_)?(anon)_([A-Za-z0-9]+)_(.+)$`)
	canvasFile  = regexp.MustCompile(`^([1-9]\d*)_(.+)$|^(?:text|link)\.html$`)
	// Where there is one student, it takes a mark or ids of a real size to tell.
	canvasTelltale = regexp.MustCompile(`LATE_|^anon_|_text\.html$|_\d{3,}_\d{4,}_`)
	canvasDate     = regexp.MustCompile(`^20\d\d([01]\d[0-3]\d)?$`)
	// A second upload of a.out is called a-1.out, and one of x.tar.gz x.tar-1.gz.
	canvasAgain   = regexp.MustCompile(`(?:-\d+)+(\.[^.]*)$`)
	canvasTarball = regexp.MustCompile(`(?i)\.tar-\d+\.gz$`)
)

func (canvas) title() string { return roster.Canvas }

func (canvas) resembles(name string) bool {
	return strings.Count(name, "_") >= 2 && strings.ContainsAny(name, "0123456789")
}

// read wants more evidence than the others do, since a student may well call a
// file run_1_2_a.out, and staff may call a folder cs_101_2_name.
func (c canvas) read(folder folderView) (map[string]upload, error) {
	uploads := map[string]upload{}
	nameOfID := map[string]string{}
	names := map[string]bool{}
	var hasFile, hasWork, hasTelltale bool
	for _, name := range folder.names {
		u, ok := c.parse(name)
		if !ok || folder.answersInput(name) {
			continue
		}
		who := u.people[0]
		if known, ok := nameOfID[who.id]; ok && known != who.name {
			return nil, nil
		}
		nameOfID[who.id] = who.name
		names[who.name] = true
		uploads[name] = u
		hasFile = hasFile || folder.isFile(name)
		hasWork = hasWork || u.typed != "" || mayBeWork(u.file)
		hasTelltale = hasTelltale || canvasTelltale.MatchString(name) && !canvasDate.MatchString(who.id)
	}
	isMostOfIt := 2*len(uploads) > len(folder.names)
	isEvident := isMostOfIt && hasWork && (len(names) >= 2 || hasTelltale)
	if !hasFile || !folder.isStaffs && !isEvident {
		return nil, nil
	}
	c.groupAttempts(uploads)
	return uploads, nil
}

// groupAttempts makes a student's files one attempt, but for those that a later
// upload of the same name has replaced.
func (canvas) groupAttempts(uploads map[string]upload) {
	type file struct{ student, name string }
	fileOf := func(u upload) file {
		return file{student: u.people[0].id, name: canvasAgain.ReplaceAllString(u.file, "$1")}
	}
	lastOfFile := map[file]int64{}
	lastOfStudent := map[string]int64{}
	for _, u := range uploads {
		f := fileOf(u)
		lastOfFile[f] = max(lastOfFile[f], u.attempt.Order)
		lastOfStudent[f.student] = max(lastOfStudent[f.student], u.attempt.Order)
	}
	for _, u := range uploads {
		if f := fileOf(u); u.attempt.Order == lastOfFile[f] {
			u.attempt.Order = lastOfStudent[f.student]
		}
	}
}

func (canvas) parse(name string) (upload, bool) {
	var who person
	var late, rest string
	if m := canvasAnon.FindStringSubmatch(name); m != nil {
		late, rest = m[1], m[4]
		who = personWithID(m[2], m[3])
	} else if m := canvasNamed.FindStringSubmatch(name); m != nil && m[1] == strings.ToLower(m[1]) {
		late, rest = m[2], m[4]
		who = personWithID(m[1], m[3])
		who.account = who.id
	}
	m := canvasFile.FindStringSubmatch(rest)
	if m == nil {
		return upload{}, false
	}
	u := upload{people: []person{who}, file: rest, attempt: &Attempt{Late: late != ""}}
	if m[1] != "" {
		u.file = canvasTarball.ReplaceAllString(m[2], ".tar.gz")
		u.attempt.Order, _ = strconv.ParseInt(m[1], 10, 64) // attachments are numbered as they come
		u.attempt.Label = "attachment " + m[1]
	} else {
		u.typed = "text.html"
	}
	return u, true
}
