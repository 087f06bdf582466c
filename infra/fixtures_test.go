package infra_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/tempter/infra/local"
	"example.com/tempter/internal/store"
	"example.com/tempter/internal/store/storetest"
)

const badInputErr = `inputs/bad.in:5:3: case 2: "#" is none of`

// fixtures gives each event's response, and the start of each object that it writes.
var fixtures = map[string]struct {
	response string
	written  map[string]string
}{
	"s3-put.json":         {`{"files":[{"key":"inputs/sample.in","outcome":"answered","cases":2}]}`, map[string]string{"outputs/sample.out": "NO\nYES\n"}},
	"sqs.json":            {`{"batchItemFailures":[]}`, map[string]string{"outputs/sample.out": "NO\nYES\n"}},
	"space-and-plus.json": {`{"files":[{"key":"inputs/week 1/a+b.in","outcome":"answered","cases":3}]}`, map[string]string{"outputs/week 1/a+b.out": "NO\nYES\nYES\n"}},
	"bad-input.json":      {`{"batchItemFailures":[]}`, map[string]string{"outputs/bad.err": badInputErr}},
	"s3-test.json":        {`{"batchItemFailures":[]}`, nil},
	"mixed-batch.json":    {`{"batchItemFailures":[{"itemIdentifier":"junk"}]}`, map[string]string{"outputs/sample.out": "NO\nYES\n", "outputs/bad.err": badInputErr}},
	"sweep.json":          {`{}`, nil},
	"grade.json": {`{"run":"20260105T020000.000Z","report":"reports/20260105T020000.000Z/report.html"}`, map[string]string{
		"outputs/sample.out": "NO\nYES\n", "outputs/week 1/a+b.out": "NO\nYES\nYES\n", "outputs/bad.err": badInputErr,
		"reports/20260105T020000.000Z/grades.csv":  "\ufeffstudent,score,max_score,bad.in,sample.in,week 1/a+b.in\r\nstudent1,1,2,JE,AC,MISSING\r\n",
		"reports/20260105T020000.000Z/report.html": "<!doctype html>",
		"reports/20260105T020000.000Z/report.json": `{"version":1,`,
		"reports/latest.json":                      `{"version":1,"run":"20260105T020000.000Z"`,
	}},
}

// checkFixtures invokes every file in events/, each on the bucket as it was seeded.
func checkFixtures(t *testing.T, s *local.Stack, invoke local.Invoker) {
	t.Helper()
	paths, _ := filepath.Glob("../events/*.json")
	if err := s.Seed(t.Context(), "events/bucket"); err != nil || len(paths) != len(fixtures) {
		t.Fatalf("%d fixtures, %d expected, and %v", len(paths), len(fixtures), err)
	}
	seeded, _ := store.Keys(t.Context(), s.Bucket, "")
	for _, path := range paths {
		want := fixtures[filepath.Base(path)]
		payload, _ := os.ReadFile(path)
		response, err := invoke(t.Context(), payload)
		var compact bytes.Buffer
		if err != nil || json.Compact(&compact, response) != nil || compact.String() != want.response {
			t.Errorf("%s: got %s, %v", path, response, err)
		}
		fed := s.Feed(t.Context(), invoke)
		keys, err := store.Keys(t.Context(), s.Bucket, "")
		written := 0
		for _, key := range slices.DeleteFunc(keys, func(key string) bool { return slices.Contains(seeded, key) }) {
			if start, ok := want.written[key]; ok && strings.HasPrefix(storetest.Read(t, s.Bucket, key), start) {
				written++
			} else if !strings.HasPrefix(key, "runs/") {
				t.Errorf("%s: %s holds %q", path, key, storetest.Read(t, s.Bucket, key))
			}
			_ = s.Bucket.Delete(t.Context(), key, "")
		}
		if err := errors.Join(fed, err); err != nil || written != len(want.written) {
			t.Errorf("%s: %d of %d objects are right, and %v", path, written, len(want.written), err)
		}
	}
}
