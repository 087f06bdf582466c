package lms

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/files/tree"
)

// Load reads the class list: the local file at path if one is given, or else the
// course's roster.csv or roster.xlsx. It returns nil if the course has neither.
func Load(ctx context.Context, course store.Store, path string) (*Roster, error) {
	if path != "" {
		object, err := store.OpenFile(path)
		if err != nil {
			return nil, err
		}
		return readObject(object, path)
	}
	list, err := LoadKey(ctx, course, layout.Roster)
	if errors.Is(err, store.ErrNotFound) {
		list, err = LoadKey(ctx, course, layout.RosterWorkbook)
	} else if hasBoth, _ := store.Exists(ctx, course, layout.RosterWorkbook); hasBoth && err == nil {
		list.Warnings = append(list.Warnings, layout.RosterWorkbook+" is there too, and was not read; remove the older of the two")
	}
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	}
	return list, err
}

// MayBeExport reports whether a key is directly in submissions/, and named as a roster is.
func MayBeExport(key string) bool {
	return layout.Folder(key) == layout.Submissions && layout.HasExt(key, ".csv", ".xlsx")
}

// LoadKey reads the roster at one key.
func LoadKey(ctx context.Context, course tree.Reader, key string) (*Roster, error) {
	object, err := course.Get(ctx, key)
	if err != nil {
		return nil, err
	}
	return readObject(object, key)
}

func readObject(object *store.Object, path string) (*Roster, error) {
	defer object.Close()
	content, err := io.ReadAll(io.LimitReader(object.Body, maxBytes+1))
	if err != nil {
		return nil, err
	}
	list, err := Read(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	list.File = path
	list.Saved = object.Modified
	return list, nil
}

// decode returns a file or a workbook as CSV, in UTF-8 with LF line ends.
func decode(content []byte) (text string, warnings []string, err error) {
	switch {
	case len(content) > maxBytes:
		return "", nil, overLimit(1, "the file", maxBytes, "bytes")
	case bytes.HasPrefix(content, []byte("\xd0\xcf\x11\xe0")):
		return "", nil, &Error{Line: 1, Problem: "this workbook is in Excel's old format, or has a password; save it as .xlsx without one, or as CSV"}
	case bytes.HasPrefix(content, []byte("PK\x03\x04")):
		if content, err = workbookAsCSV(content); err != nil {
			return "", nil, err
		}
	}
	content, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), content) // it replaces what is invalid
	if !utf8.Valid(content) {
		content, _ = charmap.Windows1252.NewDecoder().Bytes(content) // it decodes every byte
		warnings = append(warnings, "it is not UTF-8, and was read as Windows-1252; if names look wrong, save it as CSV UTF-8")
	}
	clean := strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n", "\ufeff", "", "\x1a", "", "\x00", "")
	return clean.Replace(string(content)), warnings, nil
}
