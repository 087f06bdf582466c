package grade

import (
	"cmp"
	"maps"
	"slices"

	"example.com/tempter/internal/grading/gradebook"
)

// maxRanked is how many of an input's most missed cases the report has.
const maxRanked = 10

// miss counts one student's mistakes, of which the first is that case.
func (c *Column) miss(first int, all []int) {
	c.draw(first)
	if c.misses == nil {
		c.misses = map[int]int{}
	}
	for _, number := range all {
		c.misses[number]++
	}
}

// wanted returns the numbers of the cases that need a picture.
func (c *Column) wanted() map[int]bool {
	wanted := maps.Clone(c.wrong)
	for number := range c.misses {
		wanted[number] = true
	}
	return wanted
}

// keepDrawn sorts the pictures into the column. All that were missed stay until
// the shards are added up.
func (c *Column) keepDrawn(drawn []gradebook.Case) {
	c.Input.Wrong = nil
	c.Input.Missed = nil
	for _, one := range drawn {
		if c.wrong[one.Number] {
			c.Input.Wrong = append(c.Input.Wrong, one)
		}
		if c.misses[one.Number] > 0 {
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
