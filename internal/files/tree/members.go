package tree

import (
	"fmt"
	"path"
	"strings"
	"unicode/utf8"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/files/zipname"
)

const (
	maxName = 1024
	// maxLinkHops is how many links may lead to one another.
	maxLinkHops = 8
)

var (
	errUnsafeName = InputError("the name leads outside the archive, or cannot be a file's; rename it")
	errLongName   = InputError(fmt.Sprintf("the name exceeds the limit of %d bytes; shorten it", maxName))
	errBrokenLink = InputError("the link leads outside the archive, or to nothing; include the file itself")
)

// entries lists an archive without its junk, with paths from its own root.
func (a *archive) entries(expectedNames string) ([]Entry, error) {
	decoder := zipname.NewDecoder(a.legacyNames(), expectedNames)
	var entries []Entry
	links := map[string]string{}
	for i := range a.count() {
		h := a.header(i)
		name := h.unicode
		var guess string
		if name == "" {
			name, guess = decoder.Decode(h.name)
		}
		name = strings.ReplaceAll(name, `\`, "/")
		e := Entry{Size: h.size, Err: h.err, GuessedEncoding: guess, Unsafe: isUnsafe(name)}
		if e.Unsafe {
			e.Err = errUnsafeName
			if len(name) > maxName {
				name = strings.ToValidUTF8(name[:maxName], "")
				e.Err = errLongName
			}
			e.Path = strings.ReplaceAll(name, "/", `\`) // so that it has no folder
		} else {
			name = cleanName(name)
			e.Path = name
		}
		if name == "" || layout.IsJunk(name) {
			continue
		}
		e.Ref = a.refTo(i, name)
		if h.isLink && e.Err == nil {
			target, err := a.read(i, maxName)
			if err != nil && !IsInputError(err) {
				return nil, err
			}
			links[name], _ = decoder.Decode(string(target))
		}
		entries = append(entries, e)
	}
	resolveLinks(entries, links)
	return entries, nil
}

// legacyNames returns the members' names that are not in UTF-8.
func (a *archive) legacyNames() (names []string) {
	for i := range a.count() {
		h := a.header(i)
		if h.unicode == "" && !utf8.ValidString(h.name) {
			names = append(names, h.name)
		}
	}
	return names
}

// isUnsafe reports whether a member's name could lead outside the folder that it is
// unpacked into, or could not be a file's name.
func isUnsafe(name string) bool {
	isAbsolute := strings.HasPrefix(name, "/") || strings.Index(name, ":/") == 1
	return isAbsolute || strings.Contains("/"+name+"/", "/../") || strings.Contains(name, "\x00") || len(name) > maxName
}

// cleanName drops "./" and doubled slashes, and keeps a folder's last slash.
func cleanName(name string) string {
	clean := strings.TrimPrefix(path.Clean("/"+name), "/")
	if clean != "" && layout.IsFolder(name) {
		clean += "/"
	}
	return clean
}

// resolveLinks points each link at its target within the archive.
func resolveLinks(entries []Entry, links map[string]string) {
	if len(links) == 0 {
		return
	}
	files := map[string]Entry{}
	folders := map[string]bool{"": true}
	for _, e := range entries {
		files[e.Path] = e
		for folder := layout.Folder(e.Path); !folders[folder]; folder = layout.Parent(folder) {
			folders[folder] = true
		}
	}
	for i := range entries {
		e := &entries[i]
		_, isLink := links[e.Path]
		if !isLink {
			continue
		}
		target, ok := resolve(e.Path, links)
		file, isFile := files[target]
		switch {
		case ok && isFile:
			e.Link = store.LinkBetween(layout.Folder(e.Path), target, false)
			e.Ref.At = file.Ref.At
			e.Ref.Check = file.Ref.Check
			e.Size = file.Size
			e.Err = file.Err
		case ok && folders[target+"/"]:
			e.Link = store.LinkBetween(layout.Folder(e.Path), target, true)
			e.target = target + "/"
		default:
			e.Err = errBrokenLink
		}
	}
}

// resolve returns a path with no link in it, if that stays within the archive.
func resolve(name string, links map[string]string) (resolved string, ok bool) {
	hops := 0
	for rest := name; rest != ""; {
		var part string
		part, rest, _ = strings.Cut(rest, "/")
		next := path.Join(resolved, part)
		target, isLink := links[next]
		switch {
		case next == ".." || isLink && (hops == maxLinkHops || target == "" || path.IsAbs(target)):
			return "", false
		case isLink:
			hops++
			rest = target + "/" + rest
		default:
			resolved = next
		}
	}
	return resolved, true
}
