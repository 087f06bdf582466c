package main

import (
	"errors"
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
		c.inputs, c.answers = append(c.inputs, input+terminator), append(c.answers, answers)
	}
	return c
}

func (c course) submission(student, input int) string {
	if (student+input)%10 != 0 {
		return c.answers[input]
	}
	lines, wrong := strings.Fields(c.answers[input]), student/10%10*11
	lines[wrong] = map[string]string{"YES": "NO", "NO": "YES"}[lines[wrong]]
	return strings.Join(lines, "\n") + "\n"
}

func (b *bench) grading() {
	const inputs = 300
	c, root := b.course(inputs), filepath.Join(b.scratch, "course")
	defer os.RemoveAll(root)
	// Equal files are hard links, or making and removing them takes most of the time.
	originals := map[string]string{}
	write := func(folder, ext string, content func(input int) string) {
		check(os.MkdirAll(filepath.Join(root, folder), 0o700))
		for i := range inputs {
			path, text := filepath.Join(root, folder, fmt.Sprint(i, ext)), content(i)
			if original, ok := originals[text]; ok {
				check(os.Link(original, path))
			} else {
				originals[text] = path
				check(os.WriteFile(path, []byte(text), 0o600))
			}
		}
	}
	write("inputs", ".in", func(i int) string { return c.inputs[i] })
	heading("Inputs × students", "cat", "First run", "Next run")
	written := 0
	for _, students := range []int{300, 3000} {
		for ; written < students; written++ {
			write(fmt.Sprint("submissions/", written), ".out", func(i int) string { return c.submission(written, i) })
		}
		check(exec.CommandContext(b.ctx, "sync").Run())
		grade := func() {
			summary := must(exec.CommandContext(b.ctx, cli, "grade", root).Output())
			if want := fmt.Sprintf("AC %d, WA %d,", inputs*students/10*9, inputs*students/10); !strings.Contains(string(summary), want) {
				check(fmt.Errorf("want %s and got %s", want, summary))
			}
		}
		cat, first, next := time.Hour, time.Hour, time.Hour
		for range 3 {
			check(errors.Join(os.RemoveAll(filepath.Join(root, "reports")), os.RemoveAll(filepath.Join(root, "outputs"))))
			cat = min(cat, timed(func() {
				check(exec.CommandContext(b.ctx, "find", root+"/inputs", root+"/submissions", "-type", "f", "-exec", "cat", "{}", "+").Run())
			}))
			first, next = min(first, timed(grade)), min(next, timed(grade))
		}
		fmt.Printf("| %d × %d | %v | %v, %.1f× | %v, %.1f× |\n", inputs, students, short(cat), short(first), first.Seconds()/cat.Seconds(), short(next), next.Seconds()/cat.Seconds())
	}
}
