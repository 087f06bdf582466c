package tree

import (
	"archive/tar"
	"errors"
	"io"
	"strings"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/gunzip"
)

const (
	tarBlock = 512
	// memoryPerTarMember is about what a member takes to list, without its name.
	memoryPerTarMember = 400
	// maxPasses bounds how often a .tar.gz is unpacked from its start. Members
	// are read in order, so only links to nested archives need more than two.
	maxPasses = 8
)

// A tarReader is a .tar.gz, which can only be read from front to back.
type tarReader struct {
	headers []header
	targets map[int]string // of the links
	indexes map[string]int // of the last member with each name
	source  *trackedReader
	size    int64

	unpacked *io.LimitedReader
	reader   *tar.Reader
	next     int // the member that reader will return next
	passes   int
}

func readTar(src *trackedReader, size int64, budget *Budget, memory *memoryLease) (formatReader, error) {
	t := &tarReader{targets: map[int]string{}, indexes: map[string]int{}, source: src, size: size}
	err := t.rewind(budget.unpacked)
	if err != nil {
		return nil, err
	}
	defer func() { budget.unpacked = t.unpacked.N }()
	for {
		h, err := t.reader.Next()
		if errors.Is(err, io.EOF) {
			_, err = io.Copy(io.Discard, t.unpacked) // so that gzip verifies its checksum
			h = nil
		}
		switch {
		case t.unpacked.N <= 0:
			return nil, errTooLarge
		case err != nil && !errors.Is(err, tar.ErrInsecurePath):
			return nil, src.explainError(err)
		case h == nil:
			t.next = len(t.headers)
			return t, nil
		}
		names := int64(len(h.Name) + len(h.Linkname))
		budget.members--
		budget.directory -= names
		budget.directory -= tarBlock / 8 // as much as a zip's list would have
		if err := budget.check(); err != nil {
			return nil, err
		}
		err = memory.add(memoryPerTarMember + names)
		if err != nil {
			return nil, err
		}
		t.add(h)
	}
}

func (t *tarReader) add(h *tar.Header) {
	member := header{name: strings.Clone(h.Name), size: uint64(h.Size)}
	switch h.Typeflag {
	case tar.TypeReg:
	case tar.TypeDir:
		member.name = strings.TrimSuffix(member.name, "/") + "/"
	case tar.TypeSymlink:
		member.isLink = true
		t.targets[len(t.headers)] = h.Linkname
	case tar.TypeLink: // its target is named from the archive's root
		depth := strings.Count(layout.Folder(cleanName(h.Name)), "/")
		member.isLink = true
		t.targets[len(t.headers)] = strings.Repeat("../", depth) + h.Linkname
	case tar.TypeXGlobalHeader:
		member.name = ""
	default:
		member.err = InputError("the member is not a regular file")
	}
	// A later member replaces one of its name, as it does when tar unpacks them.
	name := cleanName(member.name)
	earlier, isRepeated := t.indexes[name]
	switch {
	case isUnsafe(member.name):
	case isRepeated && h.Typeflag == tar.TypeLink && cleanName(h.Linkname) == name: // it was given to tar twice
		member.name = ""
	case isRepeated:
		t.headers[earlier].name = ""
		fallthrough
	default:
		t.indexes[name] = len(t.headers)
	}
	t.headers = append(t.headers, member)
}

func (t *tarReader) rewind(limit int64) error {
	t.passes++
	if t.passes > maxPasses {
		return errLinkLoop
	}
	unzipped, err := gunzip.NewReader(io.NewSectionReader(t.source, 0, t.size))
	if err != nil {
		return t.source.explainError(err)
	}
	t.unpacked = &io.LimitedReader{R: unzipped, N: limit}
	t.reader = tar.NewReader(t.unpacked)
	t.next = 0
	return nil
}

func (t *tarReader) count() int { return len(t.headers) }

func (t *tarReader) header(i int) header { return t.headers[i] }

func (t *tarReader) open(i int) (io.ReadCloser, error) {
	if t.headers[i].err != nil {
		return nil, t.headers[i].err
	}
	if t.headers[i].isLink {
		return io.NopCloser(strings.NewReader(t.targets[i])), nil
	}
	if i < t.next {
		err := t.rewind(maxUnpacked)
		if err != nil {
			return nil, err
		}
	}
	for ; t.next <= i; t.next++ {
		_, err := t.reader.Next()
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return nil, t.source.explainError(err)
		}
	}
	return memberReader{ReadCloser: io.NopCloser(t.reader), source: t.source}, nil
}
