package tree

import (
	"bytes"
	"fmt"
	"strings"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/gunzip"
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
	gzipFormat       = packedAs("gzip")
)

func packedAs(name string) Format { return Format{Name: name, advice: unpack, isArchive: true} }

var formatsByMagic = map[string]Format{
	`{\rtf`: rtfFormat, "\xd0\xcf\x11\xe0": wordFormat, "PK\x03\x04": renamedZipFormat, "%PDF-": pdfFormat,
	gunzip.Magic: gzipFormat,
}

var formatsByExt = map[string]Format{
	".rtf": rtfFormat, ".doc": wordFormat, ".docx": wordFormat, ".pdf": pdfFormat,
	".odt": officeFormat, ".pages": officeFormat, ".xls": officeFormat, ".xlsx": officeFormat,
	".gz": gzipFormat, ".7z": packedAs("7z"), ".rar": packedAs("RAR"), ".tar": packedAs("a tar archive"),
	".xz": packedAs("xz"), ".bz2": packedAs("bzip2"), ".zst": packedAs("Zstandard"),
}

// DetectFormat recognises a format by a file's first bytes. It returns the zero
// Format if there is no match.
func DetectFormat(head []byte) Format {
	for magic, format := range formatsByMagic {
		if bytes.HasPrefix(head, []byte(magic)) {
			return format
		}
	}
	if name := gunzip.OtherFormat(head); name != "" {
		return packedAs(name)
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

// IsAnyArchive is like [layout.IsArchive], but is true even for a format that cannot be read.
func IsAnyArchive(path string) bool { return layout.IsArchive(path) || FormatByExt(path).isArchive }

// UnpackedFolder returns the folder that a file would be if it were unpacked.
func UnpackedFolder(path string) string {
	switch {
	case layout.IsArchive(path):
		return layout.ArchiveFolder(path)
	case FormatByExt(path).isArchive:
		stem, _ := layout.CutExt(path[:strings.LastIndexByte(path, '.')], ".tar")
		return stem + "/"
	}
	return layout.AsFolder(path)
}
