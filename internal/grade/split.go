package grade

// inputWeight is what solving and refreshing an input counts for, in files.
const inputWeight = 20

func (t Task) weight() int { return inputWeight + len(t.Official) + len(t.Submissions) }

// Files returns the number of files that Work reports progress for.
func (s Shard) Files() int {
	n := len(s.Refresh)
	for _, task := range s.Tasks {
		n += len(task.Submissions)
	}
	return n
}

// Split cuts the work into shards of about size files, or larger ones if there
// would be more than limit. A shard holds whole inputs where it can, since each
// shard that has one must solve it.
func (s Shard) Split(size, limit int) []Shard {
	for {
		if shards := s.pack(size); len(shards) <= limit {
			return shards
		}
		size += size/2 + 1
	}
}

func (s Shard) pack(size int) (shards []Shard) {
	unrefreshed := map[string]bool{}
	for _, key := range s.Refresh {
		unrefreshed[key] = true
	}
	room := 0
	withRoom := func(weight int, key string) *Shard {
		if weight > room {
			shards, room = append(shards, Shard{}), size
		}
		room -= weight
		last := &shards[len(shards)-1]
		if unrefreshed[key] {
			last.Refresh, unrefreshed[key] = append(last.Refresh, key), false
		}
		return last
	}
	for _, task := range s.Tasks {
		for rest, first := task.Submissions, true; first || len(rest) > 0; first = false {
			n := min(size, len(rest))
			for n < len(rest) && rest[n].Row == rest[n-1].Row {
				n++
			}
			task.Submissions, rest = rest[:n], rest[n:]
			shard := withRoom(task.weight(), task.Input.Key)
			shard.Tasks = append(shard.Tasks, task)
		}
	}
	for _, key := range s.Refresh {
		if unrefreshed[key] { // it gave no task, as an empty zip does not
			withRoom(inputWeight, key)
		}
	}
	return shards
}
