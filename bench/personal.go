package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/test/proctest"
)

const personalInputs = 30

// personal assigns every student inputs of their own, and grades them.
func (b *bench) personal() {
	printHeader("Students × inputs", "Assigning", "CPU", "Peak memory", "First run", "CPU", "Peak memory", "Next run", "CPU", "Peak memory")
	for _, students := range []int{300, 3000} {
		root := must(os.MkdirTemp(b.tempDir, ""))
		list := []byte("id,name\n")
		for student := range students {
			list = fmt.Appendf(list, "s%d,Student %d\n", student, student)
		}
		check(os.WriteFile(filepath.Join(root, "roster.csv"), list, 0o600))
		var assigning usage
		for input := range personalInputs {
			b.measure(&assigning, "assign", root, fmt.Sprint("week/", input))
		}
		b.writePersonalSubmissions(root, students)
		var first, next usage
		for _, runProcess := range []*usage{&first, &next} {
			cells := students * personalInputs
			summary := b.measure(runProcess, "grade", root)
			want := fmt.Sprintf("AC %d, WA %d,", cells/10*9, cells/10)
			if !strings.Contains(summary, want) {
				check(fmt.Errorf("want %s and got %s", want, summary))
			}
		}
		fmt.Printf("| %d × %d | %v | %v | %v |\n", students, personalInputs, assigning, first, next)
		check(os.RemoveAll(root))
	}
}

// A usage is the total time of some commands, and their highest peak memory.
type usage struct {
	took time.Duration
	cpu  time.Duration // which other work on the machine disturbs less
	peak float64
}

func (c usage) String() string {
	return fmt.Sprintf("%v | %v | %.0f MB", round3(c.took), round3(c.cpu), c.peak)
}

// measure runs the command line, adds to a usage, and returns what it printed.
func (b *bench) measure(c *usage, args ...string) string {
	var printed strings.Builder
	cmd := exec.CommandContext(b.ctx, cli, args...)
	cmd.Stdout = &printed
	c.took += timed(func() {
		check(cmd.Start())
		c.peak = max(c.peak, proctest.PeakMBAtExit(cmd.Process.Pid))
		check(cmd.Wait())
	})
	c.cpu += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	return printed.String()
}

// writePersonalSubmissions writes each student's answers to their own inputs, one in ten wrong.
func (b *bench) writePersonalSubmissions(root string, students int) {
	for student := range students {
		folder := filepath.Join(root, "submissions", fmt.Sprint("s", student), "week")
		check(os.MkdirAll(folder, 0o700))
		for input := range personalInputs {
			own := must(store.OpenFile(fmt.Sprintf("%s/inputs/students/s%d/week/%d.in", root, student, input)))
			var output strings.Builder
			check(store.From(must(answers.Solve(b.ctx, "", tree.File{Reader: own.Body})).Answers.Text())(&output))
			check(own.Close())
			text := output.String()
			if (student+input)%10 == 0 {
				text = strings.Replace(text, "YES", "NO", 1)
			}
			check(os.WriteFile(filepath.Join(folder, fmt.Sprint(input, ".out")), []byte(text), 0o600))
		}
	}
}
