package marks

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

// Every input has two cases, and both answers are YES.
const (
	input = "1 2 1\nSD\n1 3 2\nS.D\n0 0 0\n"
	right = "YES\nYES\n"
	// otherInput is one that nobody was given.
	otherInput = "1 2 2\nSD\n1 3 2\nS.D\n0 0 0\n"
)

// Placeholder names, with accents, hyphens, middle names and other scripts.
var names = [][2]string{
	{"Aba", "Uno"}, {"Élève", "Deux"}, {"Cé-Cé", "Drei-Vier"}, {"Dodo Middle", "Fünf"}, {"Efe", "O'Sex"}, {"学生", "七"},
	{"Студент", "Восемь"}, {"Μαθητής", "Εννέας"}, {"Ígo", "de la Diez"}, {"छात्र", "ग्यारह"}, {"Kiki", "Uno"}, {"Aba", "Twelve"},
}

// A person is a student. Those who have dropped the course are not on the roster.
type person struct {
	first, last string
	number      int    // the platform's own
	id          string // the school's
	login       string
	hasDropped  bool
	group       string

	score        int
	cell         string // in the roster's column
	isClosed     bool
	isSubmitted  bool
	hasExtension bool
}

func (p *person) name() string  { return p.first + " " + p.last }
func (p *person) email() string { return p.login + "@example.edu" }

// A work is one submission. Its claims start out true.
type work struct {
	owners []*person
	group  string
	number int
	id     string
	token  string // in each of its wrong files

	files   []file
	earlier []file // of an earlier attempt, which files replace
}

type file struct{ name, content string }

type class struct {
	rng      *rand.Rand
	platform string
	// hasPlainRoster is true if the roster was typed, and not exported from the platform.
	hasPlainRoster bool
	inputs         []string // their stems in week1/
	points         int
	people         []*person
	works          []*work

	place        string  // of the download, in submissions/
	layout       string  // replaces the platform's
	rosterOffset int     // added to the roster's numbers, as in another assignment's worksheet
	extra        []file  // more files of the course
	emailed      *person // whose right answers staff have put in their own folder
	prefix       string
	column       string // the title in the roster

	damages []string
	// mayWithhold is false while every mark can still be proved.
	mayWithhold bool
	// hidesWork says that nothing shows that some work is there, so missing.csv may be wrong.
	hidesWork bool
}

func pick[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }

func (c *class) oneIn(n int) bool { return c.rng.IntN(n) == 0 }

func plant(rng *rand.Rand, platform string) *class {
	c := &class{
		rng:      rng,
		platform: platform,
		inputs:   []string{"a", "b", "c"}[:1+rng.IntN(3)],
		points:   pick(rng, 1, 10, 100, 1000),
		place:    pick(rng, "week1.zip", "week1/", "Week 01.zip", "week1/download.zip"),
		column:   "Week 1",
		prefix:   pick(rng, "", "week1/"),
	}
	c.hasPlainRoster = platform == "Gradescope" || c.oneIn(3)
	for _, i := range rng.Perm(len(names))[:3+rng.IntN(5)] {
		p := c.addPerson(names[i][0], names[i][1])
		if len(c.works) < 2 || !c.oneIn(4) {
			c.addWork(p)
		}
	}
	return c
}

func (c *class) addPerson(first, last string) *person {
	n := len(c.people)
	p := &person{first: first, last: last, number: 1001 + n, id: fmt.Sprint(70001 + n), login: fmt.Sprint("user", n)}
	c.people = append(c.people, p)
	return p
}

// addWork gives a person a right file, a wrong one or none for each input, and some
// files that are no answers.
func (c *class) addWork(p *person) {
	w := &work{owners: []*person{p}, number: p.number, id: p.id, token: fmt.Sprintf("work%dx", p.number)}
	w.files = append(w.files, pick(c.rng, file{name: "main.cpp", content: "int main() {}"}, file{name: "notes.txt", content: "Dear staff, I hope so."}, file{name: "solve", content: "\x7fELF\x02\x00"}))
	for _, stem := range c.inputs {
		name := pick(c.rng, stem+".out", stem+".out", stem+".txt", stem+" (1).out")
		switch c.rng.IntN(4) {
		case 0:
		case 1:
			w.files = append(w.files, file{name: name, content: "YES\n" + w.token})
		default:
			w.files = append(w.files, file{name: name, content: right})
			p.score++
		}
	}
	p.isSubmitted = true
	c.works = append(c.works, w)
}

func (c *class) workOf(p *person) *work {
	i := slices.IndexFunc(c.works, func(w *work) bool { return slices.Contains(w.owners, p) })
	if i < 0 {
		return nil
	}
	return c.works[i]
}

func (c *class) removeWork(w *work) {
	c.works = slices.DeleteFunc(c.works, func(other *work) bool { return other == w })
}

func (c *class) hasOwnRoster(platforms ...string) bool {
	return !c.hasPlainRoster && slices.Contains(platforms, c.platform)
}
