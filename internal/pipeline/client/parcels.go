package client

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"example.com/tempter/internal/files/inputs"
	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/files/tree"
)

// A Parcel is a local file to upload.
type Parcel struct {
	Path, Key string
	Size      int64
	// Local is the path that its results are named after in an output folder, as by
	// solve -o. It is empty for official answers, which have none.
	Local string
}

// Gather lists the inputs and official answers at paths, for the folder prefix of
// inputs/. It checks them all, so that a mistake shows before anything is uploaded.
//
// A folder keeps its name, so that week2 cannot replace week1, unless the user has
// given another: as the prefix of that one folder, or by calling it "inputs" or ".".
func Gather(ctx context.Context, paths []string, prefix string) ([]Parcel, error) {
	folder := strings.TrimPrefix(layout.AsFolder(prefix), layout.Inputs)
	var parcels []Parcel
	for _, path := range paths {
		stat, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		var more []Parcel
		if stat.IsDir() {
			more, err = gatherFolder(ctx, path, folder, len(paths) == 1, prefix != "")
		} else {
			more, err = gatherFile(path, folder)
		}
		if err != nil {
			return nil, err
		}
		parcels = append(parcels, more...)
	}
	return parcels, checkClashes(parcels)
}

func gatherFile(path, folder string) ([]Parcel, error) {
	key, err := Key(folder, path)
	if err != nil {
		return nil, err
	}
	size, err := sizeOf(path)
	return []Parcel{{Path: path, Key: key, Size: size, Local: filepath.Base(path)}}, err
}

func gatherFolder(ctx context.Context, path, folder string, isAlone, hasPrefix bool) (parcels []Parcel, _ error) {
	name, err := inputs.FolderName(path)
	if err != nil {
		return nil, err
	}
	if name != layout.Inputs && filepath.Clean(path) != "." && (!isAlone || !hasPrefix) {
		folder += name
	}
	if isAlone {
		name = ""
	}
	listing, err := tree.New(store.NewDir(path), 1).List(ctx, "")
	if err != nil {
		return nil, err
	}
	files, err := listing.Objects(ctx)
	if err != nil {
		return nil, err
	}
	exists := layout.ExistsIn(inputs.Paths(files))
	hasInput := false
	for _, e := range files {
		p := Parcel{Path: filepath.Join(path, e.Path), Key: layout.Inputs + folder + e.Path}
		switch {
		case e.Err != nil && (layout.IsFolder(e.Path) || layout.IsInput(e.Path)):
			return nil, e.Err
		case layout.IsInputAmong(e.Path, exists) && !isOwnMessages(e.Path, exists):
			p.Local = name + e.Path
			hasInput = true
		case !layout.IsOfficial(e.Path, exists):
			continue
		}
		p.Size, err = sizeOf(p.Path)
		if err != nil {
			return nil, err
		}
		parcels = append(parcels, p)
	}
	if !hasInput {
		return nil, errors.New("found no input in " + path + "; " + layout.NotInputsHint)
	}
	return parcels, nil
}

// isOwnMessages spots the .err that an earlier run saved beside its input.
func isOwnMessages(path string, exists layout.Exists) bool {
	stem := strings.TrimSuffix(path, ".err")
	return layout.IsErrFile(path) && (exists(stem) || exists(stem+".in") || exists(stem+".in.gz"))
}

func checkClashes(parcels []Parcel) error {
	var keys, paths []string
	for _, p := range parcels {
		if p.Local != "" {
			keys = append(keys, p.Key)
			paths = append(paths, p.Path)
		}
	}
	clashes := layout.Conflicts(keys)
	for i, path := range paths {
		if group := clashes[i]; group != nil {
			return fmt.Errorf("%s: %s", path, layout.ConflictMessage(paths[group[1]]))
		}
	}
	return nil
}
