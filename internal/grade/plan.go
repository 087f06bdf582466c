package grade

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"example.com/tempter/internal/layout"
	"example.com/tempter/internal/report"
)

// A Plan is all the work of a run, as one shard.
type Plan struct {
	Roster
	Shard
}

// A Roster is the frame of the gradebook.
type Roster struct {
	Inputs   []string      `json:"inputs"`
	Students []string      `json:"students"`
	Notes    []report.Note `json:"notes"`
}

// A Shard is work that needs no other.
type Shard struct {
	Refresh []string `json:"refresh"` // keys of inputs whose outputs it brings up to date
	Tasks   []Task   `json:"tasks"`
}

// A Task is one input, with some or all of its submissions.
type Task struct {
	Column      int          `json:"column"`
	Path        string       `json:"path"`
	Input       File         `json:"input"`
	Problem     string       `json:"problem,omitempty"` // what makes it JE from the start
	Official    []File       `json:"official,omitempty"`
	Submissions []Submission `json:"submissions,omitempty"` // a student's are together
}

// A Submission is a file that a student gave for an input.
type Submission struct {
	Row int `json:"row"`
	File
	ByName bool `json:"by_name,omitempty"`
}

// Plan lists the course, and matches files to the inputs whose paths have prefix.
func (c *Course) Plan(ctx context.Context, prefix string) (Plan, error) {
	inputs, err := c.list(ctx, layout.Inputs)
	if err != nil {
		return Plan{}, err
	}
	submissions, err := c.list(ctx, layout.Submissions)
	if err != nil {
		return Plan{}, err
	}
	// All inputs take part in matching, so that a prefix changes no match.
	p := planner{prefix: prefix, byPath: map[string][]*Task{}, byEnding: map[string][]*Task{}, strays: map[string]int{}, wanted: map[string]bool{}}
	p.addInputs(inputs)
	if len(submissions) > 0 && slices.Contains(c.Flat, submissions[0].file.Key) {
		p.unwrapClass(submissions)
	}
	p.addSubmissions(submissions)
	return p.finish(inputs), nil
}

type planner struct {
	Roster
	prefix   string
	tasks    []*Task
	byPath   map[string][]*Task // by the stem that a file of answers would have
	byEnding map[string][]*Task // by each of that stem's endings
	strays   map[string]int
	wanted   map[string]bool // for each folder of inputs, whether any of them has the prefix
}

func (p *planner) addInputs(entries []entry) {
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.path, b.path) })
	hydroInputs := map[string]bool{}
	for _, e := range entries {
		if alias, ok := hydroAlias(e.path, "input"); ok {
			hydroInputs[alias] = true
		}
	}
	var answers []entry
	for _, e := range entries {
		alias, _ := hydroAlias(e.path, "output")
		if _, official := layout.CutAnswer(e.path); official || hydroInputs[alias] {
			answers = append(answers, e)
		} else if !layout.IsFolder(e.path) {
			p.addInput(e)
		}
	}
	for _, e := range answers {
		stem, _ := answerStem(e.path)
		for _, task := range p.byPath[stem] {
			task.Official = append(task.Official, e.file)
		}
		if len(p.byPath[stem]) == 0 && strings.HasPrefix(e.path, p.prefix) {
			p.Notes = append(p.Notes, report.Note{Kind: report.Warning, Path: e.file.String(), Message: "these official answers belong to no input"})
		}
	}
}

func (p *planner) addInput(e entry) {
	task := &Task{Path: e.path, Input: e.file, Problem: e.problem}
	stems := []string{e.path}
	if !layout.IsZip(e.path) {
		stems[0], _ = layout.Split(e.path)
	}
	for _, rival := range p.byPath[stems[0]] {
		task.Problem = fmt.Sprintf("%q and %q would have the same answer file; rename or remove one", rival.Input, e.file)
		if rival.Problem = task.Problem; rival.Path == task.Path {
			return // one column serves both
		}
	}
	if alias, ok := hydroAlias(e.path, "input"); ok {
		stems = append(stems, alias)
	} else if alias, ok := hydroAlias(stems[0]+".txt", "output"); ok && alias != stems[0] {
		stems = append(stems, alias) // what answerStem makes of the answers to Output0.in
	}
	for _, stem := range stems {
		p.byPath[stem] = append(p.byPath[stem], task)
		for ending := range endings(stem) {
			p.byEnding[ending] = append(p.byEnding[ending], task)
		}
	}
	folder, _ := path.Split(e.path)
	p.tasks, p.wanted[folder] = append(p.tasks, task), p.wanted[folder] || strings.HasPrefix(e.path, p.prefix)
}

func (p *planner) finish(inputs []entry) Plan {
	plan := Plan{Roster: p.Roster}
	for _, task := range p.tasks {
		if strings.HasPrefix(task.Path, p.prefix) {
			slices.SortStableFunc(task.Submissions, func(a, b Submission) int { return a.Row - b.Row })
			task.Column = len(plan.Inputs)
			plan.Inputs, plan.Tasks = append(plan.Inputs, task.Path), append(plan.Tasks, *task)
		}
	}
	for _, e := range inputs {
		if strings.HasPrefix(e.path, p.prefix) && layout.IsInput(e.file.Key) {
			plan.Refresh = append(plan.Refresh, e.file.Key)
		}
	}
	slices.Sort(plan.Refresh)
	plan.Refresh = slices.Compact(plan.Refresh)
	return plan
}
