package e2e_test

import (
	"path/filepath"
	"strings"
	"testing"

	"example.com/tempter/infra/local"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/test/storetest"
)

func TestSubmitAFolderAndAskWhereItStands(t *testing.T) {
	s, _ := start(t, local.Options{})
	bucket := "s3://" + s.Name
	root := t.TempDir()
	dir := store.NewDir(root)
	storetest.WriteAll(t, dir, "w/a.in", storetest.Yes, "w/a.ans", "YES\n", "w/sub/b.in", storetest.No, "w/notes.md", "", "a.in.gz", storetest.No)
	tempter(t, s, "submit", filepath.Join(root, "w"), "--bucket", bucket, "-o", filepath.Join(root, "out")).wantCode(0)
	storetest.Expect(t, dir, "out/sub/b.out", "NO\n")
	storetest.Expect(t, s.Bucket, "inputs/w/a.ans", "YES\n")
	storetest.Expect(t, s.Bucket, "inputs/w/notes.md", storetest.None)

	o := tempter(t, s, "status", bucket, "--json")
	o.wantCode(0)
	o.want(o.stdout, equals, `{"version":1,"inputs":[{"key":"inputs/w/a.in","state":"answered"},{"key":"inputs/w/sub/b.in","state":"answered"}]}`+"\n")

	o = tempter(t, s, "submit", filepath.Join(root, "a.in.gz"), "--bucket", bucket, "--prefix", "w")
	o.wantCode(1)
	o.want(o.stderr, strings.Contains, "inputs/w/a.in would have the same output")

	storetest.Write(t, s.Bucket, "inputs/bad.in", storetest.Bad)
	o = tempter(t, s, "status", bucket, "--wait")
	o.wantCode(1)
	o.want(o.stdout, strings.Contains, "refused     inputs/bad.in:2:2: case 1")
	tempter(t, s, "status", bucket, "--prefix", "w/").wantCode(0)
}

func TestEveryCommandKeepsToItsBase(t *testing.T) {
	s, _ := start(t, local.Options{Idle: true})
	base := "s3://" + s.Name + "/team/tempter"
	storetest.WriteAll(t, s.Bucket, "inputs/other.in", storetest.Bad, "team/tempter/roster.csv", "id,name\ns1,Student 1\n")
	tempter(t, s, "submit", "examples/sample.in", "--bucket", base, "--timeout", "1ms").wantCode(2) // nothing solves
	tempter(t, s, "assign", base+"/", "a", "--cases", "4").wantCode(0)
	o := tempter(t, s, "status", base, "--wait", "--timeout", "100ms")
	o.wantCode(3)
	o.want(o.stdout, strings.Contains, "pending     2\n")
	tempter(t, s, "grade", base).wantCode(0)
	tempter(t, s, "status", base).wantCode(0)
	for _, key := range storetest.Keys(t, s.Bucket, "") {
		if key != "inputs/other.in" && !strings.HasPrefix(key, "team/tempter/") {
			t.Errorf("%s lies outside the base", key)
		}
	}
}
