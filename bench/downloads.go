package main

import (
	"fmt"
	"os"
	"os/exec"
	"time"

	"example.com/tempter/test/archivetest"
)

// platforms gives the path of a student's zip in each download, as a format of
// the student's number and id.
var platforms = []struct{ name, path string }{
	{name: "Moodle zip", path: "Student %d_%d_assignsubmission_file/hw.zip"},
	{name: "Canvas zip", path: "student%d_%d_9000_hw.zip"},
}

// A submissionLayout is one way to store a class's submissions, with the best time
// and the peak memory of grading it.
type submissionLayout struct {
	name   string
	folder *courseFolder
	best   time.Duration
	peak   float64
}

// downloads grades one class as plain folders, and as downloads of students' zips.
func (b *bench) downloads() {
	c := b.course(30)
	printHeader("Students", "Submitted as", "Time", "Ratio to plain folders", "Peak memory", "Ratio to plain folders")
	for _, students := range []int{300, 3000} {
		b.compareDownloads(c, students)
	}
}

func (b *bench) compareDownloads(c course, students int) {
	plain := &submissionLayout{name: "plain folders", folder: b.newFolder(c), best: time.Hour}
	plain.folder.growTo(students)
	layouts := []*submissionLayout{plain}
	zips := c.studentZips(students)
	for _, platform := range platforms {
		folder := b.newFolder(c)
		var members []string
		for student, content := range zips {
			members = append(members, fmt.Sprintf(platform.path, student, 100+student), content)
		}
		folder.write("submissions/download.zip", archivetest.DeflatedZip(members...))
		layouts = append(layouts, &submissionLayout{name: platform.name, folder: folder, best: time.Hour})
	}
	check(exec.CommandContext(b.ctx, "sync").Run())
	// They take turns, so that load on the machine affects them equally.
	for range 3 {
		for _, candidate := range layouts {
			b.gradeOnce(candidate, students)
		}
	}
	for _, candidate := range layouts {
		fmt.Printf("| %d | %s | %v | %.2f× | %.0f MB | %.2f× |\n",
			students, candidate.name, round3(candidate.best), candidate.best.Seconds()/plain.best.Seconds(), candidate.peak, candidate.peak/plain.peak)
		check(os.RemoveAll(candidate.folder.root))
	}
}

func (b *bench) gradeOnce(candidate *submissionLayout, students int) {
	candidate.folder.removeResults()
	var used usage
	summary := b.measure(&used, "grade", candidate.folder.root)
	candidate.best = min(candidate.best, used.took)
	candidate.peak = max(candidate.peak, used.peak)
	candidate.folder.checkTotals(summary, students)
}

func (c course) studentZips(students int) (zips []string) {
	for student := range students {
		var members []string
		for input := range c.inputs {
			members = append(members, fmt.Sprint(input, ".out"), c.submission(student, input))
		}
		zips = append(zips, archivetest.DeflatedZip(members...))
	}
	return zips
}
