package report

import (
	"slices"

	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/lms"
)

// pairStudents finds each student's previous row, or nil. A row's name may change when a
// roster or a download is added, so its address, its id and its other names count too.
func (r *Report) pairStudents(before []previousStudent) (pairs, gone []*previousStudent) {
	now := r.Students
	pairs = make([]*previousStudent, len(now))
	paired := map[*previousStudent]bool{}
	pairBy := func(keyOf func(*previousStudent) string, keysOf func(*gradebook.Student) []string) {
		rows := map[string]*previousStudent{}
		for i := range before {
			key := keyOf(&before[i])
			_, isShared := rows[key]
			rows[key] = &before[i]
			if isShared {
				rows[key] = nil
			}
		}
		for row := range now {
			for _, key := range keysOf(&now[row]) {
				was := rows[validUTF8(key)]
				if key != "" && was != nil && pairs[row] == nil && !paired[was] {
					pairs[row] = was
					paired[was] = true
				}
			}
		}
	}
	name := func(s *previousStudent) string { return s.Name }
	address := func(s *previousStudent) string {
		i := slices.IndexFunc(s.OtherIDs, lms.IsAddress)
		if i < 0 {
			return ""
		}
		return s.OtherIDs[i]
	}
	pairBy(address, func(s *gradebook.Student) []string { return s.OtherIDs })
	pairBy(name, func(s *gradebook.Student) []string { return []string{s.Name} })
	pairBy(name, func(s *gradebook.Student) []string { return s.Aliases })
	if slices.ContainsFunc(r.Class.Rosters, isWorksheet) { // its ids may have been others' in the last one
		namesakes := map[string]int{}
		for _, s := range now {
			namesakes[s.FullName]++
		}
		pairBy(func(s *previousStudent) string { return s.FullName }, func(s *gradebook.Student) []string {
			if namesakes[s.FullName] > 1 || slices.ContainsFunc(s.OtherIDs, lms.IsAddress) {
				return nil
			}
			return []string{s.FullName}
		})
	} else {
		pairBy(func(s *previousStudent) string { return s.ID }, func(s *gradebook.Student) []string { return []string{s.ID} })
	}
	for i := range before {
		if !paired[&before[i]] {
			gone = append(gone, &before[i])
		}
	}
	return pairs, gone
}

func isWorksheet(roster *lms.Roster) bool { return roster != nil && roster.Platform == lms.Moodle }
