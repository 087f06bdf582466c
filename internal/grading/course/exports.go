package course

import (
	"context"
	"errors"
	"slices"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/grading/lms"
)

// An export is a roster that lies in submissions/ and is named after an assignment.
type export struct {
	key        string
	assignment string
	roster     *lms.Roster // nil if it cannot be read
	err        error
}

// A Listing is the top of submissions/, with the assignments' own exports read.
type Listing struct {
	tree    *tree.Tree
	folder  *tree.Folder // without the exports; nil if an archive replaces submissions/
	exports []export
}

// List lists submissions/, and reads each export that is named after the folder of one
// of the inputs, such as submissions/week1.csv.
func List(ctx context.Context, t *tree.Tree, root Root, inputs []string) (*Listing, error) {
	l := &Listing{tree: t}
	if root.IsArchive {
		return l, nil
	}
	var err error
	l.folder, err = t.List(ctx, layout.Submissions)
	if err != nil {
		return nil, err
	}
	names := newAssignmentNames(Query{Inputs: inputs})
	isExport := map[string]bool{}
	for _, e := range l.folder.Entries {
		if !lms.MayBeExport(e.Ref.Key) {
			continue
		}
		stem, _ := layout.CutExt(e.Path, ".csv", ".xlsx")
		named := names.narrow(scope{}, stem)
		if named.isUnclear || named.folder == "" {
			continue
		}
		x := export{key: e.Ref.Key, assignment: layout.TopFolder(named.folder)}
		x.roster, x.err = lms.LoadKey(ctx, t.Store, x.key)
		if x.err != nil && !errors.As(x.err, new(*lms.Error)) && !tree.IsPermanent(x.err) {
			return nil, x.err
		}
		if x.err == nil || lms.TitleKey(stem) == lms.TitleKey(x.assignment) { // student1_week1.csv is a loose file
			l.exports = append(l.exports, x)
			isExport[x.key] = true
		}
	}
	l.folder.Entries = slices.DeleteFunc(l.folder.Entries, func(e tree.Entry) bool { return isExport[e.Ref.Key] })
	return l, nil
}

// HasExport reports whether any assignment has an export of its own that can be read.
func (l *Listing) HasExport() bool {
	return slices.ContainsFunc(l.exports, func(x export) bool { return x.roster != nil })
}
