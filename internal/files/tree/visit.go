package tree

import (
	"context"
	"errors"
	"io"
	"slices"

	"example.com/tempter/internal/files/store"
)

// maxVisits is how often a file that keeps being replaced is read again.
const maxVisits = 3

// File is a file that is open, or else the lasting reason that it is not.
type File struct {
	io.Reader
	Size    uint64
	Version string // of its object
	// HasChecksum says that damage shows only at the end, so it must be read to there.
	HasChecksum bool
	Err         error
}

// A Visitor is given the file at refs[i]. It is called again for one that was
// replaced while it was read, if it returns that error.
type Visitor func(ctx context.Context, i int, c File) error

// Visit opens each of refs. It fetches each object once, side by side with the
// others, and reads its members in their order, so that one connection serves all.
func (t *Tree) Visit(ctx context.Context, refs []Ref, use Visitor) error {
	var objects [][]int
	places := map[string]int{} // of the archives among objects
	for i, ref := range refs {
		place, known := places[ref.Key]
		if !known || ref.depth() == 0 {
			place = len(objects)
			objects = append(objects, nil)
		}
		if ref.depth() > 0 {
			places[ref.Key] = place
		}
		objects[place] = append(objects[place], i)
	}
	return t.InParallel(ctx, len(objects), func(ctx context.Context, place int) (err error) {
		v := visit{ctx: ctx, refs: refs, use: use}
		for range maxVisits {
			err = v.object(t, objects[place])
			if !errors.Is(err, store.ErrChanged) {
				break
			}
		}
		return err
	})
}

type visit struct {
	ctx  context.Context
	refs []Ref
	use  Visitor
}

func (v visit) object(t *Tree, indexes []int) error {
	first := v.refs[indexes[0]]
	if first.depth() > 0 {
		slices.SortStableFunc(indexes, func(a, b int) int { return slices.Compare(v.refs[a].At[:], v.refs[b].At[:]) })
		return v.within(indexes, func(use func(*archive) error) error {
			return t.withArchive(v.ctx, Ref{Key: first.Key}, ClassBudget(), use)
		})
	}
	object, err := t.Store.Get(v.ctx, first.Key)
	if err != nil {
		return v.fail(indexes, err)
	}
	defer object.Close()
	return v.use(v.ctx, indexes[0], File{Reader: object.Body, Size: uint64(object.Body.Size()), Version: object.ETag})
}

// within visits files that all lie in the archive that open opens.
func (v visit) within(indexes []int, open func(use func(*archive) error) error) error {
	opened := false
	err := open(func(a *archive) error {
		opened = true
		return v.members(a, indexes)
	})
	if opened {
		return err
	}
	return v.fail(indexes, err)
}

func (v visit) members(a *archive, indexes []int) error {
	for len(indexes) > 0 {
		ref := v.refs[indexes[0]]
		member := a.indexOf(ref)
		isInner := ref.depth() > a.ref.depth()+1
		n := 1
		for isInner && n < len(indexes) && a.indexOf(v.refs[indexes[n]]) == member {
			n++
		}
		err := v.ctx.Err()
		switch {
		case err != nil:
		case member >= a.count(), !isInner && a.refTo(member, "").Check != ref.Check:
			err = v.fail(indexes[:n], gone(ref))
		case isInner:
			err = v.within(indexes[:n], func(use func(*archive) error) error {
				return a.withInner(a.refTo(member, ""), ClassBudget(), use)
			})
		default:
			err = v.member(a, member, indexes[0])
		}
		if err != nil {
			return err
		}
		indexes = indexes[n:]
	}
	return nil
}

func (v visit) member(a *archive, member, index int) error {
	content, err := a.open(member)
	if err != nil {
		return v.fail([]int{index}, err)
	}
	defer content.Close()
	return v.use(v.ctx, index, File{Reader: content, Size: a.header(member).size, Version: a.version, HasChecksum: true})
}

// fail gives a lasting error to each of the files, and returns any other.
func (v visit) fail(indexes []int, err error) error {
	if !IsPermanent(err) {
		return err
	}
	for _, i := range indexes {
		if err := v.use(v.ctx, i, File{Err: err}); err != nil {
			return err
		}
	}
	return nil
}
