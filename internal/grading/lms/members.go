package lms

import (
	"slices"
	"strings"
)

// Members joins the people of several rosters, so that each person is one member of
// the class. The zero value has nobody.
type Members struct {
	List  []Member
	byKey map[memberKey][]int
}

// A Member is one person, with what all the rosters say about them.
type Member struct {
	Name string
	// IDs are those that mean something in other systems: addresses, logins and student numbers.
	IDs []string

	platforms []string // of the rosters that list them
}

// A memberKey is one thing that two rosters may both say about a person.
type memberKey struct {
	kind joinKind
	text string
}

// A joinKind is a way to join two people. They are tried in this order.
type joinKind int

const (
	byAddress    joinKind = iota
	byPlatformID          // an id that one platform keeps from export to export
	byIDAndName           // an id of any kind, with the same whole name
	byIDAndWord           // an id that was typed, with a name that was corrected
	byName
	joinKinds
)

func isAddress(id string) bool { return strings.Contains(id, "@") }

// portableIDs returns a person's ids, except a platform's own number, which means nothing in another system.
func (r *Roster) portableIDs(p Person) []string {
	if r.Platform == Canvas || r.Platform == Moodle {
		return p.OtherIDs
	}
	return append([]string{p.ID}, p.OtherIDs...)
}

func (r *Roster) memberKeys(p Person) (keys []memberKey) {
	add := func(kind joinKind, parts ...string) {
		keys = AppendNew(keys, memberKey{kind: kind, text: strings.Join(parts, "\n")})
	}
	words := slices.Sorted(slices.Values(Words(p.Name)))
	name := strings.Join(words, " ")
	if name != "" {
		add(byName, name)
	}
	if r.Platform != Moodle && r.Platform != Plain {
		add(byPlatformID, r.Platform, Fold(p.ID))
	}
	add(byIDAndName, Fold(p.ID), name)
	for _, id := range r.portableIDs(p) {
		if isAddress(id) {
			add(byAddress, Fold(id))
			continue
		}
		if id != p.ID {
			add(byPlatformID, r.Platform, "other", Fold(id))
		}
		add(byIDAndName, Fold(id), name)
		for _, word := range words {
			add(byIDAndWord, Fold(id), word)
		}
	}
	return keys
}

// Find returns the member that each of a roster's people is, or -1. Only what is unique
// on both sides joins two people, so namesakes stay apart.
func (m *Members) Find(r *Roster) []int {
	keys := make([][]memberKey, len(r.People))
	counts := map[memberKey]int{}
	for i, p := range r.People {
		keys[i] = r.memberKeys(p)
		for _, key := range keys[i] {
			counts[key]++
		}
	}
	found := slices.Repeat([]int{-1}, len(r.People))
	isTaken := make([]bool, len(m.List))
	for kind := range joinKinds {
		for i, p := range r.People {
			for _, key := range keys[i] {
				if found[i] >= 0 || key.kind != kind || counts[key] > 1 || len(m.byKey[key]) != 1 {
					continue
				}
				member := m.byKey[key][0]
				if !isTaken[member] && (kind != byName || !m.List[member].contradicts(r, p)) {
					found[i] = member
					isTaken[member] = true
				}
			}
		}
	}
	return found
}

// contradicts reports whether p would have matched the member by more than a name.
func (m Member) contradicts(r *Roster, p Person) bool {
	bothHaveAddresses := slices.ContainsFunc(m.IDs, isAddress) && slices.ContainsFunc(r.portableIDs(p), isAddress)
	return bothHaveAddresses || r.Platform != Moodle && slices.Contains(m.platforms, r.Platform)
}

// Add is like Find, but makes a new member of anyone who is not found.
func (m *Members) Add(r *Roster) []int {
	if m.byKey == nil {
		m.byKey = map[memberKey][]int{}
	}
	found := m.Find(r)
	for i, p := range r.People {
		if found[i] < 0 {
			found[i] = len(m.List)
			m.List = append(m.List, Member{Name: p.Name})
		}
		member := &m.List[found[i]]
		member.platforms = AppendNew(member.platforms, r.Platform)
		member.IDs = AppendNew(member.IDs, r.portableIDs(p)...)
		for _, key := range r.memberKeys(p) {
			m.byKey[key] = AppendNew(m.byKey[key], found[i])
		}
	}
	return found
}

// AppendNew appends the values that list does not have yet.
func AppendNew[T comparable](list []T, values ...T) []T {
	for _, value := range values {
		if !slices.Contains(list, value) {
			list = append(list, value)
		}
	}
	return list
}
