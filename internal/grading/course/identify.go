package course

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/grading/lms"
)

// An ownership says whose work a submission is.
type ownership struct {
	// owners are those whose work it is proved to be. A group has several.
	owners people
	group  string // its name on the roster
	byName bool   // nothing but the name says so

	// If there are no owners, or there may be more, problem says why. Then it may be the
	// work of the candidates, or of anybody who handed in nothing.
	problem    string
	candidates people
	affects    Effect // which of the candidates' points
	anybody    bool
}

// downloadFacts is what a download as a whole says about the claims in it.
type downloadFacts struct {
	ids map[string]bool
	// idsAgree says that its ids are the roster's, since they mostly come with the same
	// names as there. Moodle's are not if the worksheet is another assignment's.
	idsAgree bool
}

// identify decides whose work each submission is. It is a person's only if its id, name,
// address and folder all allow that. The results name members of the class.
func (d *directory) identify(submissions []*submission, q Query) (owned []ownership, w worksheet) {
	facts := map[*download]downloadFacts{}
	owned = make([]ownership, len(submissions))
	for i, sub := range submissions {
		_, isKnown := facts[sub.download]
		if !isKnown && sub.download != nil {
			facts[sub.download] = d.examine(sub.download)
		}
		if sub.download == nil {
			owned[i] = d.identifyFolder(sub)
		} else {
			owned[i] = d.identifyClaim(sub, facts[sub.download])
		}
	}
	w = d.checkWorksheet(submissions, owned, facts, q)
	d.checkNamesakes(submissions, owned)
	d.explainUnclaimed(submissions, owned, facts, q)
	for i := range owned {
		owned[i].owners = d.membersOf(owned[i].owners)
		owned[i].candidates = d.membersOf(owned[i].candidates)
	}
	return owned, w
}

func (d *directory) membersOf(some people) (members people) {
	for _, person := range some {
		members = append(members, d.members[person])
	}
	return sortedSet(members)
}

func (d *directory) examine(dl *download) downloadFacts {
	facts := downloadFacts{ids: map[string]bool{}}
	for _, sub := range dl.submissions {
		facts.ids[sub.ID] = true
	}
	isOwnRoster := dl.platform == d.Platform
	votes := 0
	hasOwnID := map[int]bool{}
	var elsewhere []people // those who have the name of a submission that lacks their id
	for _, sub := range dl.submissions {
		byID := d.findID(sub.ID, dl.platform)
		named := d.byName[nameKey(sub.Name)]
		switch {
		case isOwnRoster && d.byGroup[nameKey(sub.Name)] != nil:
			votes++
		case len(byID) == 1 && (named.has(byID[0]) || isOwnRoster && (sub.Name == "" || d.isVariantOf(newClaimedName(sub.Name), byID[0]))):
			votes++
			hasOwnID[byID[0]] = true
		case named != nil:
			elsewhere = append(elsewhere, named)
		}
	}
	for _, named := range elsewhere {
		if !slices.ContainsFunc(named, func(person int) bool { return hasOwnID[person] }) { // or it is a namesake's
			votes--
		}
	}
	kind := dl.submissions[0].IDKind
	// In another system's roster, one number may agree by chance.
	facts.idsAgree = votes >= 2 || isOwnRoster && (votes == 1 || kind == lms.UserNumber || kind == lms.Login)
	return facts
}

// identifyFolder goes by a plain folder's name, and by the names in it.
func (d *directory) identifyFolder(sub *submission) ownership {
	found := d.findFolder(sub.Label)
	if found == nil {
		found = d.findWithoutMiddleName(newClaimedName(sub.Label))
	}
	if found == nil {
		return ownership{}
	}
	owner := found[0]
	for _, answer := range sub.answers {
		for _, name := range answer.namesOfPeople() {
			if !d.findFolder(name).has(owner) {
				found = found.or(d.findFolder(name))
			}
		}
	}
	if len(found) > 1 {
		return d.disputed("the names of its folders and files fit more than one student", found)
	}
	return ownership{owners: found, byName: d.findFolderByID(sub.Label) == nil}
}

// namesOfPeople returns the parts of a file's path that no input accounts for, and so may
// be someone's name or id.
func (a Answer) namesOfPeople() (names []string) {
	if a.Match == Exact {
		return nil
	}
	for _, name := range steps(a.folder) {
		if !ordinaryFolder.MatchString(name) {
			names = append(names, name)
		}
	}
	if a.Match == OnlyInput {
		stem, _ := layout.CutAnswerExt(a.OwnName())
		parts := append(strings.FieldsFunc(stem, func(r rune) bool { return strings.ContainsRune("_- ", r) }), stem)
		names = append(names, slices.DeleteFunc(parts, func(part string) bool { return len(part) < 3 })...) // not the 1 of out_1.txt
	}
	return names
}

// identifyClaim goes by all that a download says about one submission.
func (d *directory) identifyClaim(sub *submission, facts downloadFacts) ownership {
	isOwnRoster := sub.platform() == d.Platform
	named := d.findName(sub.Name, sub.platform())
	byID := d.findID(sub.ID, sub.platform())
	group := d.byGroup[nameKey(sub.Name)]
	if isOwnRoster && group != nil {
		return d.identifyGroup(sub, group, byID.and(named), facts)
	}
	isPlatformsNumber := sub.IDKind != lms.TypedID && sub.IDKind != lms.Login
	isForeignNumber := isPlatformsNumber && (!isOwnRoster || sub.IDKind == lms.UnlistedNumber)
	switch {
	case isPlatformsNumber && !facts.idsAgree:
		byID = nil
	case isForeignNumber:
		byID = byID.and(named)
	}
	byEmail := d.findID(sub.Email, "")
	if len(byID)+len(byEmail) == 0 && sub.hasGroupLogin() { // the name is only of the member who uploaded it
		return ownership{}
	}
	if len(byID)+len(byEmail)+len(named) == 0 && sub.Name != "" {
		named = d.findWithoutMiddleName(newClaimedName(sub.Name))
	}

	// Everything that points to someone must point to the same person.
	var all, agreed people
	for _, some := range []people{byID, byEmail, named, d.findFolder(sub.download.wrapper)} {
		switch {
		case len(some) == 0:
		case all == nil:
			agreed = some
		default:
			agreed = agreed.and(some)
		}
		all = all.or(some)
	}
	switch {
	case all == nil:
		return ownership{}
	case len(agreed) == 0:
		return d.disputed("its id, name, address or folder point to different students", all)
	case len(agreed) > 1:
		return d.disputed("it fits more than one student", agreed)
	case byEmail != nil, len(byID) > 0 && named != nil:
		return ownership{owners: agreed}
	case named == nil:
		return d.checkName(sub, agreed[0])
	}

	hasOtherID := sub.ID != "" && facts.idsAgree && !isForeignNumber
	if d.hasOtherEmail(sub, agreed[0]) || hasOtherID {
		return d.disputed("it has a student's name, but another id or address", agreed)
	}
	return ownership{owners: agreed, byName: true}
}

// hasGroupLogin reports whether a group's name seems to stand in the place of the login.
func (sub *submission) hasGroupLogin() bool {
	return sub.IDKind == lms.Login && (groupSign.MatchString(sub.ID) || strings.Contains(sub.ID, " "))
}

// hasOtherEmail reports whether both have an address, given that the submission's is nobody's.
func (d *directory) hasOtherEmail(sub *submission, person int) bool {
	return sub.Email != "" && slices.ContainsFunc(d.People[person].OtherIDs, lms.IsAddress)
}

// checkName lets an id decide, unless the name beside it points away from that person.
// The name is not the whole name of anyone on the roster.
func (d *directory) checkName(sub *submission, person int) ownership {
	name := newClaimedName(sub.Name)
	if name.key == "" || len(d.words[person]) == 0 || d.isVariantOf(name, person) {
		return ownership{owners: people{person}}
	}
	others := d.filter(func(other int) bool { return d.isVariantOf(name, other) })
	switch {
	case others != nil:
		return d.disputed("its id and its name point to different students", others.or(people{person}))
	case sub.IDKind == lms.UserNumber:
		return ownership{owners: people{person}, anybody: true, problem: "its name is not the student's, so it may be a group's work, " +
			"and the roster does not list groups; importing this student's mark may set the whole group's. If their name has changed, download the work again"}
	case d.resembles(name, person) && !d.suggestsGroup(sub.Name) && !d.hasOtherEmail(sub, person):
		return ownership{owners: people{person}}
	}
	o := d.disputed("it has a student's id, but another name", people{person})
	o.anybody = true
	return o
}

// identifyGroup gives a group's work to its members. lookalike is a student whose own
// name and id the folder has, if there is one.
func (d *directory) identifyGroup(sub *submission, members, lookalike people, facts downloadFacts) ownership {
	group := d.People[members[0]].Group
	isOtherGroup := func(person int) bool { return d.People[person].Group != group }
	members = members.or(lookalike)
	if slices.ContainsFunc(members, isOtherGroup) {
		return d.disputed("its name fits more than one group or student", members)
	}
	if nameKey(sub.Name) != nameKey(group) { // older Moodles give each member a copy
		members = slices.DeleteFunc(members, func(person int) bool { return d.People[person].ID != sub.ID && facts.ids[d.People[person].ID] })
	}
	return ownership{owners: members, group: group}
}

func (d *directory) disputed(why string, candidates people) ownership {
	return ownership{problem: why + ": " + d.list(candidates), candidates: candidates, affects: AllPoints}
}

// A worksheet says which assignment a roster is for, if it belongs to one.
type worksheet struct {
	assignments []string // those whose downloads have its ids
	problem     string   // why it must set no mark in this run
}

// checkWorksheet handles a roster that belongs to one assignment, as Moodle's does. Its
// groups say nothing about another assignment, and an import would set that one's marks.
func (d *directory) checkWorksheet(submissions []*submission, owned []ownership, facts map[*download]downloadFacts, q Query) (w worksheet) {
	var own []*submission // one of each download in this run that has the worksheet's ids
	hasOther := false
	for dl, f := range facts {
		if dl.platform == d.Platform && f.idsAgree {
			w.assignments = sortedSet(append(w.assignments, dl.submissions[0].assignment()))
		}
		switch {
		case dl.platform != d.Platform || dl.submissions[0].IDKind != lms.AssignmentNumber:
		case f.idsAgree && q.isInRun(dl.scope.folder):
			own = append(own, dl.submissions[0])
		case f.idsAgree || q.isInRun(dl.scope.folder):
			hasOther = true
		}
	}
	for i, sub := range submissions {
		if sub.platform() != d.Platform || sub.IDKind != lms.AssignmentNumber {
			continue
		}
		isForOtherInputs := func(other *submission) bool { return other.scope != sub.scope }
		switch {
		case owned[i].group != "" && slices.ContainsFunc(own, isForOtherInputs):
			owned[i] = ownership{anybody: true, problem: "the worksheet has the groups of only one assignment; save each assignment's own beside its download, such as submissions/week1.csv"}
		case !facts[sub.download].idsAgree && owned[i].owners != nil && slices.ContainsFunc(own, sub.sharesAssignment):
			owned[i] = ownership{candidates: owned[i].owners, problem: "its id is not the worksheet's, so its download is another assignment's; move that out"}
		}
	}
	if own == nil && hasOther {
		w.problem = "the worksheet's ids are not those in this assignment's download, so an import would set another assignment's marks; check that the worksheet and the download are both this assignment's"
	}
	return w
}

// checkNamesakes takes back a match by name if other work for the same assignment
// claims the same person. One of the two must be a namesake's.
func (d *directory) checkNamesakes(submissions []*submission, owned []ownership) {
	claims := map[int][]*submission{}
	for i, sub := range submissions {
		for _, person := range owned[i].owners {
			claims[person] = append(claims[person], sub)
		}
	}
	for i, sub := range submissions {
		isNamesake := func(other *submission) bool {
			isSameKind := (other.download == nil) == (sub.download == nil) // staff may add a file to a download's
			return other.Label != sub.Label && isSameKind && sub.sharesAssignment(other)
		}
		if owned[i].byName && slices.ContainsFunc(claims[owned[i].owners[0]], isNamesake) {
			owned[i] = d.disputed("it has a student's name but no id, and other work has that student's name or id too", owned[i].owners)
		}
	}
}

// explainUnclaimed says who may own each submission that points to nobody. That is
// anybody, unless it is clearly the work of a student who has left.
func (d *directory) explainUnclaimed(submissions []*submission, owned []ownership, facts map[*download]downloadFacts, q Query) {
	identified := map[*download]int{}
	hasGroups := map[*download]bool{}
	for i, sub := range submissions {
		if owned[i].owners != nil {
			identified[sub.download]++
		}
		hasGroups[sub.download] = hasGroups[sub.download] || owned[i].group != "" || owned[i].anybody || owned[i].owners == nil && d.suggestsGroup(sub.Name)
	}
	for i, sub := range submissions {
		o := &owned[i]
		if o.owners != nil || o.problem != "" {
			continue
		}
		dl := sub.download
		name := newClaimedName(sub.Name)
		isOwnRoster := sub.platform() == d.Platform
		hasRostersID := isOwnRoster && facts[dl].idsAgree && sub.IDKind != lms.UnlistedNumber
		isFullName := len(name.words) >= 2 || utf8.RuneCountInString(name.key) >= 6
		switch {
		// They were on it once. But an id from Moodle may be a present student's, in another assignment.
		case dl == nil && q.PersonalFolders[lms.PersonalFolder(sub.Label)] && d.Platform != lms.Moodle:
		case dl == nil, identified[dl] == 0, hasGroups[dl], sub.hasGroupLogin():
			o.anybody = true
		case hasRostersID: // unless a spreadsheet has dropped its leading zeros
			o.candidates = d.findID(strings.TrimLeft(sub.ID, "0"), dl.platform)
		case isFullName && 2*identified[dl] >= len(dl.submissions):
			o.candidates = d.filter(func(person int) bool { return d.resembles(name, person) })
		default:
			o.anybody = true
		}
		roster := cmp.Or(d.File, "the roster")
		switch {
		case dl == nil:
			o.problem = "nobody in " + roster + " has this folder's name as their id or name; rename the folder, or remove it if its student has left"
		case o.anybody:
			o.problem = "it cannot be tied to anyone on the roster: it may be anonymous, a group's, under a mistyped name, or in an unknown layout"
		case o.candidates != nil:
			o.problem = "its name is not on the roster, but is like that of " + d.list(o.candidates)
		default:
			o.problem = "its student is not in " + roster + "; export that again if they have joined, or ignore this if they have left"
		}
	}
}
