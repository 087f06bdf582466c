package grade

import (
	"cmp"
	"maps"
	"slices"

	"example.com/tempter/internal/explain"
	"example.com/tempter/internal/grading/gradebook"
)

// maxRanked is how many of an input's most missed cases the report has.
const maxRanked = 10

// countMistakes adds the cases that one student got wrong.
func (c *Column) countMistakes(first int, all []int) {
	c.addFirstMistake(first)
	if c.misses == nil {
		c.misses = map[int]int{}
	}
	for _, number := range all {
		c.misses[number]++
	}
}

// casesToExplain returns the numbers of the cases that the report may show.
func (c *Column) casesToExplain() map[int]bool {
	wanted := maps.Clone(c.wrong)
	for number := range c.misses {
		wanted[number] = true
	}
	return wanted
}

// keepExplained stores explained cases in the column. It keeps every missed case,
// because the ranking is known only once the shards are added up.
func (c *Column) keepExplained(explained []explain.Case) {
	c.Input.Wrong = nil
	c.Input.Missed = nil
	for _, one := range explained {
		if c.wrong[one.Number] {
			c.Input.Wrong = append(c.Input.Wrong, one)
		}
		if c.misses[one.Number] > 0 {
			one.Times = nil // whether a shard has them depends on its students
			c.Input.Missed = append(c.Input.Missed, gradebook.Missed{Misses: c.misses[one.Number], Case: one})
		}
	}
}

// rankMisses adds up the counts of several shards, and keeps the highest.
func rankMisses(missed []gradebook.Missed) []gradebook.Missed {
	byNumber := map[int]gradebook.Missed{}
	for _, m := range missed {
		m.Misses += byNumber[m.Number].Misses
		byNumber[m.Number] = m
	}
	ranked := slices.SortedFunc(maps.Values(byNumber), func(a, b gradebook.Missed) int { return cmp.Or(b.Misses-a.Misses, a.Number-b.Number) })
	return ranked[:min(len(ranked), maxRanked)]
}
