package tree

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
)

// maxHeld is the largest archive that is read with one pass, into memory.
const maxHeld = 4 << 20

// A format reads one kind of archive, for one goroutine.
type format interface {
	count() int
	header(i int) header
	// open returns a member's content, which is good until the next call.
	open(i int) (io.ReadCloser, error)
}

// A header describes a member as its archive does.
type header struct {
	name    string // in any encoding, and perhaps unsafe
	unicode string // the same in UTF-8, if the archive says so
	size    uint64
	isLink  bool  // its content is then its target
	fault   error // why it cannot be opened, if that is known already
}

// An archive is an open one.
type archive struct {
	format
	ref     Ref
	version string // of its object
	memory  *holding
}

// withArchive opens the object that ref names, for as long as use runs.
func (t *Tree) withArchive(ctx context.Context, ref Ref, budget *Budget, use func(*archive) error) error {
	object, err := t.Store.Get(ctx, ref.Key)
	if err != nil {
		return err
	}
	defer object.Close()
	a := &archive{ref: ref, version: object.ETag, memory: &holding{ctx: ctx, heavy: t.heavy}}
	defer a.memory.release()
	var content io.ReaderAt = object.Body
	if object.Body.Size() <= maxHeld {
		content, err = readAll(object.Body, object.Body.Size())
		if err != nil {
			return err
		}
	}
	if err := a.load(content, object.Body.Size(), budget); err != nil {
		return err
	}
	return use(a)
}

// withInner is withArchive for a member. That is held in memory, because a zip
// needs random access, which a compressed member does not give.
func (a *archive) withInner(ref Ref, budget *Budget, use func(*archive) error) error {
	if ref.depth() == maxDepth {
		return errTooDeep
	}
	index := a.indexOf(ref)
	size := a.header(index).size
	switch {
	case budget.members < 0 || budget.directory < 0:
		return errTooMany
	case size > maxInner || int64(size) > budget.unpacked:
		return errTooLarge
	}
	budget.unpacked -= int64(size)
	before := a.memory.bytes
	defer func() { a.memory.bytes = before }()
	if err := a.memory.add(int64(size)); err != nil {
		return err
	}
	member, err := a.open(index)
	if err != nil {
		return err
	}
	defer member.Close()
	content, err := readAll(member, int64(size))
	if err != nil {
		return err
	}
	inner := &archive{ref: ref, version: a.version, memory: a.memory}
	if err := inner.load(content, content.Size(), budget); err != nil {
		return err
	}
	return use(inner)
}

// readAll reads to the end, where a member's checksum is checked.
func readAll(r io.Reader, size int64) (*bytes.Reader, error) {
	content := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	_, err := content.ReadFrom(r)
	return bytes.NewReader(content.Bytes()), err
}

// load reads the list of members. It goes by the content, not by the extension.
func (a *archive) load(content io.ReaderAt, size int64, budget *Budget) error {
	src := &source{r: content}
	head := make([]byte, min(size, 8))
	if n, err := src.ReadAt(head, 0); n < len(head) {
		return src.blame(err)
	}
	var err error
	switch name := DetectFormat(head); name {
	case gzipFormat:
		a.format, err = readTar(src, size, budget, a.memory)
	case sevenZipFormat, rarFormat:
		err = UnsupportedError(name)
	default:
		a.format, err = readZip(src, size, budget, a.memory)
	}
	return err
}

// refTo returns the reference to a member, which people know by name.
func (a *archive) refTo(index int, name string) Ref {
	ref := a.ref
	ref.At[a.ref.depth()] = int32(index + 1)
	ref.Check = crc32.Update(a.ref.Check, crc32.IEEETable, []byte(a.header(index).name))
	ref.Member = name
	if a.ref.Member != "" {
		ref.Member = a.ref.Member + "/" + name
	}
	return ref
}

// indexOf returns the member that ref is, or lies within.
func (a *archive) indexOf(ref Ref) int { return int(ref.At[a.ref.depth()]) - 1 }

// gone is the error for a member that is not where its Ref says.
func gone(ref Ref) error {
	return fmt.Errorf("%s: %w, as its archive has been replaced", layout.Printable(ref.String()), store.ErrNotFound)
}

// A source is the bytes under an archive. It keeps their own failure, which
// archive/zip and compress/gzip would pass off as a broken archive.
type source struct {
	r     io.ReaderAt
	spend func(bytes int) error // if set, it may refuse a read
	err   error
}

func (s *source) ReadAt(p []byte, offset int64) (int, error) {
	if s.err == nil && s.spend != nil {
		s.err = s.spend(len(p))
	}
	if s.err != nil {
		return 0, s.err
	}
	if offset < 0 {
		return 0, errors.New("an offset is negative")
	}
	n, err := s.r.ReadAt(p, offset)
	if err != io.EOF {
		s.err = err
	}
	return n, err
}

// blame returns the source's failure if it had one, and else err as a [InputError].
func (s *source) blame(err error) error {
	if s.err != nil {
		return s.err
	}
	return InputError(fmt.Sprintf("the archive is broken, or is none (%v); make it again", err))
}

type blaming struct {
	io.ReadCloser
	source *source
}

func (b blaming) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if err != nil && err != io.EOF { //nolint:errorlint // only a bare EOF is a clean end
		err = b.source.blame(err)
	}
	return n, err
}
