package marks

import (
	"slices"
	"strings"
)

// These damages are the slips of staff and students in an ordinary week.

func addStranger(c *class) bool {
	if c.people[0].group != "" {
		return true
	}
	like := pick(c.rng, c.people...)
	p := c.addPerson(like.first+" Other", like.last)
	p.hasDropped = true
	c.addWork(p)
	return false
}

// rightFile returns one of a work's right files that is named after its input, or nil.
func rightFile(w *work) *file {
	i := slices.IndexFunc(w.files, func(f file) bool { return f.content == right && strings.HasSuffix(f.name, ".out") })
	if i < 0 {
		return nil
	}
	return &w.files[i]
}

func moveToReadme(c *class) bool {
	f := rightFile(pick(c.rng, c.works...))
	if f != nil {
		*f = file{name: pick(c.rng, "README.txt", "README.md"), content: "My answers:\n" + right}
	}
	return f == nil
}

func addCorrection(c *class) bool {
	w := pick(c.rng, c.works...)
	f := rightFile(w)
	if f != nil {
		f.content = "YES\n" + w.token
		w.files = append(w.files, file{name: f.name[:1] + "_fixed.out", content: right})
	}
	return f == nil
}

func giveExtension(c *class) bool {
	for _, p := range c.people {
		p.hasExtension = !p.isSubmitted && c.hasOwnRoster("Moodle")
	}
	return true
}

func keepOneSection(c *class) bool {
	c.works = c.works[:1+c.rng.IntN(len(c.works))]
	c.hidesWork = true
	return false
}

// otherWorks returns answers to other inputs of the same names, from some of the class.
func (c *class) otherWorks() (works []*work) {
	for _, w := range c.works {
		other := *w
		other.files, other.earlier = nil, nil
		for _, stem := range c.inputs {
			other.files = append(other.files, file{name: stem + ".out", content: "NO\n" + w.token})
		}
		works = append(works, &other)
	}
	return works
}

func useOtherWeeksWork(c *class) bool {
	c.works = c.otherWorks()
	return false
}

func addPractice(c *class) bool {
	if c.platform == "folders" { // which would be a student's
		return true
	}
	practice := *c
	practice.works = c.otherWorks()
	practice.place = pick(c.rng, "week1 practice.zip", "Practice 1.zip")
	c.extra = append(c.extra, practice.download("Practice")...)
	return true
}

func replaceInput(c *class) bool {
	c.extra = append(c.extra, file{name: "inputs/week1/" + pick(c.rng, c.inputs...) + ".in", content: otherInput})
	return false
}

func addLateInput(c *class) bool {
	c.extra = append(c.extra, file{name: "inputs/week1/z.in", content: otherInput})
	return false
}

func addWrongOfficial(c *class) bool {
	c.extra = append(c.extra, file{name: "inputs/week1/" + pick(c.rng, c.inputs...) + ".ans", content: "YES\nNO\n"})
	return false
}

// retitleColumn gives the column a title that is not the folder's. By chance course.yaml has it.
func retitleColumn(c *class) bool {
	if c.hasPlainRoster {
		return true
	}
	c.column = "HW 1: Mazes"
	if c.oneIn(2) {
		return false
	}
	c.extra = append(c.extra, file{name: "course.yaml", content: `assignments: {week1: {column: "HW 1: Mazes"}}`})
	return true
}
