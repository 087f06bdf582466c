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
// Plain files are parted by input, since each shard that has an input must solve
// it. Students who handed in an archive are parted by student, so that each
// archive is fetched once.
func (s Shard) Split(size, limit int) []Shard {
	plain, archived := s.partByArchives()
	for {
		shards := append(packByInput(plain, s.Updates, size), packByStudent(plain, archived, size)...)
		if len(shards) <= max(limit, 2) {
			return shards
		}
		size += size/2 + 1
	}
}

// A placed is a submission, with the index of its task.
type placed struct {
	Submission
	task int
}

// partByArchives returns every task with only the plain students' files, and the
// other students' files by row.
func (s Shard) partByArchives() (plain []Task, archived []placed) {
	hasArchive := map[int]bool{}
	for _, task := range s.Tasks {
		for _, submission := range task.Submissions {
			if submission.Ref.Member != "" {
				hasArchive[submission.Row] = true
			}
		}
	}
	if len(hasArchive) == 0 {
		return s.Tasks, nil
	}
	for i, task := range s.Tasks {
		all := task.Submissions
		task.Submissions = nil
		for _, submission := range all {
			if hasArchive[submission.Row] {
				archived = append(archived, placed{Submission: submission, task: i})
			} else {
				task.Submissions = append(task.Submissions, submission)
			}
		}
		plain = append(plain, task)
	}
	slices.SortStableFunc(archived, func(a, b placed) int { return a.Row - b.Row })
	return plain, archived
}

func packByInput(tasks []Task, updates []Update, size int) (shards []Shard) {
	room := 0
	withRoom := func(weight int) *Shard {
		if weight > room {
			shards = append(shards, Shard{})
			room = size
		}
		room -= weight
		return &shards[len(shards)-1]
	}
	pending := map[string]Update{}
	for _, update := range updates {
		pending[update.Key] = update
	}
	addUpdate := func(shard *Shard, key string) {
		if update, ok := pending[key]; ok {
			shard.Updates = append(shard.Updates, update)
			delete(pending, key)
		}
	}
	for _, task := range tasks {
		rest := task.Submissions
		for more := true; more; more = len(rest) > 0 {
			n := wholeRows(rest, size, func(s Submission) int { return s.Row })
			task.Submissions = rest[:n]
			rest = rest[n:]
			shard := withRoom(inputWeight + len(task.Official) + n)
			shard.Tasks = append(shard.Tasks, task)
			addUpdate(shard, task.Input.Key)
			task.Official = nil // once is enough
		}
	}
	for _, update := range updates {
		if _, ok := pending[update.Key]; ok { // it gave no task, as an empty zip does not
			addUpdate(withRoom(inputWeight), update.Key)
		}
	}
	return shards
}

func packByStudent(tasks []Task, archived []placed, size int) (shards []Shard) {
	for len(archived) > 0 {
		n := wholeRows(archived, size, func(p placed) int { return p.Row })
		files := slices.SortedStableFunc(slices.Values(archived[:n]), func(a, b placed) int { return cmp.Compare(a.task, b.task) })
		archived = archived[n:]
		var shard Shard
		for i, file := range files {
			if i == 0 || file.task != files[i-1].task {
				task := tasks[file.task]
				task.Official = nil
				task.Submissions = nil
				shard.Tasks = append(shard.Tasks, task)
			}
			last := &shard.Tasks[len(shard.Tasks)-1]
			last.Submissions = append(last.Submissions, file.Submission)
		}
		shards = append(shards, shard)
	}
	return shards
}

// wholeRows returns how many files to take so as to have size, and no row in part.
func wholeRows[T Submission | placed](files []T, size int, row func(T) int) int {
	n := min(size, len(files))
	for n < len(files) && row(files[n]) == row(files[n-1]) {
		n++
	}
	return n
}
