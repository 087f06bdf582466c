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

// A contender is one way to hand in a class, with what grading it has cost.
type contender struct {
	name   string
	folder *courseFolder
	best   time.Duration
	peak   float64
}

// downloads grades one class as plain folders, and as downloads of students' zips.
func (b *bench) downloads() {
	c := b.course(30)
	heading("Students", "Handed in as", "Time", "To plain", "Peak memory", "To plain")
	for _, students := range []int{300, 3000} {
		b.compareDownloads(c, students)
	}
}

func (b *bench) compareDownloads(c course, students int) {
	plain := &contender{name: "plain folders", folder: b.newFolder(c), best: time.Hour}
	plain.folder.growTo(students)
	contenders := []*contender{plain}
	zips := c.studentZips(students)
	for _, platform := range platforms {
		folder := b.newFolder(c)
		var members []string
		for student, content := range zips {
			members = append(members, fmt.Sprintf(platform.path, student, 100+student), content)
		}
		folder.write("submissions/download.zip", archivetest.DeflatedZip(members...))
		contenders = append(contenders, &contender{name: platform.name, folder: folder, best: time.Hour})
	}
	check(exec.CommandContext(b.ctx, "sync").Run())
	// They take turns, so that a busy spell of the machine slows them alike.
	for range 3 {
		for _, one := range contenders {
			b.gradeOnce(one, students)
		}
	}
	for _, one := range contenders {
		fmt.Printf("| %d | %s | %v | %.2f× | %.0f MB | %.2f× |\n",
			students, one.name, short(one.best), one.best.Seconds()/plain.best.Seconds(), one.peak, one.peak/plain.peak)
		check(os.RemoveAll(one.folder.root))
	}
}

func (b *bench) gradeOnce(one *contender, students int) {
	one.folder.removeResults()
	var spent cost
	summary := b.measure(&spent, "grade", one.folder.root)
	one.best = min(one.best, spent.took)
	one.peak = max(one.peak, spent.peak)
	one.folder.checkTotals(summary, students)
}

// finalPeakMB watches a child process until it exits, and returns its peak memory.
func finalPeakMB(pid int) (peak float64) {
	for {
		now, err := readPeakMB(pid)
		if err != nil {
			return peak
		}
		peak = now
		time.Sleep(2 * time.Millisecond)
	}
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
