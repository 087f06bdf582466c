// Package layout holds every rule about names: where things are in the bucket,
// which files are inputs, which are their official answers, what their results
// are called, and when two inputs conflict. Start with [IsInput] and [ResultPaths].
//
// Keys are opaque text in which "//" and ".." are legal, so nothing here cleans
// a path. A path is a key without its top folder.
package layout

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// The bucket's top-level folders.
const (
	Inputs      = "inputs/"
	Outputs     = "outputs/"
	Submissions = "submissions/"
	Reports     = "reports/"
	Runs        = "runs/"     // working files
	Handouts    = "handouts/" // the zips of personal inputs
)

// The keys of the class list, if there is one.
const (
	Roster         = "roster.csv"
	RosterWorkbook = "roster.xlsx"
)

// Settings is the key of the file in which staff write their decisions.
const Settings = "course.yaml"

// CutExt cuts off the first of exts that ends path, in any letter case, and
// returns it as path spells it. Without one, ext is empty.
func CutExt(path string, exts ...string) (stem, ext string) {
	for _, ext := range exts {
		at := len(path) - len(ext)
		if at >= 0 && strings.EqualFold(path[at:], ext) {
			return path[:at], path[at:]
		}
	}
	return path, ""
}

// HasExt reports whether one of exts ends path, in any letter case.
func HasExt(path string, exts ...string) bool {
	_, ext := CutExt(path, exts...)
	return ext != ""
}

var archiveExts = []string{".zip", ".tar.gz", ".tgz"}

// IsArchive reports whether path names an archive, which is treated as a folder.
func IsArchive(path string) bool { return HasExt(path, archiveExts...) }

// ArchiveFolder returns the folder that an archive is treated as, with a trailing slash.
func ArchiveFolder(path string) string {
	stem, _ := CutExt(path, archiveExts...)
	return stem + "/"
}

// Unpacked returns the folder of an archive, and any other path as it is.
func Unpacked(path string) string {
	if IsArchive(path) {
		return ArchiveFolder(path)
	}
	return path
}

// MayBeUnder reports whether a path starts with prefix, or is that of an archive whose members may.
func MayBeUnder(path, prefix string) bool {
	return strings.HasPrefix(path, prefix) || IsArchive(path) && strings.HasPrefix(prefix, ArchiveFolder(path))
}

// IsFolder reports whether path is a folder marker.
func IsFolder(path string) bool { return path == "" || strings.HasSuffix(path, "/") }

// IsJunk reports whether path is a file that editors, archivers or upload tools
// leave behind, or is inside such a folder.
func IsJunk(path string) bool {
	for part := range strings.SplitSeq(path, "/") {
		hidden := strings.HasPrefix(part, ".") && part != "." && part != ".."
		if hidden || part == "__MACOSX" {
			return true
		}
	}
	isHadoopMarker := strings.HasSuffix(path, "_$folder$") || Base(path) == "_SUCCESS"
	return isHadoopMarker || strings.HasSuffix(path, "~") || HasExt("/"+path, "/Thumbs.db", "/desktop.ini")
}

// BackupName returns the name of the nth backup of path, counting from 1. The name
// is junk to [IsJunk], so a backup is never taken for an input or an answer.
func BackupName(path string, n int) string {
	if n == 1 {
		return path + "~"
	}
	return path + "." + strconv.Itoa(n) + "~"
}

// Base returns what follows the last slash.
func Base(path string) string { return path[strings.LastIndexByte(path, '/')+1:] }

// Folder returns what precedes Base: nothing, or a path that ends in a slash.
func Folder(path string) string { return path[:strings.LastIndexByte(path, '/')+1] }

// TopFolder returns the first folder of a path, with its slash, or "". Among the inputs,
// that is the assignment.
func TopFolder(path string) string { return path[:strings.IndexByte(path, '/')+1] }

// AsFolder normalises a folder name to have one trailing slash and no leading one.
// An empty name stays empty.
func AsFolder(name string) string {
	name = strings.Trim(name, "/")
	if name == "" {
		return ""
	}
	return name + "/"
}

// Parent returns the folder that holds a folder.
func Parent(folder string) string { return Folder(strings.TrimSuffix(folder, "/")) }

// Printable quotes text if it is not safe to print on one line of a terminal.
func Printable(text string) string {
	invisible := func(r rune) bool { return !strconv.IsGraphic(r) }
	if !utf8.ValidString(text) || strings.ContainsFunc(text, invisible) {
		return strconv.Quote(text)
	}
	return text
}

// ListSome joins the first few of total names, for a message.
func ListSome(names []string, total int) string {
	if total > len(names) {
		return strings.Join(names, ", ") + " and " + strconv.Itoa(total-len(names)) + " more"
	}
	return strings.Join(names, ", ")
}
