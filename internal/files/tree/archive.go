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
	"example.com/tempter/internal/gunzip"
)

// maxInMemory is the largest archive that is read with one pass, into memory.
const maxInMemory = 4 << 20

// A formatReader reads one kind of archive. It is not safe for concurrent use.
type formatReader interface {
	count() int
	header(i int) header
	// open returns a member's content, which is valid until the next call.
	open(i int) (io.ReadCloser, error)
}

// A header describes a member as its archive does.
type header struct {
	name    string // in any encoding, and perhaps unsafe
	unicode string // the same in UTF-8, if the archive says so
	size    uint64
	isLink  bool  // its content is then its target
	err     error // why it cannot be opened, if that is known already
}

// An archive is an open zip or .tar.gz file.
type archive struct {
	formatReader
	ref    Ref
	etag   string // of its object
	memory *memoryLease
}

// withArchive opens the object that ref names, for as long as use runs.
func (t *Tree) withArchive(ctx context.Context, ref Ref, budget *Budget, use func(*archive) error) error {
	object, err := t.Store.Get(ctx, ref.Key)
	if err != nil {
		return err
	}
	defer object.Close()
	if err := t.archiveSlots.Acquire(ctx, 1); err != nil {
		return err
	}
	defer t.archiveSlots.Release(1)
	a := &archive{ref: ref, etag: object.ETag, memory: &memoryLease{ctx: ctx, largeSlot: t.largeSlot}}
	defer a.memory.release()
	var content io.ReaderAt = object.Body
	if object.Body.Size() <= maxInMemory {
		content, err = readAll(object.Body, object.Body.Size())
		if err != nil {
			return err
		}
	}
	err = a.load(content, object.Body.Size(), budget)
	if err != nil {
		return err
	}
	return use(a)
}

// withNested is like withArchive, for a member. It reads the member into memory,
// because a zip needs random access, which a compressed member does not give.
func (a *archive) withNested(ref Ref, budget *Budget, use func(*archive) error) error {
	if ref.depth() == maxDepth {
		return errTooDeep
	}
	index := a.indexOf(ref)
	size := a.header(index).size
	switch {
	case budget.check() != nil:
		return budget.check()
	case size > maxNested || int64(size) > budget.unpacked:
		return errTooLarge
	}
	budget.unpacked -= int64(size)
	before := a.memory.bytes
	defer func() { a.memory.bytes = before }()
	err := a.memory.add(int64(size))
	if err != nil {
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
	nested := &archive{ref: ref, etag: a.etag, memory: a.memory}
	err = nested.load(content, content.Size(), budget)
	if err != nil {
		return err
	}
	return use(nested)
}

// readAll reads to the end, where a member's checksum is checked.
func readAll(r io.Reader, size int64) (*bytes.Reader, error) {
	content := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	_, err := content.ReadFrom(r)
	return bytes.NewReader(content.Bytes()), err
}

// load reads the list of members. It detects the format by content, not by extension.
func (a *archive) load(content io.ReaderAt, size int64, budget *Budget) error {
	src := &trackedReader{r: content}
	head := make([]byte, min(size, gunzip.HeadSize))
	n, err := src.ReadAt(head, 0)
	if n < len(head) {
		return src.explainError(err)
	}
	switch format := DetectFormat(head); {
	case format == gzipFormat:
		a.formatReader, err = readTar(src, size, budget, a.memory)
	case format.isArchive:
		err = UnsupportedError(format)
	default:
		a.formatReader, err = readZip(src, size, budget, a.memory)
	}
	return err
}

// read returns the start of a member, up to limit bytes.
func (a *archive) read(index int, limit int64) ([]byte, error) {
	content, err := a.open(index)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	return io.ReadAll(io.LimitReader(content, limit))
}

// refTo returns the reference to a member that messages call name.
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

// indexOf returns the index of the member that ref names, or that contains it.
func (a *archive) indexOf(ref Ref) int { return int(ref.At[a.ref.depth()]) - 1 }

// replacedError returns the error for a member that is not where its Ref says.
func replacedError(ref Ref) error {
	return fmt.Errorf("%s: %w, as its archive has been replaced", layout.Printable(ref.String()), store.ErrNotFound)
}

// A trackedReader reads an archive's bytes and remembers an I/O error, which
// archive/zip and compress/gzip would report as a corrupt archive.
type trackedReader struct {
	r      io.ReaderAt
	onRead func(bytes int) error // if set, it may refuse a read
	err    error
}

func (s *trackedReader) ReadAt(p []byte, offset int64) (int, error) {
	if s.err == nil && s.onRead != nil {
		s.err = s.onRead(len(p))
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

// explainError returns the I/O error if there was one, and else err as an [InputError].
func (s *trackedReader) explainError(err error) error {
	if s.err != nil {
		return s.err
	}
	return InputError(fmt.Sprintf("the archive is broken, or is not an archive (%v); create it again", err))
}

// A memberReader passes the errors of a member's content through explainError.
type memberReader struct {
	io.ReadCloser
	source *trackedReader
}

func (m memberReader) Read(p []byte) (int, error) {
	n, err := m.ReadCloser.Read(p)
	if err != nil && err != io.EOF { //nolint:errorlint // only a bare EOF is a clean end
		err = m.source.explainError(err)
	}
	return n, err
}
