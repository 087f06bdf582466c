package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"example.com/tempter/internal/setter/gen"
)

// A course has inputs of 100 cases, and one submission in ten is wrong.
type course struct{ inputs, answers []string }

func (b *bench) course(inputs int) (c course) {
	for i := range inputs {
		input, answers := b.generate(gen.Contest, 100, uint64(i))
		c.inputs = append(c.inputs, input+terminator)
		c.answers = append(c.answers, answers)
	}
	return c
}

func (c course) submission(student, input int) string {
	if (student+input)%10 != 0 {
		return c.answers[input]
	}
	lines := strings.Fields(c.answers[input])
	wrong := student / 10 % 10 * 11 // one of ten cases, from the first to the last
	lines[wrong] = map[string]string{"YES": "NO", "NO": "YES"}[lines[wrong]]
	return strings.Join(lines, "\n") + "\n"
}

// checkTotals fails unless what `tempter grade` printed is right for that many students.
func (c course) checkTotals(summary string, students int) {
	tenth := len(c.inputs) * students / 10
	want := fmt.Sprintf("AC %d, WA %d,", 9*tenth, tenth)
	if !strings.Contains(summary, want) {
		check(fmt.Errorf("want %s and got %s", want, summary))
	}
}

// A courseFolder writes a course to disk. Equal files are hard links, or making
// and removing them would take most of the time.
type courseFolder struct {
	course
	root      string
	originals map[string]string // the first path of each content
	students  int
}

// newFolder returns a folder that has the course's inputs, and no students.
func (b *bench) newFolder(c course) *courseFolder {
	f := &courseFolder{course: c, root: must(os.MkdirTemp(b.tempDir, "course")), originals: map[string]string{}}
	check(os.Mkdir(filepath.Join(f.root, "inputs"), 0o700))
	check(os.Mkdir(filepath.Join(f.root, "submissions"), 0o700))
	for i, input := range c.inputs {
		f.write(fmt.Sprintf("inputs/%d.in", i), input)
	}
	return f
}

func (f *courseFolder) write(name, content string) {
	path := filepath.Join(f.root, name)
	original, ok := f.originals[content]
	if ok {
		check(os.Link(original, path))
		return
	}
	f.originals[content] = path
	check(os.WriteFile(path, []byte(content), 0o600))
}

// growTo adds students' plain folders until there are that many.
func (f *courseFolder) growTo(students int) {
	for ; f.students < students; f.students++ {
		home := fmt.Sprint("submissions/", f.students)
		check(os.Mkdir(filepath.Join(f.root, home), 0o700))
		for i := range f.inputs {
			f.write(fmt.Sprintf("%s/%d.out", home, i), f.submission(f.students, i))
		}
	}
}

// removeResults deletes what earlier runs wrote.
func (f *courseFolder) removeResults() {
	check(os.RemoveAll(filepath.Join(f.root, "reports")))
	check(os.RemoveAll(filepath.Join(f.root, "outputs")))
}

// grading compares `tempter grade` on a directory with reading the same files.
func (b *bench) grading() {
	const inputs = 300
	f := b.newFolder(b.course(inputs))
	defer os.RemoveAll(f.root)
	readAll := func() {
		check(exec.CommandContext(b.ctx, "find", f.root+"/inputs", f.root+"/submissions", "-type", "f", "-exec", "cat", "{}", "+").Run())
	}
	grade := func() {
		summary := must(exec.CommandContext(b.ctx, cli, "grade", f.root).Output())
		f.checkTotals(string(summary), f.students)
	}
	printHeader("Inputs × students", "cat", "First run", "Next run")
	for _, students := range []int{300, 3000} {
		f.growTo(students)
		check(exec.CommandContext(b.ctx, "sync").Run())
		cat := time.Hour
		first := time.Hour
		next := time.Hour
		for range 3 {
			f.removeResults()
			cat = min(cat, timed(readAll))
			first = min(first, timed(grade))
			next = min(next, timed(grade))
		}
		fmt.Printf("| %d × %d | %v | %v, %.1f× | %v, %.1f× |\n",
			inputs, students, round3(cat), round3(first), first.Seconds()/cat.Seconds(), round3(next), next.Seconds()/cat.Seconds())
	}
}
