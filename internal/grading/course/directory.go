package course

import (
	"cmp"
	"slices"
	"strings"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/grading/lms"
)

// rosters is the course's roster and the assignments' exports, with their people joined.
type rosters struct {
	members lms.Members
	list    []*directory // the course's own first
	of      map[*lms.Roster]*directory
	// everyone lists all the members. It names the work that no one export is for.
	everyone *directory
}

func newRosters(main *lms.Roster, assignments []*Assignment) *rosters {
	r := &rosters{of: map[*lms.Roster]*directory{}}
	for _, a := range append([]*Assignment{{Export: main}}, assignments...) {
		if a.Export != nil {
			r.of[a.Export] = &directory{Roster: a.Export, members: r.members.Add(a.Export)}
			r.list = append(r.list, r.of[a.Export])
		}
	}
	for _, d := range r.list {
		d.build(&r.members)
	}
	if len(r.list) == 1 && r.list[0].Platform != lms.Moodle {
		r.everyone = r.list[0]
	} else if len(r.list) > 0 {
		r.everyone = &directory{Roster: &lms.Roster{Platform: lms.Plain, File: "the exports"}}
		for i, member := range r.members.List {
			r.everyone.People = append(r.everyone.People, lms.Person{Name: member.Name})
			r.everyone.members = append(r.everyone.members, i)
		}
		r.everyone.build(&r.members)
	}
	return r
}

// hasFolder reports whether a folder's name is the id or the name of a student. That keeps
// it from being taken for a class or a download.
func (r *rosters) hasFolder(name string) bool {
	return slices.ContainsFunc(r.list, func(d *directory) bool { return d.findFolder(name) != nil })
}

// needsName reports whether a login alone would not identify a student.
func (r *rosters) needsName(login string) bool {
	return slices.ContainsFunc(r.list, func(d *directory) bool { return d.Platform != lms.Blackboard && d.byPortableID[idKey(login)] == nil })
}

// A directory finds the people of a roster. Its maps hold indexes into People.
type directory struct {
	*lms.Roster
	members      []int            // which member of the class each person is
	byOwnID      map[string][]int // by idKey
	byPortableID map[string][]int // by the idKey of each id that means something in other systems
	byName       map[string][]int // by each of nameKeys
	byIDAndName  map[string][]int // by the nameKey of both, in either order
	byGroup      map[string][]int // by nameKey; also by that of GROUP-NAME, as older Moodles write it
}

// idKey drops letter case, and the leading zeros that a spreadsheet may have dropped.
func idKey(id string) string { return cmp.Or(strings.TrimLeft(lms.Fold(id), "0"), id) }

// nameKey runs a name's words together, as Canvas does.
func nameKey(name string) string { return strings.Join(lms.Words(name), "") }

// nameKeys returns the nameKey of a name's words in each order that platforms write them,
// and then in sorted order.
func nameKeys(name string) (keys []string) {
	words := lms.Words(name)
	for first := range min(len(words), 8) { // the last name may come first
		keys = append(keys, strings.Join(slices.Concat(words[first:], words[:first]), ""))
	}
	if len(words) > 2 {
		keys = append(keys, sortedNameKey(name))
	}
	return keys
}

func sortedNameKey(name string) string {
	return strings.Join(slices.Sorted(slices.Values(lms.Words(name))), " ")
}

func (d *directory) build(members *lms.Members) {
	for _, index := range []*map[string][]int{&d.byOwnID, &d.byPortableID, &d.byName, &d.byIDAndName, &d.byGroup} {
		*index = map[string][]int{}
	}
	for i, p := range d.People {
		add := func(index map[string][]int, key string) {
			if people := index[key]; key != "" && (people == nil || people[len(people)-1] != i) {
				index[key] = append(people, i)
			}
		}
		add(d.byOwnID, idKey(p.ID))
		add(d.byOwnID, idKey(lms.PersonalFolder(p.ID)))
		for _, id := range slices.Concat(members.List[d.members[i]].IDs, p.OtherIDs) {
			add(d.byPortableID, idKey(id))
		}
		id := nameKey(p.ID)
		for _, name := range nameKeys(p.Name) {
			add(d.byName, name)
			add(d.byIDAndName, id+name)
			add(d.byIDAndName, name+id)
		}
		add(d.byIDAndName, nameKey(ownFolderName(p)))
		add(d.byGroup, nameKey(p.Group))
	}
	for _, p := range d.People {
		if p.Group != "" {
			d.byGroup[nameKey(p.Group+" "+p.Name)] = d.byGroup[nameKey(p.Group)]
		}
	}
}

// ownFolderName returns a name for a person's folder that is nobody else's id or name.
func ownFolderName(p lms.Person) string { return lms.SafeName(p.Name) + "_" + lms.SafeName(p.ID) }

// union returns the sorted set of all those people.
func union(some ...[]int) []int {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(some...))))
}

// findID returns those who have an id of any kind. Of 007 and 7, the very same one decides.
func (d *directory) findID(id string) []int {
	found := union(d.byOwnID[idKey(id)], d.byPortableID[idKey(id)])
	isOther := func(person int) bool { return d.People[person].ID != id && idKey(d.People[person].ID) == idKey(id) }
	if slices.ContainsFunc(found, func(person int) bool { return d.People[person].ID == id }) {
		return slices.DeleteFunc(found, isOther)
	}
	return found
}

// findName returns those whose whole name it is.
func (d *directory) findName(name string) []int {
	if found := d.byName[nameKey(name)]; found != nil {
		return found
	}
	return d.byName[sortedNameKey(name)]
}

// findFolder returns everyone whom a plain folder's name may mean.
func (d *directory) findFolder(name string) []int {
	byID := d.findID(name)
	named := d.findName(name)
	switch {
	case len(byID) == 1 && slices.Contains(named, byID[0]): // the id decides between namesakes
		return byID
	case byID == nil && named == nil:
		return d.byIDAndName[nameKey(name)]
	}
	return union(byID, named)
}

// folderOf returns a name for a folder that can mean only that person.
func (d *directory) folderOf(person int) string {
	name := lms.PersonalFolder(d.People[person].ID)
	if len(d.findFolder(name)) > 1 {
		return ownFolderName(d.People[person])
	}
	return name
}

// describe names a few people for a message.
func (d *directory) describe(people []int) string {
	var names []string
	for _, person := range people[:min(len(people), 4)] {
		names = append(names, strings.TrimSuffix(d.People[person].Name+" ("+d.People[person].ID+")", " ()"))
	}
	return layout.ListSome(names, len(people))
}
