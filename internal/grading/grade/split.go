package grade

import (
	"cmp"
	"slices"
)

// inputWeight is what solving an input and updating its outputs counts for, in files.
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
// Plain files for shared inputs are parted by input, since each shard that has an
// input must solve it. Personal inputs, and all the files of a student who handed
// in an archive, are parted by student, so that each archive is fetched once.
func (s Shard) Split(size, limit int) []Shard {
	byInput, byStudent := s.part()
	for {
		p := packer{size: size, pending: map[string]Update{}}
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

// A share is one student's part of a task.
type share struct {
	row, task   int
	submissions []Submission
}

// part returns the shared tasks with only the plain students' files, and all else by row.
func (s Shard) part() (byInput []Task, byStudent []share) {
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
			byStudent = append(byStudent, share{row: task.Owner.Row, task: i, submissions: task.Submissions})
			continue
		}
		if len(hasArchive) > 0 {
			rest := task.Submissions
			task.Submissions = nil
			for len(rest) > 0 {
				n := wholeRows(rest, 1, Submission.rowOf)
				if hasArchive[rest[0].Row] {
					byStudent = append(byStudent, share{row: rest[0].Row, task: i, submissions: rest[:n]})
				} else {
					task.Submissions = append(task.Submissions, rest[:n]...)
				}
				rest = rest[n:]
			}
		}
		byInput = append(byInput, task)
	}
	slices.SortStableFunc(byStudent, func(a, b share) int { return a.row - b.row })
	return byInput, byStudent
}

func (s Submission) rowOf() int { return s.Row }
func (s share) rowOf() int      { return s.row }

// wholeRows returns how many items to take so as to have size, and no row in part.
func wholeRows[T Submission | share](items []T, size int, row func(T) int) int {
	n := min(size, len(items))
	for n < len(items) && row(items[n]) == row(items[n-1]) {
		n++
	}
	return n
}

type packer struct {
	size    int
	pending map[string]Update // those that no shard has yet
	shards  []Shard
	room    int // in the last shard
}

func (p *packer) withRoom(weight int) *Shard {
	if weight > p.room {
		p.shards = append(p.shards, Shard{})
		p.room = p.size
	}
	p.room -= weight
	return &p.shards[len(p.shards)-1]
}

func (p *packer) addUpdate(shard *Shard, key string) {
	if update, ok := p.pending[key]; ok {
		shard.Updates = append(shard.Updates, update)
		delete(p.pending, key)
	}
}

func (p *packer) packByInput(tasks []Task) {
	for _, task := range tasks {
		rest := task.Submissions
		for more := true; more; more = len(rest) > 0 {
			n := wholeRows(rest, p.size, Submission.rowOf)
			task.Submissions = rest[:n]
			rest = rest[n:]
			shard := p.withRoom(inputWeight + len(task.Official) + n)
			shard.Tasks = append(shard.Tasks, task)
			p.addUpdate(shard, task.Input.Key)
			task.Official = nil // once is enough
		}
	}
}

func (p *packer) packByStudent(tasks []Task, shares []share) {
	for len(shares) > 0 {
		n := wholeRows(shares, p.size, share.rowOf)
		byTask := slices.SortedStableFunc(slices.Values(shares[:n]), func(a, b share) int { return cmp.Compare(a.task, b.task) })
		shares = shares[n:]
		p.room = 0
		shard := p.withRoom(p.size)
		for i, one := range byTask {
			if i == 0 || one.task != byTask[i-1].task {
				task := tasks[one.task]
				task.Submissions = nil
				if task.Owner == nil { // its own shard checks them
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

// packUpdates packs those that no task has brought along, such as a former student's.
func (p *packer) packUpdates(updates []Update) {
	for _, update := range updates {
		if _, ok := p.pending[update.Key]; ok {
			p.addUpdate(p.withRoom(inputWeight), update.Key)
		}
	}
}
