package tree

import (
	"archive/zip"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"unicode/utf8"
)

// memoryPerListByte is roughly the memory that each byte of a zip's list of members takes.
const memoryPerListByte = 10

// The general-purpose flags of a member.
const (
	flagEncrypted = 1 << 0
	flagUTF8      = 1 << 11
)

var methodNames = map[uint16]string{9: "Deflate64", 12: "bzip2", 14: "LZMA", 93: "Zstandard", 95: "xz", 98: "PPMd"}

type zipReader struct {
	files  []*zip.File
	source *trackedReader
}

func readZip(src *trackedReader, size int64, budget *Budget, memory *memoryLease) (formatReader, error) {
	src.onRead = func(bytes int) error {
		budget.directory -= int64(bytes)
		if budget.directory < 0 {
			return errListTooLarge
		}
		return memory.add(int64(bytes) * memoryPerListByte)
	}
	directory, err := zip.NewReader(src, size)
	src.onRead = nil
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, src.explainError(err)
	}
	budget.members -= len(directory.File)
	if budget.members < 0 {
		return nil, errTooManyMembers
	}
	return zipReader{files: directory.File, source: src}, nil
}

func (z zipReader) count() int { return len(z.files) }

func (z zipReader) header(i int) header {
	file := z.files[i]
	h := header{name: file.Name, unicode: unicodeName(file), size: file.UncompressedSize64, isLink: file.Mode()&fs.ModeSymlink != 0}
	switch {
	case file.Flags&flagEncrypted != 0:
		h.err = InputError("the file is encrypted; zip it without a password")
	case file.Method != zip.Store && file.Method != zip.Deflate:
		method := cmp.Or(methodNames[file.Method], fmt.Sprint("method ", file.Method))
		h.err = InputError(fmt.Sprintf("the file is compressed with %s, which Tempter cannot read; unpack the zip, or make it again with Deflate", method))
	}
	return h
}

func (z zipReader) open(i int) (io.ReadCloser, error) {
	err := z.header(i).err
	if err != nil {
		return nil, err
	}
	content, err := z.files[i].Open()
	if err != nil {
		return nil, z.source.explainError(err)
	}
	return memberReader{ReadCloser: content, source: z.source}, nil
}

// unicodeName returns a member's name if the zip states it in UTF-8: by a flag,
// or in Info-ZIP's Unicode Path field.
func unicodeName(file *zip.File) string {
	const unicodePath = 0x7075
	if file.Flags&flagUTF8 != 0 && utf8.ValidString(file.Name) {
		return file.Name
	}
	for extra := file.Extra; len(extra) >= 4; {
		id := binary.LittleEndian.Uint16(extra)
		end := min(4+int(binary.LittleEndian.Uint16(extra[2:])), len(extra))
		field := extra[4:end]
		extra = extra[end:]
		if id != unicodePath || len(field) <= 5 || field[0] != 1 {
			continue
		}
		// The checksum fails if a tool that does not know the field has renamed the member.
		current := binary.LittleEndian.Uint32(field[1:]) == crc32.ChecksumIEEE([]byte(file.Name))
		if current && utf8.Valid(field[5:]) {
			return string(field[5:])
		}
	}
	return ""
}
