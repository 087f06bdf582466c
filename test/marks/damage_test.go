package marks

import (
	"fmt"
	"slices"
	"strings"
)

// A damage changes how a class looks, and keeps each person's true score up to date.
// It reports whether every mark must still be imported.
type damage struct {
	name  string
	apply func(*class) (isHarmless bool)
}

// damages are applied in this order.
var damages = []damage{
	{name: "groups", apply: formGroups},
	{name: "namesakes", apply: addNamesake},
	{name: "a stranger with a longer name", apply: addStranger},
	{name: "a dropped student", apply: addDroppedStudent},
	{name: "colliding ids", apply: collideIDs},
	{name: "a mistyped id", apply: mistypeID},
	{name: "an unusable file", apply: spoilFile},
	{name: "an earlier attempt", apply: addEarlierAttempt},
	{name: "answers in a README", apply: moveToReadme},
	{name: "a corrected file", apply: addCorrection},
	{name: "an extension", apply: giveExtension},
	{name: "a file from staff", apply: addStaffFile},
	{name: "a stale download", apply: dropFromDownload},
	{name: "one section's download", apply: keepOneSection},
	{name: "another week's download", apply: useOtherWeeksWork},
	{name: "a practice download", apply: addPractice},
	{name: "a replaced input", apply: replaceInput},
	{name: "an input that nobody was given", apply: addLateInput},
	{name: "a wrong official answer", apply: addWrongOfficial},
	{name: "another title", apply: retitleColumn},
	{name: "another week", apply: addOtherWeek},
	{name: "a renamed download", apply: renameDownload},
	{name: "a misplaced download", apply: misplaceDownload},
	{name: "an unknown layout", apply: useUnknownLayout},
	{name: "another worksheet", apply: useOtherWorksheet},
	{name: "existing marks", apply: addExistingMarks},
}

func formGroups(c *class) bool {
	if c.platform == "Brightspace" {
		return true
	}
	groupNames := []string{"Team Red", "Group 2", "The Dogs", "Red Pandas"}
	c.rng.Shuffle(len(groupNames), func(i, j int) { groupNames[i], groupNames[j] = groupNames[j], groupNames[i] })
	var works []*work
	for members := range slices.Chunk(c.people, 2) {
		group := groupNames[0]
		groupNames = groupNames[1:]
		w := c.workOf(members[0])
		for _, p := range members {
			p.group = group
			p.score = members[0].score
			p.isSubmitted = w != nil
		}
		if w == nil {
			continue
		}
		w.owners = slices.Clone(members)
		w.group = group
		if c.platform == "Moodle" { // a group's number may equal any participant's
			w.number = c.people[(len(works)+2)%len(c.people)].number
		}
		works = append(works, w)
	}
	c.works = works
	return c.platform == "Gradescope" || c.hasOwnRoster("Moodle")
}

func addNamesake(c *class) bool {
	original := pick(c.rng, c.people...)
	p := c.addPerson(original.first, original.last)
	if original.group != "" {
		p.group = "Team Late"
	} else if c.oneIn(2) {
		c.addWork(p)
	}
	return c.hasOwnRoster("Canvas", "Moodle") || c.platform == "Blackboard" || c.platform == "Gradescope" || c.platform == "folders"
}

func addDroppedStudent(c *class) bool {
	if c.people[0].group != "" {
		return true
	}
	p := c.addPerson("Gone", "Away")
	if c.oneIn(3) { // nothing could tell them from a namesake who has handed in nothing
		namesake := pick(c.rng, c.works...).owners[0]
		p.first = namesake.first
		p.last = namesake.last
	}
	p.hasDropped = true
	c.addWork(p)
	return false
}

// collideIDs makes each school id equal someone else's number on the platform.
func collideIDs(c *class) bool {
	// A stranger's folder that has just a student's id would be that student's.
	listed := slices.DeleteFunc(slices.Clone(c.people), func(p *person) bool { return p.hasDropped && c.platform == "folders" })
	for i, p := range listed {
		p.id = fmt.Sprint(listed[(i+1)%len(listed)].number)
	}
	for _, w := range c.works {
		w.id = w.owners[0].id
	}
	return c.platform != "folders" || c.hasPlainRoster
}

func mistypeID(c *class) bool {
	w := pick(c.rng, c.works...)
	switch {
	case c.platform == "Gradescope" && c.oneIn(2):
		w.id = pick(c.rng, c.people...).id
	case c.platform == "Gradescope" || c.platform == "folders":
		w.id = pick(c.rng, w.id+"9", "0"+w.id, "week12", "a7654321")
	default:
		return true
	}
	return false
}

func spoilFile(c *class) bool {
	w := pick(c.rng, c.works...)
	f := &w.files[len(w.files)-1]
	if !strings.HasPrefix(f.content, "YES") {
		return true
	}
	switch c.rng.IntN(6) {
	case 0:
		w.files = []file{{name: "work.rar", content: "Rar!\x1a"}}
	case 1:
		w.files = []file{{name: "work.zip", content: "PK, and cut off"}}
	case 2:
		f.content = `{\rtf1 ` + f.content
	case 3:
		*f = file{name: "screenshot.png", content: "\x89PNG\x00"}
	case 4:
		f.name = f.name[:1] + ".in"
	default:
		f.name = "my answers.txt"
	}
	return false
}

// addEarlierAttempt adds one whose every answer differs from what counts.
func addEarlierAttempt(c *class) bool {
	if c.platform != "Blackboard" && c.platform != "Brightspace" {
		return true
	}
	w := pick(c.rng, c.works...)
	for _, f := range w.files {
		switch {
		case f.name == "my answers.txt" || f.name == "work.rar" && w.owners[0].score > 0:
			w.earlier = append(w.earlier, file{name: c.lastAnswered(w) + ".out", content: "NO\n" + w.token})
		case f.content == right:
			w.earlier = append(w.earlier, file{name: f.name[:1] + ".out", content: "NO\n" + w.token})
		case strings.HasPrefix(f.content, `{\rtf1`): // a right file would count, as nothing readable replaces it
		case strings.HasSuffix(f.content, w.token):
			w.earlier = append(w.earlier, file{name: f.name[:1] + ".out", content: right})
		}
	}
	return true
}

// lastAnswered returns an input that no file of the work is named after.
func (c *class) lastAnswered(w *work) string {
	for _, stem := range slices.Backward(c.inputs) {
		isNamed := func(f file) bool { return strings.HasPrefix(f.name, stem+".") || strings.HasPrefix(f.name, stem+" ") }
		if !slices.ContainsFunc(w.files, isNamed) {
			return stem
		}
	}
	panic("the work has a file for every input")
}

// addStaffFile has someone e-mail right answers to everything.
func addStaffFile(c *class) bool {
	p := pick(c.rng, c.people...)
	if p.hasDropped || c.platform == "folders" {
		return true
	}
	p.score = len(c.inputs)
	c.emailed = p
	return !slices.Contains(c.damages, "colliding ids") // the folder's name may fit two
}

// dropFromDownload loses work that the roster says was submitted.
func dropFromDownload(c *class) bool {
	if !c.hasOwnRoster("Moodle", "Blackboard") || len(c.works) < 2 {
		return true
	}
	c.removeWork(pick(c.rng, c.works...))
	return false
}

// addOtherWeek adds a download in which everyone is right, with or without its inputs.
func addOtherWeek(c *class) bool {
	other := *c
	other.works = nil
	for _, p := range c.people {
		w := &work{owners: []*person{p}, number: p.number, id: p.id}
		if c.platform == "Moodle" {
			w.number += 500
		}
		for _, stem := range c.inputs {
			w.files = append(w.files, file{name: stem + ".out", content: right})
		}
		other.works = append(other.works, w)
	}
	other.place = pick(c.rng, "week2.zip", "CS101-Week 2-43.zip", "Week_2/")
	c.extra = append(c.extra, other.download("Week 2")...)
	if c.oneIn(2) {
		for _, stem := range c.inputs {
			c.extra = append(c.extra, file{name: "inputs/week2/" + stem + ".in", content: input})
		}
	}
	return c.people[0].group == "" // or no id shows whose worksheet the roster is
}

func renameDownload(c *class) bool {
	c.place = pick(c.rng, "submissions.zip", "CS101-Week 1-42.zip", "from the TA/all.tar.gz", "hw7.zip", "")
	c.hidesWork = true
	return false
}

func misplaceDownload(c *class) bool {
	c.place = pick(c.rng, "week3.zip", "week3/week1.zip", "week1/Week 3.zip")
	c.hidesWork = true
	return false
}

func useUnknownLayout(c *class) bool {
	c.layout = pick(c.rng, "NAME(ID)/Submission attachment(s)/FILE", "ID_FILE", "section A/x/ID/FILE", "NAME - late/FILE")
	return false
}

func useOtherWorksheet(c *class) bool {
	// Only a download's ids can show it, and a group's are in no worksheet.
	isEvident := c.layout == "" && c.people[0].group == "" && !strings.Contains(c.place, "3")
	if c.hasOwnRoster("Moodle") && isEvident {
		c.rosterOffset = 2000
	}
	return c.rosterOffset == 0
}

func addExistingMarks(c *class) bool {
	for _, p := range c.people {
		switch c.rng.IntN(5) {
		case 0:
			p.cell = fmt.Sprintf("%.2f", c.trueMark(p))
		case 1:
			p.cell = "0.77"
		case 2:
			p.cell = pick(c.rng, "-", "0")
		case 3:
			p.isClosed = c.hasOwnRoster("Canvas", "Moodle")
		}
		if c.hasOwnRoster("Blackboard") && p.isSubmitted && c.workOf(p) == nil {
			p.cell = "" // or nothing would say that they submitted
		}
	}
	return true
}

func (c *class) trueMark(p *person) float64 {
	if c.hasPlainRoster {
		return float64(p.score)
	}
	return float64(c.points*p.score) / float64(len(c.inputs))
}
