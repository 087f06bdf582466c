package report

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/test/storetest"
)

// version1 returns a report that the first release wrote. The file must never change.
func version1(t *testing.T) (r Report, text []byte) {
	t.Helper()
	text, err := os.ReadFile("testdata/version1.json")
	if err == nil {
		err = json.Unmarshal(text, &r)
	}
	if err != nil {
		t.Fatal(err)
	}
	return r, text
}

func TestVersion1OpensWhole(t *testing.T) {
	r, text := version1(t)
	again, err := json.Marshal(r)
	if err != nil || !bytes.Equal(again, bytes.TrimSpace(text)) {
		t.Errorf("got %s, %v", again, err)
	}
}

func TestChangesSinceAVersion1Report(t *testing.T) {
	r, text := version1(t)
	s := new(storetest.Memory)
	storetest.Write(t, s, Key("2026", JSON), string(text))
	r.Previous = "2026"
	r.Students[0].Grades[0].Verdict = gradebook.WA
	r.Students[1].Grades = r.Students[1].Grades[:5]
	r.Students = append(r.Students, gradebook.Student{Name: "student5", Grades: []gradebook.Grade{{Input: "x.in", Verdict: gradebook.AC}}})
	want := []gradebook.Change{
		{Student: "student1", Input: "week1/corridors.in", Before: gradebook.AC, After: gradebook.WA, Cause: gradebook.NewSubmission},
		{Student: "student2", Input: "week2/traps.in", Before: gradebook.JE, Cause: gradebook.RemovedInput},
		{Student: "student5", Input: "x.in", After: gradebook.AC, Cause: gradebook.AddedStudent},
	}
	err := r.compare(t.Context(), s)
	if err != nil || !slices.Equal(r.Changes, want) {
		t.Errorf("got %v, %v", r.Changes, err)
	}
	storetest.Write(t, s, Key("2026", JSON), "damaged")
	err = r.compare(t.Context(), s)
	if err != nil || len(r.Changes) != 0 || r.Previous != "" {
		t.Errorf("after a damaged report: %v, %v", r.Changes, err)
	}
}

func TestNoNameBecomesAFormula(t *testing.T) {
	for name, want := range map[string]string{
		"=1+1": "'=1+1", "+1": "'+1", "-1": "'-1", "@A1": "'@A1", "\" =1": "'\" =1", "\t=1": "'\t=1", "＝1": "'＝1",
		"a;=1": "a;'=1", `a,"b"`: `a,"b"`, "a-b=c": "a-b=c",
	} {
		r := Report{Gradebook: gradebook.Gradebook{Complete: true, Inputs: []gradebook.Input{{Path: name}}, Students: []gradebook.Student{{Name: name, Grades: []gradebook.Grade{{Verdict: gradebook.AC}}}}}}
		var text strings.Builder
		_ = r.writeCSV(&text)
		rows, err := csv.NewReader(strings.NewReader(text.String())).ReadAll()
		if err != nil || rows[0][3] != want || rows[1][0] != want {
			t.Errorf("%q: got %q, %v", name, rows, err)
		}
	}
}
