package gunzip

import "bytes"

// HeadSize is how much of a file [OtherFormat] needs.
const HeadSize = 265

var otherFormats = []struct {
	name, magic string
	offset      int
}{
	{name: "xz", magic: "\xfd7zXZ"},
	{name: "Zstandard", magic: "\x28\xb5\x2f\xfd"},
	{name: "bzip2", magic: "1AY&SY", offset: 4},
	{name: "7z", magic: "7z\xbc\xaf"},
	{name: "RAR", magic: "Rar!\x1a"},
	{name: "a tar archive", magic: "ustar\x00", offset: 257},
	{name: "a tar archive", magic: "ustar  \x00", offset: 257},
}

// OtherFormat names the format of a file that was packed by something other than gzip or zip,
// given its first bytes. It returns "" for any other file.
func OtherFormat(head []byte) string {
	for _, f := range otherFormats {
		if bytes.HasPrefix(head[min(f.offset, len(head)):], []byte(f.magic)) {
			return f.name
		}
	}
	return ""
}
