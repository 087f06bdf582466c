package course

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"example.com/tempter/internal/grading/lms"
)

// people is a sorted set of indexes into a roster.
type people []int

func (p people) has(person int) bool {
	_, found := slices.BinarySearch(p, person)
	return found
}

func (p people) or(other people) people { return sortedSet(slices.Concat(p, other)) }

func (p people) and(other people) people {
	return slices.DeleteFunc(slices.Clone(p), func(person int) bool { return !other.has(person) })
}

// A directory finds the people of a roster.
type directory struct {
	*lms.Roster
	members     []int             // which member of the class each person is
	byID        map[string]people // folded
	byOtherID   map[string]people // folded
	byName      map[string]people // by nameKey, with the words in any rotation
	byGroup     map[string]people // by nameKey; also by that of GROUP-NAME, as older Moodles write it
	words       [][]string        // the comparableWords of each person's name
	isWord      map[string]bool   // whether anyone's name has it
	byIDAndName map[string]people // by the nameKey of both, in either order
	// namesHaveDigits says that a digit in a name is no sign of a group.
	namesHaveDigits bool
}

// nameKey runs a name's words together, as Canvas does.
func nameKey(name string) string { return strings.Join(lms.Words(name), "") }

func newDirectory(r *lms.Roster) *directory {
	d := &directory{
		Roster:      r,
		byID:        map[string]people{},
		byOtherID:   map[string]people{},
		byName:      map[string]people{},
		byGroup:     map[string]people{},
		byIDAndName: map[string]people{},
		isWord:      map[string]bool{},
	}
	for i, p := range r.People {
		add := func(index map[string]people, key string) {
			if key != "" && !index[key].has(i) {
				index[key] = append(index[key], i)
			}
		}
		add(d.byID, lms.Fold(p.ID))
		add(d.byID, lms.Fold(lms.PersonalFolder(p.ID)))
		add(d.byOtherID, lms.Fold(p.Name+"_"+p.ID))
		add(d.byOtherID, lms.Fold(ownFolderName(p)))
		for _, id := range p.OtherIDs {
			add(d.byOtherID, lms.Fold(id))
		}
		id := nameKey(p.ID)
		words := lms.Words(p.Name)
		for first := range words { // the last name may come first
			name := strings.Join(slices.Concat(words[first:], words[:first]), "")
			add(d.byName, name)
			add(d.byIDAndName, id+name)
			add(d.byIDAndName, name+id)
		}
		add(d.byName, nameKey(p.Alias))
		add(d.byGroup, nameKey(p.Group))
		d.words = append(d.words, comparableWords(p.Name))
		for _, word := range d.words[i] {
			d.isWord[word] = true
		}
		d.namesHaveDigits = d.namesHaveDigits || strings.ContainsAny(p.Name, "0123456789")
	}
	for i, p := range r.People {
		if p.Group != "" {
			d.byGroup[nameKey(p.Group+" "+p.Name)] = d.byGroup[nameKey(p.Group)].or(people{i})
		}
	}
	return d
}

// ownFolderName returns a name for a person's folder that is nobody else's id or name.
func ownFolderName(p lms.Person) string { return lms.SafeName(p.Name) + "_" + lms.SafeName(p.ID) }

// findFolder returns everyone whom a plain folder's name may mean.
func (d *directory) findFolder(name string) people {
	byID := d.findFolderByID(name)
	named := d.byName[nameKey(name)]
	if len(byID) == 1 && named.has(byID[0]) { // the id decides between namesakes
		return byID
	}
	return byID.or(named)
}

func (d *directory) findFolderByID(name string) people {
	found := d.byID[lms.Fold(name)].or(d.byOtherID[lms.Fold(name)])
	if found == nil {
		return d.byIDAndName[nameKey(name)]
	}
	return found
}

// findID returns those who have the id in a platform's claim. A platform's own
// numbers are comparable only with its own roster's.
func (d *directory) findID(id, platform string) people {
	id = lms.Fold(id)
	switch {
	case platform == d.Platform && platform != lms.Brightspace:
		return d.byID[id]
	case d.HasPlatformNumbers():
		return d.byOtherID[id]
	}
	return d.byID[id].or(d.byOtherID[id])
}

// findName returns those whose whole name it is. Within one platform, José and Jose
// are two people, so the very same spelling decides.
func (d *directory) findName(name, platform string) people {
	named := d.byName[nameKey(name)]
	exact := slices.DeleteFunc(slices.Clone(named), func(person int) bool { return lms.Fold(d.People[person].Name) != lms.Fold(name) })
	if platform == d.Platform && len(exact) > 0 {
		return exact
	}
	return named
}

// filter returns the people for whom keep is true.
func (d *directory) filter(keep func(person int) bool) (kept people) {
	for person := range d.People {
		if keep(person) {
			kept = append(kept, person)
		}
	}
	return kept
}

// isVariantOf reports whether a name is a person's, with a middle name more or less.
func (d *directory) isVariantOf(name claimedName, person int) bool {
	words := d.words[person]
	if !slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name.key, word) }) {
		return false
	}
	if strings.HasSuffix(name.text, "-"+d.People[person].Name) { // older Moodles put the group first
		return true
	}
	if len(name.words) > 1 {
		extra := slices.DeleteFunc(slices.Clone(name.words), func(word string) bool { return slices.Contains(words, word) })
		shared := len(name.words) - len(extra)
		return shared >= 2 && (len(extra) == 0 || shared == len(words) && d.isMiddleName(strings.Join(extra, "")))
	}
	// Canvas runs the words together, and a middle name comes last.
	rest := name.key
	found := 0
	for range words {
		i := slices.IndexFunc(words, func(word string) bool { return strings.HasPrefix(rest, word) })
		if i >= 0 {
			rest = rest[len(words[i]):]
			found++
		}
	}
	return rest == "" && found >= min(2, len(words)) || found == len(words) && d.isMiddleName(rest)
}

// isMiddleName is false for what makes a group's name of a person's, such as "andbo".
func (d *directory) isMiddleName(text string) bool {
	partner, isJoined := strings.CutPrefix(text, "and")
	namesPartner := d.byName[text] != nil || isJoined && (d.byName[partner] != nil || d.isWord[partner])
	return !namesPartner && !d.suggestsGroup(text)
}

// findWithoutMiddleName returns the one person who has a name's first and last words, if
// nobody else's name is a variant of it.
func (d *directory) findWithoutMiddleName(name claimedName) people {
	variants := d.filter(func(person int) bool { return d.isVariantOf(name, person) })
	if len(variants) != 1 {
		return nil
	}
	words := d.words[variants[0]]
	isRunTogether := len(name.words) == 1
	for _, end := range []string{words[0], words[len(words)-1]} {
		hasEnd := end == name.words[0] || end == name.words[len(name.words)-1] || isRunTogether && strings.Contains(name.key, end)
		if !hasEnd {
			return nil
		}
	}
	return variants
}

// comparableWords returns a name's words with the first name first, and without marks.
func comparableWords(name string) []string {
	last, first, _ := strings.Cut(name, ",")
	return lms.Words(withoutMarks(norm.NFD.String(first + " " + last)))
}

// withoutMarks drops the vowel signs of scripts such as Thai, which file names may lose.
func withoutMarks(word string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsMark(r) {
			return -1
		}
		return r
	}, word)
}

// A claimedName is the name in a claim, ready to compare.
type claimedName struct {
	text  string
	key   string
	words []string
}

func newClaimedName(name string) claimedName {
	words := comparableWords(name)
	return claimedName{text: name, key: strings.Join(words, ""), words: words}
}

// resembles reports whether a name could be a person's nickname, former name or name in
// another script. It proves nothing, and only ever withholds marks or lets an id decide.
func (d *directory) resembles(name claimedName, person int) bool {
	isLatin := func(word string) bool {
		return strings.ContainsFunc(word, func(r rune) bool { return unicode.Is(unicode.Latin, r) })
	}
	sharesWord := slices.ContainsFunc(d.words[person], func(word string) bool {
		isRunTogether := len(name.words) == 1 && len(word) >= 3
		isSimilar := func(other string) bool {
			return other == word || len(word) >= 4 && other[0] == word[0] && consonants(other) == consonants(word)
		}
		return slices.ContainsFunc(name.words, isSimilar) || isRunTogether && strings.Contains(name.key, word)
	})
	return sharesWord || len(d.words[person]) == 0 || isLatin(name.key) != slices.ContainsFunc(d.words[person], isLatin)
}

// consonants is equal for such spellings as Mueller and Muller.
func consonants(word string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("aeiouy", r) {
			return -1
		}
		return r
	}, word)
}

var groupSign = regexp.MustCompile(`(?i)team|group|grup|equip|squad|crew|(pair|duo|trio) ?\d|[组組队&+]| and |^the `)

func (d *directory) suggestsGroup(name string) bool {
	return groupSign.MatchString(name) || !d.namesHaveDigits && strings.ContainsAny(name, "0123456789")
}

// list names a few people for a message.
func (d *directory) list(some people) string {
	var names []string
	for _, person := range some {
		names = append(names, strings.TrimSpace(strings.TrimSuffix(d.People[person].Name+" (id "+d.People[person].ID+")", " (id )")))
	}
	return listSome(names)
}

const maxListed = 3

// listSome joins the first few of names.
func listSome(names []string) string {
	if len(names) > maxListed {
		return strings.Join(names[:maxListed], ", ") + " and more"
	}
	return strings.Join(names, ", ")
}
