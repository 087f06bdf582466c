package lms

import (
	"cmp"
	"strings"

	"example.com/tempter/internal/files/layout"
)

// A Folder is a folder that may be a download.
type Folder struct {
	Path  string
	Names []string // of the files and folders directly in it, sorted
	// IsStaffs says that its place or its name shows that it is not a student's own.
	IsStaffs bool
	// NeedsName reports whether the name that goes with a login is worth reading a file for.
	NeedsName func(login string) bool
	IsFile    func(name string) bool
	// AnswersInput reports whether a file's name, unchanged, matches an input.
	AnswersInput func(name string) bool
	// ReadFile returns the start of a file, or nothing if it is missing or damaged.
	ReadFile func(name string, limit int64) ([]byte, error)
}

// An Upload is one file or folder at the top of a download.
type Upload struct {
	Claims     []Claim // one for each student whom it names
	Assignment string  // the assignment's title, if the name has it
	File       string  // the name that the student gave it; empty for a folder that the platform made
	Attempt    *Attempt
	// Typed is the path, within the upload, of text that the student typed into a form.
	Typed string
	// IsReceipt marks the platform's own record of an attempt, which may hold typed text.
	IsReceipt bool
	// ReturnPrefix, if set, goes before the name of a file in the zip that returns
	// feedback on this upload.
	ReturnPrefix string
	Err          error // why it cannot be graded, if its name shows that
}

// A Claim is what a name says about whose work it is. It may be wrong.
type Claim struct {
	Label  string // the name of its row in the gradebook
	Name   string // of a person or a group
	ID     string
	IDKind IDKind
	Email  string
}

func claimWithID(name, id string, kind IDKind) Claim {
	return Claim{Label: name + "_" + id, Name: name, ID: id, IDKind: kind}
}

// An IDKind says how much the id in a claim proves.
type IDKind int

// The kinds of id.
const (
	// TypedID was typed by a person, so it may be mistyped.
	TypedID IDKind = iota
	// Login is given by the platform, and other systems may list it too.
	Login
	// UserNumber is the platform's own number, and its roster lists it. The work of
	// a group has the group's name, and the number of one member.
	UserNumber
	// JoinedNumber is a UserNumber that follows a name directly, so it may have been cut wrongly.
	JoinedNumber
	// AssignmentNumber is the platform's own number for a person or a group in one
	// assignment. Only that assignment's roster lists it.
	AssignmentNumber
	// UnlistedNumber is the platform's own number, which not even its roster lists.
	UnlistedNumber
)

// An Attempt is one submission to a platform.
type Attempt struct {
	Order int64 // later ones are greater; 0 if the download does not tell
	Label string
	Late  bool
}

// MayBeUpload is a quick test of whether some platform gives an upload such a name.
func MayBeUpload(name string) bool {
	hasIDs := strings.Count(name, "_") >= 2 && strings.ContainsAny(name, "0123456789")
	return hasIDs || strings.Count(name, " - ") >= 2 || strings.HasPrefix(name, "submission_") || strings.Contains(name, moodleMarker)
}

// ReadDownload returns a folder's platform, and its uploads by name. It returns no
// uploads if the folder is not a download.
func ReadDownload(folder Folder) (platform string, uploads map[string]Upload, err error) {
	for _, format := range downloadFormats {
		if uploads, err = format.uploads(folder); err != nil || len(uploads) > 0 {
			return format.platform, uploads, err
		}
	}
	return "", nil, nil
}

// IsPlatformsFile reports whether a file beside the uploads is one that the platform adds.
func IsPlatformsFile(name string) bool { return name == "index.html" || name == gradescopeMetadata }

// IsBetterForFeedback reports whether feedback should be returned on u, and not on other.
// Canvas shows it under the name of that upload, so there a text file is best.
func (u Upload) IsBetterForFeedback(other Upload) bool {
	return other.Attempt == nil || cmp.Or(cmp.Compare(u.textRank(), other.textRank()), cmp.Compare(u.Attempt.Order, other.Attempt.Order), cmp.Compare(u.ReturnPrefix, other.ReturnPrefix)) > 0
}

// textRank is highest for answers, and next for sources, where a page takes the upload's name.
func (u Upload) textRank() int {
	switch _, isAnswers := layout.CutAnswerExt(u.File); {
	case layout.IsFolder(u.ReturnPrefix):
	case isAnswers:
		return 2
	case layout.IsProjectFile(u.File):
		return 1
	}
	return 0
}
