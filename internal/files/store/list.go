package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/tempter/internal/files/layout"
)

// List implements [Store]. An empty folder is listed as a marker, "name/". Links
// in prefix are followed, and those below it are only listed.
func (d *Dir) List(ctx context.Context, prefix string) ([]ListEntry, error) {
	folder := layout.Folder(prefix)
	entries, err := os.ReadDir(d.file(folder))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, wrapFileError(d.file(folder), err)
	}
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return !strings.HasPrefix(folder+entry.Name(), prefix) })
	listing := d.walk(ctx, nil, folder, entries)
	slices.SortFunc(listing, func(a, b ListEntry) int { return cmp.Compare(a.Key, b.Key) })
	return listing, ctx.Err()
}

// walk appends the entries of a folder, and all that is below them.
func (d *Dir) walk(ctx context.Context, listing []ListEntry, folder string, entries []fs.DirEntry) []ListEntry {
	for _, entry := range entries {
		key := folder + entry.Name()
		switch {
		case entry.Type().IsRegular():
			listing = append(listing, ListEntry{Key: key})
		case entry.Type()&fs.ModeSymlink != 0:
			link, err := describeLink(d.file(key))
			listing = append(listing, ListEntry{Key: key, Link: link, Err: err})
		case !entry.IsDir():
			listing = append(listing, ListEntry{Key: key, Err: fmt.Errorf("%s is %w", d.file(key), ErrNotFile)})
		case ctx.Err() == nil:
			below, err := os.ReadDir(d.file(key))
			if err != nil || len(below) == 0 {
				listing = append(listing, ListEntry{Key: key + "/", Err: wrapFileError(d.file(key), err)})
			}
			listing = d.walk(ctx, listing, key+"/", below)
		}
	}
	return listing
}

func describeLink(path string) (*Link, error) {
	broken := fmt.Errorf("%s is %w, nor a link to one", path, ErrNotFile)
	target, err := realPath(path)
	if err != nil {
		return nil, broken
	}
	stat, err := os.Stat(target)
	if err != nil || !stat.IsDir() && !stat.Mode().IsRegular() {
		return nil, broken
	}
	folder, err := realPath(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	return LinkBetween(filepath.ToSlash(folder)+"/", filepath.ToSlash(target), stat.IsDir()), nil
}

// LinkBetween describes a link in folder that leads to target.
func LinkBetween(folder, target string, toFolder bool) *Link {
	link := &Link{ToFolder: toFolder, IsCycle: strings.HasPrefix(folder, strings.TrimSuffix(target, "/")+"/")}
	for folder != "" && !strings.HasPrefix(target+"/", folder) {
		folder = layout.Parent(folder)
		link.Up++
	}
	return link
}

// realPath returns the absolute path of a file, with no link in it.
func realPath(path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil || filepath.IsAbs(resolved) {
		return resolved, err
	}
	working, err := os.Getwd()
	if err != nil {
		return "", err
	}
	working, err = filepath.EvalSymlinks(working)
	return filepath.Join(working, resolved), err
}
