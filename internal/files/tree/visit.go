package tree

import (
	"context"
	"errors"
	"io"
	"slices"

	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/parallel"
)

// A File is an open file, or the permanent error that prevents opening it.
type File struct {
	io.Reader
	Size    uint64
	Version string // the ETag of its object
	// HasChecksum means that damage is detected only at the end, so it must be read in full.
	HasChecksum bool
	Err         error
}

// A Visitor is called with the file at refs[i]. If it returns [store.ErrChanged],
// because the file was replaced while it read, it is called again.
type Visitor func(ctx context.Context, i int, file File) error

// Visit opens each of refs and passes it to use. It fetches objects concurrently, each
// once, and reads an archive's members in stored order, so one connection serves all.
func (t *Tree) Visit(ctx context.Context, refs []Ref, use Visitor) error {
	var objects [][]int // the indexes into refs, grouped by object
	byArchive := map[string]int{}
	for i, ref := range refs {
		object, isKnown := byArchive[ref.Key]
		if !isKnown || ref.depth() == 0 {
			object = len(objects)
			objects = append(objects, nil)
		}
		if ref.depth() > 0 {
			byArchive[ref.Key] = object
		}
		objects[object] = append(objects[object], i)
	}
	return parallel.ForEach(ctx, t.Workers, objects, func(ctx context.Context, _ int, indexes []int) error {
		v := visit{ctx: ctx, refs: refs, use: use}
		err := v.object(t, indexes)
		for attempt := 1; attempt < t.attempts && errors.Is(err, store.ErrChanged); attempt++ {
			err = v.object(t, indexes)
		}
		return err
	})
}

// A visit is one call of [Tree.Visit]. Its methods take indexes into refs.
type visit struct {
	ctx  context.Context
	refs []Ref
	use  Visitor
}

// object visits one plain object, or some members of one archive.
func (v visit) object(t *Tree, indexes []int) error {
	first := v.refs[indexes[0]]
	if first.depth() > 0 {
		slices.SortStableFunc(indexes, func(a, b int) int { return slices.Compare(v.refs[a].At[:], v.refs[b].At[:]) })
		return v.archive(indexes, func(use func(*archive) error) error {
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

// archive visits files that are all in the archive that open opens.
func (v visit) archive(indexes []int, open func(use func(*archive) error) error) error {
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

// members visits sorted members, and opens each nested archive once.
func (v visit) members(a *archive, indexes []int) error {
	for len(indexes) > 0 {
		ref := v.refs[indexes[0]]
		member := a.indexOf(ref)
		isNested := ref.depth() > a.ref.depth()+1
		n := 1
		for isNested && n < len(indexes) && a.indexOf(v.refs[indexes[n]]) == member {
			n++
		}
		err := v.ctx.Err()
		switch {
		case err != nil:
		case member >= a.count(), !isNested && a.refTo(member, "").Check != ref.Check:
			err = v.fail(indexes[:n], replacedError(ref))
		case isNested:
			err = v.archive(indexes[:n], func(use func(*archive) error) error {
				return a.withNested(a.refTo(member, ""), ClassBudget(), use)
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
	return v.use(v.ctx, index, File{Reader: content, Size: a.header(member).size, Version: a.etag, HasChecksum: true})
}

// fail passes a permanent error to the visitor for each file, and returns any other.
func (v visit) fail(indexes []int, err error) error {
	if !IsPermanent(err) {
		return err
	}
	for _, i := range indexes {
		err := v.use(v.ctx, i, File{Err: err})
		if err != nil {
			return err
		}
	}
	return nil
}
