package grade

import (
	"context"
	"strings"

	"example.com/tempter/internal/attention"
	"example.com/tempter/internal/course"
	"example.com/tempter/internal/tree"
)

// A Plan is all the work of a run, as one shard.
type Plan struct {
	Frame
	Shard
}

// A Frame is the gradebook's rows and columns, and what planning had to say.
type Frame struct {
	Inputs    []string          `json:"inputs"`
	Students  []course.Student  `json:"rows"`
	Downloads []course.Download `json:"downloads,omitempty"`
	Notes     []attention.Note  `json:"notes"`
}

// A Shard is work that needs no other.
type Shard struct {
	Updates []Update `json:"updates"`
	Tasks   []Task   `json:"tasks"`
}

// An Update is an object whose outputs are to be brought up to date.
type Update struct {
	Key      string `json:"key"`
	HasRival bool   `json:"has_rival,omitempty"`
}

// A Task is one input, with some or all of its submissions.
type Task struct {
	Column int      `json:"column"`
	Path   string   `json:"path"`
	Input  tree.Ref `json:"input"`
	// Problem makes it JE from the start, and Trouble leaves it ungraded.
	Problem string `json:"problem,omitempty"`
	Trouble string `json:"trouble,omitempty"`

	Official    []tree.Ref   `json:"official,omitempty"`
	Submissions []Submission `json:"submissions,omitempty"` // by row, in the order of [course.Student.HandIns]
}

// A Submission is a file that the student in some row gave for an input.
type Submission struct {
	Row int `json:"row"`
	course.HandIn
}

// Plan lists the course, and matches files to the inputs whose paths have prefix.
func (g *Grader) Plan(ctx context.Context, prefix string) (Plan, error) {
	t := tree.New(g.Store, g.Workers)
	inputs, err := g.listInputs(ctx, t, prefix)
	if err != nil {
		return Plan{}, err
	}
	// All inputs take part in matching, so that a prefix changes no match.
	paths := make([]string, len(inputs.tasks))
	for i, task := range inputs.tasks {
		paths[i] = task.Path
	}
	t.Known = strings.Join(paths, "")
	class, err := course.Read(ctx, t, g.Submissions, paths)
	if err != nil {
		return Plan{}, err
	}
	for row := range class.Students {
		for _, h := range class.Students[row].HandIns {
			task := &inputs.tasks[h.Input]
			task.Submissions = append(task.Submissions, Submission{Row: row, HandIn: h})
		}
		class.Students[row].HandIns = nil
	}
	plan := Plan{
		Frame: Frame{Students: class.Students, Downloads: class.Downloads, Notes: append(inputs.notes, class.Notes...)},
		Shard: Shard{Updates: inputs.updates},
	}
	for _, task := range inputs.tasks {
		if strings.HasPrefix(task.Path, prefix) {
			task.Column = len(plan.Inputs)
			plan.Inputs = append(plan.Inputs, task.Path)
			plan.Tasks = append(plan.Tasks, task)
		}
	}
	return plan, nil
}
