package grade

import (
	"context"
	"slices"
	"strings"

	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/grading/course"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/lms"
)

// A Plan is all the work of a run, as one shard.
type Plan struct {
	Frame
	Shard
}

// A Frame is the gradebook's rows and columns, and the notes from planning.
type Frame struct {
	Inputs   []string `json:"inputs"`
	Personal []int    `json:"personal,omitempty"` // the columns in which each student has their own input
	course.Class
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
	Submissions []Submission `json:"submissions,omitempty"` // by row, in the order of [course.Student.Answers]
}

// An Owner is the one student whom a personal input is for.
type Owner struct {
	Row int `json:"row"`
	// MayHaveAnother says that they may have been handed another input.
	MayHaveAnother bool `json:"may_have_another,omitempty"`
}

// A Submission is a file that the student in some row gave for an input.
type Submission struct {
	Row int `json:"row"`
	course.Answer
}

// Plan lists the course, and matches files to the inputs of the run that h describes.
// A roster that cannot be understood gives an [*lms.Error].
func (g *Grader) Plan(ctx context.Context, h gradebook.Header) (Plan, error) {
	roster, err := lms.Load(ctx, g.Store, g.RosterFile)
	if err != nil {
		return Plan{}, err
	}
	t := tree.New(g.Store, g.Workers)
	found, err := g.findInputs(ctx, t)
	if err != nil {
		return Plan{}, err
	}
	submissions, err := course.List(ctx, t, g.Submissions, columnPaths(found))
	if err != nil {
		return Plan{}, err
	}
	hasRoster := roster != nil || submissions.HasExport()
	inputs := newInputList(found, h.Prefix, hasRoster)
	query := course.Query{
		Root:            g.Submissions,
		Prefix:          h.Prefix,
		Title:           h.Title(),
		InputsName:      g.Inputs.Name,
		Roster:          roster,
		PersonalFolders: map[string]bool{},
	}
	// All inputs take part in matching, so that a prefix changes no match.
	columns := columnsOf(inputs.tasks, hasRoster)
	for _, c := range columns {
		query.Inputs = append(query.Inputs, c.path)
		for folder := range c.own {
			if strings.HasPrefix(c.path, h.Prefix) {
				query.PersonalFolders[folder] = true
			}
		}
	}
	class, err := submissions.Read(ctx, query)
	if err != nil {
		return Plan{}, err
	}
	class.Notes = append(class.Notes, inputs.notes...)
	plan := Plan{Frame: Frame{Class: class}, Shard: Shard{Updates: inputs.updates}}
	inRun := slices.DeleteFunc(slices.Clone(columns), func(c *column) bool { return !strings.HasPrefix(c.path, h.Prefix) })
	for _, c := range inRun {
		err = g.findOwners(ctx, c, class)
		if err != nil {
			return Plan{}, err
		}
	}
	attachFiles(class.Students, columns)
	for _, c := range inRun {
		plan.addColumn(c)
	}
	return plan, nil
}

// attachFiles moves the students' files to the tasks that they answer.
func attachFiles(students []course.Student, columns []*column) {
	for row := range students {
		for _, answer := range students[row].Answers {
			task := columns[answer.Input].taskOf(row)
			if task != nil {
				task.Submissions = append(task.Submissions, Submission{Row: row, Answer: answer})
			}
		}
		students[row].Answers = nil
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
		task := c.taskOf(row)
		if task != nil {
			task.Column = index
			task.Owner = &Owner{Row: row, MayHaveAnother: c.mayHaveAnother[row]}
			p.Tasks = append(p.Tasks, *task)
		}
	}
}
