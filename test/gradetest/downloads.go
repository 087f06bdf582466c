package gradetest

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/tempter/internal/files/store"
	"example.com/tempter/test/archivetest"
	"example.com/tempter/test/storetest"
)

// Work is one student's files, by name.
type Work map[string]string

// A Layout names files as one shape of one platform's download does. Student
// number n is called "Student n", and has the id 100+n.
type Layout struct {
	Name string
	row  string // a format of the number and the id, as are the others
	// start precedes the name of each file, and earlier that of an earlier attempt's.
	start, earlier string
	extras         func(students int) []string
}

// Layouts has every shape.
var Layouts = []Layout{
	{Name: "Canvas", row: "student%d_%d", start: "student%d_%d_9000_", earlier: "student%d_%d_8000_"},
	{Name: "Canvas, late", row: "student%d_%d", start: "student%d_LATE_%d_9000_"},
	{Name: "Moodle", row: "Student %d_%d", start: "Student %d_%d_assignsubmission_file/"},
	{Name: "Moodle before 4.1", row: "Student %d_%d", start: "Student %d_%d_assignsubmission_file_/"},
	{Name: "Moodle, flat", row: "Student %d_%d", start: "Student %d_%d_assignsubmission_file_"},
	{
		Name: "Blackboard", row: "s%d_%d", extras: receipts,
		start: "HW_1_s%d_%d_attempt_2026-03-02-21-30-00_", earlier: "HW_1_s%d_%d_attempt_2026-03-02-09-00-00_",
	},
	{
		Name: "Brightspace", row: "Student %d_%d", extras: func(int) []string { return []string{"index.html", "<html>"} },
		start: "%[2]d-55 - Student %[1]d - Mar 2, 2026 1040 PM/", earlier: "%[2]d-55 - Student %[1]d - Mar 2, 2026 915 AM/",
	},
	{
		Name: "Brightspace, flat", row: "Student %d_%d",
		start: "%[2]d-55 - Student %[1]d - Mar 2, 2026 1040 PM - ", earlier: "%[2]d-55 - Student %[1]d - Feb 28, 2026 1140 PM - ",
	},
	{Name: "Gradescope", row: "Student %d_%d", start: "assignment_7_export/submission_%d%d/", extras: gradescopeMetadata},
}

func receipts(students int) (pairs []string) {
	for n := range students {
		user := fmt.Sprintf("s%d_%d", n, 100+n)
		pairs = append(pairs, "HW_1_"+user+"_attempt_2026-03-02-21-30-00.txt", fmt.Sprintf("Name: Student %d (%s)\n", n, user))
	}
	return pairs
}

func gradescopeMetadata(students int) []string {
	var text strings.Builder
	for n := range students {
		fmt.Fprintf(&text, "submission_%d%d:\n  :submitters:\n  - :name: Student %[1]d\n    :sid: '%[2]d'\n", n, 100+n)
	}
	return []string{"assignment_7_export/submission_metadata.yml", text.String()}
}

// Row returns the name of a student's row.
func (d Layout) Row(student int) string { return fmt.Sprintf(d.row, student, 100+student) }

// Download returns a class's files, as pairs of a path and its content. By chance
// a student has packed them, or has an earlier attempt with junk in each.
func (d Layout) Download(rng *rand.Rand, class []Work) (pairs []string) {
	for student, work := range class {
		var files []string
		for _, name := range slices.Sorted(maps.Keys(work)) {
			files = append(files, name, work[name])
		}
		switch rng.IntN(4) {
		case 0:
			files = []string{"hw.zip", archivetest.Zip(files...)}
		case 1:
			files = []string{"hw.tar.gz", archivetest.TarGz(files...)}
		}
		hasEarlier := d.earlier != "" && rng.IntN(2) == 0 && !strings.HasPrefix(files[0], "hw.")
		for file := range slices.Chunk(files, 2) {
			pairs = append(pairs, fmt.Sprintf(d.start, student, 100+student)+file[0], file[1])
			if hasEarlier {
				pairs = append(pairs, fmt.Sprintf(d.earlier, student, 100+student)+file[0], "junk")
			}
		}
	}
	if d.extras != nil {
		pairs = append(pairs, d.extras(len(class))...)
	}
	return pairs
}

// Put stores pairs of a path and its content in a place: a folder, a .zip or a .tar.gz.
func Put(t *testing.T, s store.Store, place string, pairs []string) {
	t.Helper()
	switch {
	case strings.HasSuffix(place, ".zip"):
		storetest.Write(t, s, place, archivetest.Zip(pairs...))
	case strings.HasSuffix(place, ".tar.gz"):
		storetest.Write(t, s, place, archivetest.TarGz(pairs...))
	default:
		for pair := range slices.Chunk(pairs, 2) {
			storetest.Write(t, s, place+pair[0], pair[1])
		}
	}
}
