package grade

import (
	"context"
	"slices"
	"strings"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/grading/course"
	"example.com/tempter/internal/grading/course/roster"
	"example.com/tempter/internal/grading/gradebook"
)

// A Plan is all the work of a run, as one shard.
type Plan struct {
	Frame
	Shard
}

// A Frame is the gradebook's rows and columns, and the notes from planning.
type Frame struct {
	Inputs    []string             `json:"inputs"`
	Personal  []int                `json:"personal,omitempty"` // the columns in which each student has their own input
	Students  []course.Student     `json:"rows"`
	Roster    *roster.Roster       `json:"roster,omitempty"`
	Downloads []gradebook.Download `json:"downloads,omitempty"`
	Notes     []gradebook.Note     `json:"notes"`
}

// A Shard is a part of the work that can be done independently.
type Shard struct {
	Updates []Update `json:"updates"`
	Tasks   []Task   `json:"tasks"`
}

// An Update is an object whose outputs are to be brought up to date.
type Update struct {
	Key         string `json:"key"`
	HasConflict bool   `json:"has_rival,omitempty"`
}

// A Task is one input, with some or all of its submissions.
type Task struct {
	Column int      `json:"column"`
	Owner  *Owner   `json:"owner,omitempty"`
	Path   string   `json:"path"`
	Input  tree.Ref `json:"input"`
	// InputError makes the input JE, and AccessError makes it UNGRADED.
	InputError  string `json:"problem,omitempty"`
	AccessError string `json:"trouble,omitempty"`

	Official    []tree.Ref   `json:"official,omitempty"`
	Submissions []Submission `json:"submissions,omitempty"` // by row, in the order of [course.Student.HandIns]
}

// An Owner is the one student whom a personal input is for.
type Owner struct {
	Row int `json:"row"`
}

// A Submission is a file that the student in some row gave for an input.
type Submission struct {
	Row int `json:"row"`
	course.HandIn
}

// Plan lists the course, and matches files to the inputs whose paths start with prefix.
// A roster that cannot be understood gives a [*roster.Error].
func (g *Grader) Plan(ctx context.Context, prefix string) (Plan, error) {
	list, err := roster.Load(ctx, g.Store, g.RosterFile)
	if err != nil {
		return Plan{}, err
	}
	t := tree.New(g.Store, g.Workers)
	inputs, err := g.listInputs(ctx, t, prefix, list != nil)
	if err != nil {
		return Plan{}, err
	}
	// All inputs take part in matching, so that a prefix changes no match.
	columns := columnsOf(inputs.tasks, list != nil)
	query := course.Query{Root: g.Submissions, Roster: list, Prefix: prefix}
	for _, c := range columns {
		query.Inputs = append(query.Inputs, c.path)
	}
	class, err := course.Read(ctx, t, query)
	if err != nil {
		return Plan{}, err
	}
	plan := Plan{
		Frame: Frame{Students: class.Students, Roster: list, Downloads: class.Downloads, Notes: append(inputs.notes, class.Notes...)},
		Shard: Shard{Updates: inputs.updates},
	}
	if list != nil && list.Guess != "" {
		plan.Notes = append(plan.Notes, gradebook.Note{Kind: gradebook.Warning, Path: layout.Roster, Message: list.Guess})
	}
	attachFiles(class.Students, columns)
	for _, c := range columns {
		if strings.HasPrefix(c.path, prefix) {
			plan.addColumn(c)
		}
	}
	return plan, nil
}

// attachFiles moves the students' files to the tasks that they answer.
func attachFiles(students []course.Student, columns []*column) {
	for row := range students {
		for _, h := range students[row].HandIns {
			task := columns[h.Input].taskOf(&students[row])
			if task != nil {
				task.Submissions = append(task.Submissions, Submission{Row: row, HandIn: h})
			}
		}
		students[row].HandIns = nil
	}
}

func (p *Plan) addColumn(c *column) {
	index := len(p.Inputs)
	p.Inputs = append(p.Inputs, c.path)
	if c.shared != nil {
		c.shared.Column = index
		p.Tasks = append(p.Tasks, *c.shared)
		return
	}
	p.Personal = append(p.Personal, index)
	for row := range p.Students {
		found := c.taskOf(&p.Students[row])
		if found != nil {
			task := *found
			task.Column = index
			task.Owner = &Owner{Row: row}
			task.Submissions = slices.DeleteFunc(slices.Clone(task.Submissions), func(s Submission) bool { return s.Row != row })
			p.Tasks = append(p.Tasks, task)
		}
	}
}
