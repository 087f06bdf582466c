package tree

import (
	"archive/zip"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"

	"example.com/tempter/internal/files/store"
	"example.com/tempter/test/archivetest"
	"example.com/tempter/test/storetest"
)

// contents walks a store, and returns each file's content, or its error
// after an exclamation mark.
func contents(t *testing.T, s store.Store, options WalkOptions) map[string]string {
	t.Helper()
	tree := New(s, 1)
	folder, err := tree.List(t.Context(), "")
	storetest.Check(t, err)
	got := map[string]string{}
	var paths []string
	var refs []Ref
	storetest.Check(t, folder.WalkAll(t.Context(), folder.Entries, options, func(e Entry) {
		switch {
		case e.Err != nil:
			got[e.Path] = "!" + e.Err.Error()
		case !strings.HasSuffix(e.Path, "/"):
			paths = append(paths, e.Path)
			refs = append(refs, e.Ref)
		}
	}))
	storetest.Check(t, tree.Visit(t.Context(), refs, func(_ context.Context, i int, file File) error {
		var text []byte
		if file.Err == nil {
			text, file.Err = io.ReadAll(file)
		}
		got[paths[i]] = string(text)
		if file.Err != nil {
			got[paths[i]] = "!" + file.Err.Error()
		}
		return nil
	}))
	return got
}

// expect compares contents, each by its start.
func expect(t *testing.T, got, want map[string]string) {
	t.Helper()
	if !maps.EqualFunc(got, want, strings.HasPrefix) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func inMemory(t *testing.T, pairs ...string) store.Store {
	t.Helper()
	s := new(storetest.Memory)
	storetest.WriteAll(t, s, pairs...)
	return s
}

func trusted() WalkOptions { return WalkOptions{Budget: NewBudget()} }

func TestArchivesAreFolders(t *testing.T) {
	for ext, pack := range map[string]func(...string) string{".zip": archivetest.Zip, ".tar.gz": archivetest.TarGz, ".TGZ": archivetest.TarGz} {
		third := archivetest.Zip("c", "3", "fourth.zip", archivetest.Zip("d", "4"))
		s := inMemory(t, "plain", "0", "w"+ext, pack(
			"./w/a", "1", `w\sub\b`, "2", "w/.hidden", "", "../evil", "",
			"w/second"+ext, pack("second/third.zip", third), "w/broken.zip", "?", "w/other.zip", "7z\xbc\xaf\x27\x1c"))
		expect(t, contents(t, s, trusted()), map[string]string{
			"plain": "0", "w/a": "1", "w/sub/b": "2", "w/second/third/c": "3",
			`w/..\evil`:                 "!the name leads outside",
			"w/second/third/fourth.zip": "!the archive is nested in 3 others",
			"w/broken.zip":              "!the archive is broken",
			"w/other.zip":               "!the file is 7z",
		})
	}
}

func TestLinksWithinAnArchive(t *testing.T) {
	const to = archivetest.LinkTo
	for _, pack := range []func(...string) string{archivetest.Zip, archivetest.TarGz} {
		s := inMemory(t, "p.zip", pack(
			"g1/a", "A", "g2/a", to+"../g1/a", "g3", to+"g1", "far", to+"g3/a",
			"out", to+"../x", "absolute", to+"/etc/hostname", "self", to+"self", "g4/up", to+"../g4"))
		expect(t, contents(t, s, trusted()), map[string]string{
			"p/g1/a": "A", "p/g2/a": "A", "p/g3/a": "A", "p/far": "A", "p/g4/up": "!the link leads to a loop",
			"p/out": "!the link leads outside", "p/absolute": "!the link leads outside", "p/self": "!the link leads outside",
		})
	}
}

func TestLinksMustNotLeaveTheHomeFolder(t *testing.T) {
	path := t.TempDir()
	dir := store.NewDir(path)
	storetest.WriteAll(t, dir, "home/sub/a", "own", "private/a", "private")
	for link, target := range map[string]string{"near": "sub/a", "folder": "sub", "sub/far": "../../private/a", "away": "../private"} {
		storetest.Check(t, os.Symlink(target, filepath.Join(path, "home", link)))
	}
	expect(t, contents(t, dir, WalkOptions{Budget: NewBudget(), Home: "home/"}), map[string]string{
		"private/a": "private", "home/sub/a": "own", "home/near": "own",
		"home/sub/far": "!the link leads out of", "home/away": "!the link leads out of",
	})
	got := contents(t, dir, trusted())["home/away/a"]
	if got != "private" {
		t.Errorf("a trusted link gave %q", got)
	}
}

func TestJunkCountsAgainstTheBudget(t *testing.T) {
	junk := archivetest.Zip(".1", "", ".2", "", "a", "A")
	s := inMemory(t, "s.zip", archivetest.Zip("1.zip", junk, "2.zip", junk, "3.zip", "is not even read"))
	options := trusted()
	options.Budget.members = 7
	expect(t, contents(t, s, options), map[string]string{"s/1/a": "A", "s/2.zip": "!" + errTooManyMembers.Error(), "s/3.zip": "!" + errTooManyMembers.Error()})
}

func TestATarballCountsAgainstTheBudget(t *testing.T) {
	options := trusted()
	options.Budget.unpacked = 5000
	s := inMemory(t, "s.tgz", archivetest.TarGz("a", strings.Repeat(" ", 10_000)))
	expect(t, contents(t, s, options), map[string]string{"s.tgz": "!" + errTooLarge.Error()})
}

func TestAMemberOfAReplacedArchiveIsNotFound(t *testing.T) {
	s := inMemory(t, "s.zip", archivetest.Zip("a", "A", "b", "B"))
	tree := New(s, 1)
	files, err := tree.SingleFile("s.zip").Files(t.Context())
	storetest.Check(t, err)
	storetest.Write(t, s, "s.zip", archivetest.Zip("b", "B"))
	visited := 0
	storetest.Check(t, tree.Visit(t.Context(), []Ref{files[0].Ref, files[1].Ref}, func(_ context.Context, i int, file File) error {
		visited++
		if !errors.Is(file.Err, store.ErrNotFound) {
			t.Errorf("%s gave %v", files[i].Path, file.Err)
		}
		return nil
	}))
	if visited != 2 {
		t.Errorf("%d files were visited", visited)
	}
}

func TestAZipsUnicodeNamesMethodsAndEncryption(t *testing.T) {
	unicodePath := func(raw, name string) []byte {
		field := binary.LittleEndian.AppendUint32([]byte{0x75, 0x70, byte(5 + len(name)), 0, 1}, crc32.ChecksumIEEE([]byte(raw)))
		return append(field, name...)
	}
	s := inMemory(t, "s.zip", archivetest.RawZip(
		zip.FileHeader{Name: "??", Extra: unicodePath("??", "한글")},
		zip.FileHeader{Name: "renamed", Extra: unicodePath("before", "stale")},
		zip.FileHeader{Name: "large", Method: 9},
		zip.FileHeader{Name: "secret", Flags: flagEncrypted},
	))
	expect(t, contents(t, s, trusted()), map[string]string{
		"s/한글": "", "s/renamed": "", "s/large": "!the file is compressed with Deflate64", "s/secret": "!the file is encrypted",
	})
}

func TestNamesInOlderEncodings(t *testing.T) {
	for _, c := range []struct {
		page         encoding.Encoding
		names, known string
		guess        string
	}{
		{page: simplifiedchinese.GBK, names: "学生甲/答案.out 学生乙/答案.out"},
		{page: simplifiedchinese.GBK, names: "作业/a.out 郑/a.out 第一周/a.out"}, // the second is valid UTF-8 too
		{page: traditionalchinese.Big5, names: "學生甲/功課.out 學生乙/功課.out"},    // 功 ends in 0x5C
		{page: japanese.ShiftJIS, names: "学生十一/表.out 学生十二/こたえ.out"},        // 十 and 表 too
		{page: charmap.CodePage850, names: "café.out"},
		{page: charmap.CodePage850, names: "Søren/a.out João/a.out"},
		{page: simplifiedchinese.GBK, names: "迷宫.out", guess: "GBK"},
		{page: traditionalchinese.Big5, names: "迷宮.out", known: "迷宮.in"},
	} {
		var pairs []string
		for name := range strings.FieldsSeq(c.names) {
			raw, err := c.page.NewEncoder().String(name)
			storetest.Check(t, err)
			pairs = append(pairs, raw, "")
		}
		var headers []zip.FileHeader
		for i := 0; i < len(pairs); i += 2 {
			headers = append(headers, zip.FileHeader{Name: pairs[i]})
		}
		tree := New(inMemory(t, "s.zip", archivetest.RawZip(headers...)), 1)
		tree.ExpectedNames = c.known
		files, err := tree.SingleFile("s.zip").Files(t.Context())
		storetest.Check(t, err)
		var got []string
		for _, file := range files {
			got = append(got, file.Ref.Member)
		}
		if strings.Join(got, " ") != c.names {
			t.Errorf("%s came out as %q", c.names, got)
		}
		if files[0].GuessedEncoding != c.guess {
			t.Errorf("%s: the guess is %q", c.names, files[0].GuessedEncoding)
		}
	}
}

func TestNamesInAnUnknownEncodingStayWholeAndDistinct(t *testing.T) {
	s := inMemory(t, "s.zip", archivetest.Zip("\xff\xfe\\\xb0/a", "1", "\xff\xfe\\\xb1/a", "2"))
	got := contents(t, s, trusted())
	for path := range got {
		if strings.Count(path, "/") != 2 {
			t.Errorf("%q was split", path)
		}
	}
	if len(got) != 2 {
		t.Errorf("got %q", got)
	}
}

func TestAnIOErrorIsNotReportedAsABrokenArchive(t *testing.T) {
	s := inMemory(t, "s.zip", archivetest.Zip("a", strings.Repeat(" ", maxInMemory)))
	for failing := range 3 {
		reads := 0
		tree := New(storetest.Hooked{Store: s, Hook: func(_ context.Context, verb, _ string, call func() error) error {
			if verb == "READ" {
				reads++
			}
			if reads == failing+1 {
				return fmt.Errorf("read %d: %w", reads, storetest.ErrInjected)
			}
			return call()
		}}, 1)
		_, err := tree.SingleFile("s.zip").Files(t.Context())
		if !errors.Is(err, storetest.ErrInjected) {
			t.Errorf("read %d: got %v", failing+1, err)
		}
	}
}

func TestAnArchiveIsRefusedForItsTrueReason(t *testing.T) {
	long := strings.Repeat("n", maxName)
	expect(t, contents(t, inMemory(t, "w.zip", archivetest.Zip(long+"n", "A")), trusted()), map[string]string{"w/" + long: "!" + errLongName.Error()})
	for name, content := range map[string]string{"w.zip": archivetest.Zip(long, "A"), "w.tgz": archivetest.TarGz(long, "A")} {
		options := trusted()
		options.Budget.directory = maxName / 2
		expect(t, contents(t, inMemory(t, name, content), options), map[string]string{name: "!" + errListTooLarge.Error()})
	}
	got := contents(t, inMemory(t, "w.tgz", "\xfd7zXZ\x00"), trusted())
	expect(t, got, map[string]string{"w.tgz": "!the file is xz, which Tempter cannot read; unpack it, or make it a zip or a .tar.gz"})
}
