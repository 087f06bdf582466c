package archive

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"

	"example.com/tempter/internal/layout"
)

// An innerCache holds one inner zip at a time: reading a zip needs random
// access, which a compressed member does not give.
type innerCache struct {
	held    *zip.File
	content []byte
	listed  uint64
}

func (c *innerCache) list(m Member) ([]Member, error) {
	if m.Size > maxInner || c.listed+m.Size > maxAllInner {
		return nil, Error(fmt.Sprintf("zips within a zip pass the limit of %d MiB each or %d GiB in all; unpack them", maxInner>>20, maxAllInner>>30))
	}
	c.listed += m.Size
	members, err := list(inner{c, m}, int64(m.Size))
	folder, _ := layout.Split(m.Name)
	Unwrap(members, layout.Base(folder))
	for i := range members {
		members[i].Name = folder + "/" + members[i].Name
	}
	return members, err
}

type inner struct {
	cache *innerCache
	zip   Member
}

func (in inner) ReadAt(p []byte, offset int64) (int, error) {
	if in.cache.held != in.zip.file {
		r, err := in.zip.Open()
		if err != nil {
			return 0, err
		}
		defer r.Close()
		content, err := io.ReadAll(r) // archive/zip stops at the stated size
		if err != nil {
			return 0, err
		}
		in.cache.held, in.cache.content = in.zip.file, content
	}
	return bytes.NewReader(in.cache.content).ReadAt(p, offset)
}
