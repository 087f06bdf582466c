package grade

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/tempter/internal/grade/gradetest"
	"example.com/tempter/internal/report"
	"example.com/tempter/internal/store"
	"example.com/tempter/internal/store/storetest"
)

func gradeAt(t *testing.T, s store.Store, hour int, prefix string) *report.Report {
	t.Helper()
	h, err := report.NewHeader(t.Context(), s, time.Date(2026, 1, 5, hour, 0, 0, 0, time.UTC), prefix)
	if err != nil {
		t.Fatal(err)
	}
	r, err := (&Course{Store: s, Workers: 4}).Grade(t.Context(), h, func(Plan) error { return nil })
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func notes(r *report.Report) (list []string) {
	for _, note := range r.Attention {
		list = append(list, strings.Join(strings.Fields(fmt.Sprint(note.Kind, " ", note.Student, " ", note.Path)), " "))
	}
	return list
}

func TestThePlantedCourse(t *testing.T) {
	s := new(storetest.Memory)
	files := gradetest.Plant(t, s)
	r := gradeAt(t, s, 1, "")
	if got := storetest.Read(t, s, report.Key(r.Run, report.CSV)); got != gradetest.Gradebook {
		t.Errorf("got\n%s", got)
	}
	if got := notes(r); !slices.Equal(got, []string{"judge-error w2/bad.in", "judge-error w2/disputed.in", "unmatched misnamed submissions/misnamed/w1/bb.out"}) {
		t.Errorf("got %q", got)
	}
	firstYes := slices.Index(strings.Fields(files["inputs/w1/a.ans"]), "YES") + 1
	long, misnamed, short, wrong := r.Students[0].Grades[3], r.Students[1].Grades[0], r.Students[4].Grades[1], r.Students[6].Grades[0]
	if long.Mismatch != (report.Mismatch{Case: 11, Expected: endOfFile, Found: "NO"}) || !misnamed.ByName ||
		short.Case != 10 || short.Found != endOfFile || wrong.Mismatch != (report.Mismatch{Case: firstYes, Expected: "YES", Found: "NO"}) {
		t.Errorf("got %v, %v, %v and %v", long, misnamed, short, wrong)
	}
	if drawn := r.Inputs[0].Wrong; len(drawn) != 1 || drawn[0].Number != firstYes || len(drawn[0].Path) != drawn[0].T+1 {
		t.Errorf("drew %v", drawn)
	}
	if info, _ := s.Head(t.Context(), wrong.File.File); wrong.Version != info.ETag || storetest.Read(t, s, "outputs/w1/a.out") != files["inputs/w1/a.ans"] {
		t.Errorf("the version is %q, or the output was not written", wrong.Version)
	}
}

func TestLaterRuns(t *testing.T) {
	s := new(storetest.Memory)
	files := gradetest.Plant(t, s)
	first := gradeAt(t, s, 2, "")
	storetest.Write(t, s, "submissions/wrong/w1/a.out", files["inputs/w1/a.ans"])
	noRewrites := storetest.Hooked{Store: s, Hook: func(_ context.Context, verb, key string, call func() error) error {
		if verb == "PUT" && !strings.HasPrefix(key, "reports/") {
			t.Errorf("wrote %s again", key)
		}
		return call()
	}}
	want := []report.Change{{Student: "wrong", Input: "w1/a.in", Before: report.WA, After: report.AC}}
	part := gradeAt(t, noRewrites, 4, "w1/")
	second := gradeAt(t, noRewrites, 3, "")
	older := gradeAt(t, noRewrites, 1, "")
	if len(first.Changes) != 0 || !slices.Equal(second.Changes, want) || !slices.Equal(part.Changes, want) || len(part.Inputs) != 2 || older.Previous != "" {
		t.Errorf("got %v, %v and %v", first.Changes, second.Changes, part.Changes)
	}
	if got := storetest.Read(t, s, "reports/latest.json"); got != `{"version":1,"run":"20260105T030000.000Z","report":"reports/20260105T030000.000Z/report.json"}`+"\n" {
		t.Errorf("latest.json is %s", got)
	}
}

func TestMatching(t *testing.T) {
	const yes, no = storetest.Yes, storetest.No
	for name, c := range map[string]struct {
		files []string
		want  string // each student's verdicts
		notes []string
	}{
		"no submissions": {[]string{"inputs/a.in", yes}, "", nil},
		"Hydro": {
			[]string{"inputs/Input0.txt", yes, "inputs/output0.txt", "YES", "inputs/input1.txt", no, "inputs/output1.TXT", "YES", "submissions/s/OUTPUT0.txt", "YES"},
			"s AC JE", []string{"judge-error input1.txt"},
		},
		"a base name that two inputs have": {
			[]string{"inputs/1/a.in", yes, "inputs/2/a.in", yes, "submissions/s/a.out", "YES"},
			"s MISSING MISSING", []string{"unmatched s submissions/s/a.out"},
		},
		"a folder around the right folders": {
			[]string{"inputs/1/a.in", yes, "inputs/2/a.in", no, "submissions/s/hw.zip", storetest.Zip("1/a.out", "YES", "2/a.out", "NO")},
			"s AC AC", nil,
		},
		"Moodle, in folders and flat": {
			[]string{"inputs/a.in", yes, "submissions/A_1_assignsubmission_file/a.out", "YES", "submissions/A_1_assignsubmission_onlinetext_/", "", "submissions/B_2_assignsubmission_file_a.out", "YES"},
			"A_1 AC B_2 AC", nil,
		},
		"two files that agree": {[]string{"inputs/a.in", yes, "submissions/s/a.out", "YES", "submissions/s/old/a.txt", "yes\r\n"}, "s AC", nil},
		"two files that differ, after the same mistake": {
			[]string{"inputs/a.in", yes, "submissions/s/a.out", "NO YES", "submissions/s/a.txt", "NO NO"},
			"s WA", []string{"conflict s submissions/s/a.out"},
		},
		"one name twice in a zip": {
			[]string{"inputs/a.in", yes, "submissions/s.zip", storetest.Zip("a.out", "YES", "a.out", "NO")},
			"s WA", []string{"conflict s submissions/s.zip/a.out"},
		},
		"zips on both sides": {
			[]string{"inputs/w.zip", storetest.Zip("a.in", yes, "a.ans", "YES"), "inputs/a.in", no, "submissions/s/w.ZIP", storetest.Zip("w/a.out", "YES", "../a.out", "NO")},
			"s MISSING AC", []string{"unreadable s submissions/s/w.ZIP/../a.out"},
		},
		"nobody is dropped": {
			[]string{"inputs/a.in", yes, "submissions/broken.zip", "?", "submissions/empty/", "", "submissions/loose.out", "YES", "submissions/N_7_assignsubmission_file_/a.cpp", ""},
			"N_7 MISSING broken MISSING empty MISSING",
			[]string{"unreadable broken submissions/broken.zip", "unmatched submissions/loose.out", "unmatched N_7 submissions/N_7_assignsubmission_file_/a.cpp"},
		},
		"faulty inputs": {
			[]string{"inputs/a.in", yes, "inputs/a.zip", "?", "inputs/b.in", yes, "inputs/b.in.gz", no, "inputs/c.ans", "", "submissions/s/a.out", "YES", "submissions/s/b.out", "YES"},
			"s AC JE JE JE", []string{"judge-error a.zip", "judge-error b.in", "judge-error b.in.gz", "warning inputs/b.in.gz", "warning inputs/c.ans"},
		},
	} {
		s := new(storetest.Memory)
		for pair := range slices.Chunk(c.files, 2) {
			storetest.Write(t, s, pair[0], pair[1])
		}
		r, err := (&Course{Store: s}).Grade(t.Context(), report.Header{Run: "r"}, func(Plan) error { return nil })
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, student := range r.Students {
			got = append(got, student.Name)
			for _, g := range student.Grades {
				got = append(got, string(g.Verdict))
			}
		}
		if strings.Join(got, " ") != c.want || !slices.Equal(notes(r), c.notes) {
			t.Errorf("%s: got %v and %q", name, got, notes(r))
		}
	}
}

func TestComparing(t *testing.T) {
	for file, want := range map[string]string{
		"NO\nYES\n":                              "{0  }",
		" no\t\v\fYes":                           "{0  }",
		"\ufeffNO\r\nYES\r\n":                    "{0  }",
		"\xfe\xff\x00N\x00O\x00 \x00Y\x00E\x00S": "{0  }",
		"YES\nNO\n":                              "{1 NO YES}",
		"NOYES":                                  "{1 NO NOYES}",
		"":                                       "{1 NO the end of the file}",
		"NO YES NO":                              "{3 the end of the file NO}",
		"NO YE\u017f":                            `{2 YES "YE\u017f"}`,
		"NO\u00a0YES":                            `{1 NO "NO\u00a0YES"}`,
		"N\x00O\x00":                             `{1 NO "N\x00O\x00"}`,
		strings.Repeat("z", 1<<20):               `{1 NO "zzzzzzzzzzzzzzzzzzzzzzzz"…}`,
		"NO YES" + strings.Repeat(" ", 17<<20) + "NO": "{3 the end of the file megabytes of blank space}",
	} {
		s := new(storetest.Memory)
		storetest.Write(t, s, "inputs/a.in", "1 2 3\nSD\n"+storetest.Yes)
		storetest.Write(t, s, "submissions/s/a.out", file)
		g := gradeAt(t, s, 1, "").Students[0].Grades[0]
		if got := fmt.Sprint(g.Mismatch); got != want || (g.Verdict == report.AC) != (g.Case == 0) {
			t.Errorf("%.30q: got %s %s, want %s", file, g.Verdict, got, want)
		}
	}
}

func TestAnySplitGivesTheSameReport(t *testing.T) {
	s := new(storetest.Memory)
	gradetest.Plant(t, s)
	c := Course{Store: s}
	plan, err := c.Plan(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	want := gradeAt(t, s, 1, "")
	want.Changes = nil
	for _, limit := range []int{1, 2, 5, 1000} {
		var results []Result
		var refreshed []string
		for _, shard := range plan.Split(1, limit) {
			result, err := c.Work(t.Context(), shard)
			if err != nil {
				t.Fatal(err)
			}
			results, refreshed = append(results, result), append(refreshed, shard.Refresh...)
		}
		if got := Assemble(want.Header, plan.Roster, results, nil); len(results) > limit || !reflect.DeepEqual(got, want) || !slices.Equal(refreshed, plan.Refresh) {
			t.Errorf("%d shards of at most %d:\n got %v\nwant %v", len(results), limit, got, want)
		}
	}
}

func TestAnInputIsReadOnceWhateverTheStudents(t *testing.T) {
	s := new(storetest.Memory)
	storetest.Write(t, s, "inputs/a.in", storetest.Yes)
	for i := range 20 {
		storetest.Write(t, s, fmt.Sprint("submissions/", i, "/a.out"), "YES")
	}
	for hour := range 2 { // with a stale output, and with a current one
		reads := 0
		gradeAt(t, storetest.Hooked{Store: s, Hook: func(_ context.Context, verb, key string, call func() error) error {
			if verb == "READ" && key == "inputs/a.in" {
				reads++
			}
			return call()
		}}, hour, "")
		if reads != 1 {
			t.Errorf("run %d read it %d times", hour, reads)
		}
	}
}
