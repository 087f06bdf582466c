package grade

import (
	"cmp"
	"slices"
)

// inputWeight is the cost of solving an input and updating its outputs, measured in
// graded files.
const inputWeight = 20

// Files returns the number of files that Work reports progress for.
func (s Shard) Files() int {
	n := len(s.Updates)
	for _, task := range s.Tasks {
		n += len(task.Submissions)
	}
	return n
}

// Split cuts the work into shards of about size files, or larger ones if there
// would be more than limit.
//
// Plain files for shared inputs are split by input, since each shard that has an
// input must solve it. Personal inputs, and all the files of a student who handed
// in an archive, are split by student, so that each archive is fetched once.
func (s Shard) Split(size, limit int) []Shard {
	byInput, byStudent := s.partition()
	for {
		p := shardBuilder{size: size, pending: map[string]Update{}}
		for _, update := range s.Updates {
			p.pending[update.Key] = update
		}
		p.packByInput(byInput)
		p.packByStudent(s.Tasks, byStudent)
		p.packUpdates(s.Updates)
		if len(p.shards) <= max(limit, 3) { // each way of packing may need one
			return p.shards
		}
		size += size/2 + 1
	}
}

// A studentTask is one student's part of a task.
type studentTask struct {
	row         int
	task        int
	submissions []Submission
}

// partition separates the work to split by input from the work to split by student,
// which it sorts by row.
func (s Shard) partition() (byInput []Task, byStudent []studentTask) {
	hasArchive := map[int]bool{}
	for _, task := range s.Tasks {
		for _, submission := range task.Submissions {
			if submission.Ref.Member != "" {
				hasArchive[submission.Row] = true
			}
		}
	}
	for i, task := range s.Tasks {
		if task.Owner != nil {
			byStudent = append(byStudent, studentTask{row: task.Owner.Row, task: i, submissions: task.Submissions})
			continue
		}
		if len(hasArchive) > 0 {
			rest := task.Submissions
			task.Submissions = nil
			for len(rest) > 0 {
				n := countWholeRows(rest, 1, Submission.rowOf)
				if hasArchive[rest[0].Row] {
					byStudent = append(byStudent, studentTask{row: rest[0].Row, task: i, submissions: rest[:n]})
				} else {
					task.Submissions = append(task.Submissions, rest[:n]...)
				}
				rest = rest[n:]
			}
		}
		byInput = append(byInput, task)
	}
	slices.SortStableFunc(byStudent, func(a, b studentTask) int { return a.row - b.row })
	return byInput, byStudent
}

func (s Submission) rowOf() int  { return s.Row }
func (s studentTask) rowOf() int { return s.row }

// countWholeRows returns how many items to take to reach size without splitting a row.
func countWholeRows[T Submission | studentTask](items []T, size int, row func(T) int) int {
	n := min(size, len(items))
	for n < len(items) && row(items[n]) == row(items[n-1]) {
		n++
	}
	return n
}

// A shardBuilder fills shards one after another.
type shardBuilder struct {
	size    int
	pending map[string]Update // the updates that no shard has yet
	shards  []Shard
	room    int // in the last shard
}

// shardWithRoom returns the last shard, or a new one if weight does not fit there.
func (p *shardBuilder) shardWithRoom(weight int) *Shard {
	if weight > p.room {
		p.shards = append(p.shards, Shard{})
		p.room = p.size
	}
	p.room -= weight
	return &p.shards[len(p.shards)-1]
}

func (p *shardBuilder) addUpdate(shard *Shard, key string) {
	update, ok := p.pending[key]
	if ok {
		shard.Updates = append(shard.Updates, update)
		delete(p.pending, key)
	}
}

func (p *shardBuilder) packByInput(tasks []Task) {
	for _, task := range tasks {
		rest := task.Submissions
		for more := true; more; more = len(rest) > 0 {
			n := countWholeRows(rest, p.size, Submission.rowOf)
			task.Submissions = rest[:n]
			rest = rest[n:]
			shard := p.shardWithRoom(inputWeight + len(task.Official) + n)
			shard.Tasks = append(shard.Tasks, task)
			p.addUpdate(shard, task.Input.Key)
			task.Official = nil // only the first shard checks them
		}
	}
}

func (p *shardBuilder) packByStudent(tasks []Task, studentTasks []studentTask) {
	for len(studentTasks) > 0 {
		n := countWholeRows(studentTasks, p.size, studentTask.rowOf)
		byTask := slices.SortedStableFunc(slices.Values(studentTasks[:n]), func(a, b studentTask) int { return cmp.Compare(a.task, b.task) })
		studentTasks = studentTasks[n:]
		p.room = 0
		shard := p.shardWithRoom(p.size)
		for i, one := range byTask {
			if i == 0 || one.task != byTask[i-1].task {
				task := tasks[one.task]
				task.Submissions = nil
				if task.Owner == nil { // packByInput has given them to a shard
					task.Official = nil
				}
				shard.Tasks = append(shard.Tasks, task)
				p.addUpdate(shard, task.Input.Key)
			}
			last := &shard.Tasks[len(shard.Tasks)-1]
			last.Submissions = append(last.Submissions, one.submissions...)
		}
	}
}

// packUpdates packs the updates of inputs that have no task, such as a former student's.
func (p *shardBuilder) packUpdates(updates []Update) {
	for _, update := range updates {
		_, ok := p.pending[update.Key]
		if ok {
			p.addUpdate(p.shardWithRoom(inputWeight), update.Key)
		}
	}
}
