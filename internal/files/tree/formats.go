package tree

import (
	"bytes"
	"fmt"

	"example.com/tempter/internal/files/layout"
)

// A Format is a kind of file that people submit where plain text is expected.
type Format struct {
	Name      string
	advice    string
	isArchive bool
}

const (
	saveAsText = "save it as plain text"
	unpack     = "unpack it, or make it a zip or a .tar.gz"
)

var (
	rtfFormat        = Format{Name: "RTF", advice: saveAsText}
	wordFormat       = Format{Name: "Word", advice: saveAsText}
	officeFormat     = Format{Name: "an office document", advice: saveAsText}
	pdfFormat        = Format{Name: "PDF", advice: "copy its answers into a plain text file"}
	renamedZipFormat = Format{Name: "a zip, or a Word document, under another name", advice: "give it its own extension, or " + saveAsText}
	sevenZipFormat   = Format{Name: "7z", advice: unpack, isArchive: true}
	rarFormat        = Format{Name: "RAR", advice: unpack, isArchive: true}
	gzipFormat       = Format{Name: "gzip", advice: unpack, isArchive: true}
	tarballFormat    = Format{Name: "a tar archive without gzip", advice: unpack, isArchive: true}
)

var formatsByMagic = map[string]Format{
	`{\rtf`: rtfFormat, "\xd0\xcf\x11\xe0": wordFormat, "PK\x03\x04": renamedZipFormat, "%PDF-": pdfFormat,
	"7z\xbc\xaf": sevenZipFormat, "Rar!\x1a": rarFormat, "\x1f\x8b": gzipFormat,
}

var formatsByExt = map[string]Format{
	".rtf": rtfFormat, ".doc": wordFormat, ".docx": wordFormat, ".pdf": pdfFormat,
	".odt": officeFormat, ".pages": officeFormat, ".xls": officeFormat, ".xlsx": officeFormat,
	".7z": sevenZipFormat, ".rar": rarFormat, ".gz": gzipFormat,
	".tar": tarballFormat, ".tar.xz": tarballFormat, ".tar.bz2": tarballFormat,
}

// DetectFormat recognises a format by a file's first eight bytes. It returns the zero
// Format if there is no match.
func DetectFormat(head []byte) Format {
	if len(head) == 0 || head[0] == 'Y' || head[0] == 'N' { // as nearly every file starts
		return Format{}
	}
	for magic, format := range formatsByMagic {
		if bytes.HasPrefix(head, []byte(magic)) {
			return format
		}
	}
	return Format{}
}

// FormatByExt is like [DetectFormat], but goes by a file's extension.
func FormatByExt(path string) Format {
	for ext, format := range formatsByExt {
		if layout.HasExt(path, ext) {
			return format
		}
	}
	return Format{}
}

// UnsupportedError returns the error for a file in that format.
func UnsupportedError(f Format) InputError {
	return InputError(fmt.Sprintf("the file is %s, which Tempter cannot read; %s", f.Name, f.advice))
}

// IsArchive reports whether files of the format hold other files.
func (f Format) IsArchive() bool { return f.isArchive }
