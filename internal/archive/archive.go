// Package archive reads a zip as a folder, whoever made it.
package archive

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"path"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"example.com/tempter/internal/layout"
)

// MaxMembers is the most members that a zip may have, those of inner zips included.
const MaxMembers = 200_000

const (
	maxDirectory = 48 << 20 // bytes of the list of members
	maxName      = 1024
	maxInner     = 32 << 20 // bytes of a zip within a zip, which is held in memory
	maxAllInner  = 2 << 30
	maxHeld      = 4 << 20 // a smaller zip is read with one pass
)

// An Error is a fault in the zip itself. Errors from the reader under it are
// returned as they are.
type Error string

func (e Error) Error() string { return string(e) }

// IsFault reports whether err is an [Error].
func IsFault(err error) bool { return errors.As(err, new(Error)) }

// A Member is a file or a folder marker. The members of one zip are for one
// goroutine at a time.
type Member struct {
	Name  string // with slashes; it stays within its folder unless Unsafe
	Size  uint64
	Fault error // why it cannot be opened, if that is known already
	// Unsafe is the fault of a name such as ../x, which must never become a path.
	Unsafe bool

	file   *zip.File
	source *source
}

// Read lists a zip, without its litter. A zip within it, NAME.zip, stands for
// the folder NAME; one nested deeper is just a file.
func Read(r io.ReaderAt, size int64) ([]Member, error) {
	if size <= maxHeld {
		content := make([]byte, size)
		if n, err := r.ReadAt(content, 0); n < len(content) {
			return nil, err
		}
		r = bytes.NewReader(content)
	}
	outer, err := list(r, size)
	if err != nil {
		return nil, err
	}
	members := make([]Member, 0, len(outer))
	var cache innerCache
	for _, m := range outer {
		if layout.IsZip(m.Name) && m.Fault == nil {
			inner, err := cache.list(m)
			if len(members)+len(inner) > MaxMembers {
				err = errTooMany
			}
			if err == nil {
				members = append(members, inner...)
				continue
			}
			if m.Fault = err; !IsFault(err) {
				return nil, err
			}
		}
		members = append(members, m)
	}
	return members, nil
}

var errTooMany = Error(fmt.Sprintf("the zip passes the limit of %d members; split it", MaxMembers))

func list(r io.ReaderAt, size int64) ([]Member, error) {
	src := &source{r: r, budget: maxDirectory}
	directory, err := zip.NewReader(src, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, src.blame(err)
	}
	if src.budget = math.MaxInt64; len(directory.File) > MaxMembers {
		return nil, errTooMany
	}
	var members []Member
	for _, file := range directory.File {
		m := Member{Size: file.UncompressedSize64, file: file, source: src}
		if m.Name, m.Unsafe = nameOf(file); m.Unsafe {
			m.Fault = Error("the name leads outside the zip, or is too long; rename it")
		} else if file.Flags&1 != 0 {
			m.Fault = Error("the file is encrypted; zip it without a password")
		}
		if m.Name != "" && !layout.IsLitter(m.Name) {
			members = append(members, m)
		}
	}
	return members, nil
}

func nameOf(file *zip.File) (name string, unsafe bool) {
	name = file.Name
	if !utf8.ValidString(name) {
		name, _ = charmap.CodePage437.NewDecoder().String(name) // the format's default, which has every byte
	}
	name = strings.ReplaceAll(name, `\`, "/")
	if strings.HasPrefix(name, "/") || strings.Contains("/"+name+"/", "/../") || strings.Contains(name, "\x00") || strings.Index(name, ":/") == 1 || len(name) > maxName {
		return strings.ToValidUTF8(name[:min(len(name), maxName)], ""), true
	}
	clean := strings.TrimPrefix(path.Clean("/"+name), "/")
	if clean != "" && layout.IsFolder(name) {
		clean += "/"
	}
	return clean, false
}

// Unwrap takes the folder of that name off members that are all in it, as when
// week1.zip was made from the folder week1. It reports whether it did.
func Unwrap(members []Member, folder string) bool {
	for _, m := range members {
		if !m.Unsafe && !strings.HasPrefix(m.Name, folder+"/") {
			return false
		}
	}
	for i := range members {
		members[i].Name = strings.TrimPrefix(members[i].Name, folder+"/")
	}
	return true
}

// Open returns the member's content. Its checksum is checked at its end.
func (m Member) Open() (io.ReadCloser, error) {
	if m.Fault != nil {
		return nil, m.Fault
	}
	content, err := m.file.Open()
	if err != nil {
		return nil, m.source.blame(err)
	}
	return blaming{content, m.source}, nil
}
