package grade

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"example.com/tempter/internal/archive"
	"example.com/tempter/internal/report"
	"example.com/tempter/internal/store"
)

// A File is an object, or a member of one.
type File struct {
	Key    string `json:"key"`
	Member string `json:"member,omitempty"`
	Twin   int    `json:"twin,omitempty"` // how many members of that name come before it
}

func (f File) String() string {
	if f.Member == "" {
		return f.Key
	}
	return f.Key + "/" + f.Member
}

// An opened is a file as it is now, or the reason that it cannot be read.
type opened struct {
	report.File
	object *store.Object
	member *archive.Member // nil for the object itself
	err    error
}

// read passes the content and its size to use.
func (o opened) read(use func(io.Reader, uint64) error) error {
	if o.err != nil {
		return o.err
	}
	if o.member == nil {
		size := o.object.Body.Size()
		return use(io.NewSectionReader(o.object.Body, 0, size), uint64(size))
	}
	content, err := o.member.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	return use(content, o.member.Size)
}

// isLasting tells a fault of one file, which belongs in the report, from a
// failure that a retry may mend.
func isLasting(err error) bool {
	return errors.Is(err, store.ErrNotFound) || errors.Is(err, store.ErrUnreadable) || archive.IsFault(err)
}

// InParallel calls work for 0 to n-1, and stops at its first error.
func (c *Course) InParallel(ctx context.Context, n int, work func(context.Context, int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var next atomic.Int64
	for range min(max(c.Workers, 1), n) {
		group.Go(func() error {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				if err := ctx.Err(); err != nil {
					return err
				}
				if err := work(ctx, i); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// visit calls use with each of files by its index, opening each object once. It
// calls it again for a file that is replaced while it is read.
func (c *Course) visit(ctx context.Context, files []File, use func(context.Context, int, opened) error) error {
	var objects [][]int
	places := make(map[string]int, len(files))
	for i, f := range files {
		place, known := places[f.Key]
		if !known {
			place, places[f.Key], objects = len(objects), len(objects), append(objects, nil)
		}
		objects[place] = append(objects[place], i)
	}
	return c.InParallel(ctx, len(objects), func(ctx context.Context, place int) (err error) {
		for range 3 {
			if err = c.visitObject(ctx, files, objects[place], use); !errors.Is(err, store.ErrChanged) {
				break
			}
		}
		return err
	})
}

func (c *Course) visitObject(ctx context.Context, files []File, indexes []int, use func(context.Context, int, opened) error) error {
	first := files[indexes[0]]
	var whole opened
	var members []archive.Member
	if whole.object, whole.err = c.Store.Get(ctx, first.Key); whole.err == nil {
		defer whole.object.Close()
		if whole.Version = whole.object.ETag; first.Member != "" {
			members, whole.err = archive.Read(whole.object.Body, whole.object.Body.Size())
		}
	}
	if whole.err != nil && !isLasting(whole.err) {
		return whole.err
	}
	order := map[File]int{} // from 1
	for i, f := range membersOf(first.Key, members) {
		order[f] = i + 1
	}
	// In the zip's own order, one connection serves them all.
	slices.SortStableFunc(indexes, func(a, b int) int { return order[files[a]] - order[files[b]] })
	for _, i := range indexes {
		if err := ctx.Err(); err != nil {
			return err
		}
		o := whole
		o.File.File = files[i].String()
		if place := order[files[i]]; place > 0 {
			o.member = &members[place-1]
		} else if o.err == nil && files[i].Member != "" {
			o.err = fmt.Errorf("%s: %w", files[i], store.ErrNotFound)
		}
		if err := use(ctx, i, o); err != nil {
			return err
		}
	}
	return nil
}

func membersOf(key string, members []archive.Member) (files []File) {
	twins := map[string]int{}
	for _, m := range members {
		files = append(files, File{key, m.Name, twins[m.Name]})
		twins[m.Name]++
	}
	return files
}
