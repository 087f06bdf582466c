package assign

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/grading/lms"
	"example.com/tempter/internal/setter/gen"
	"example.com/tempter/internal/setter/statement"
	"example.com/tempter/internal/setter/validate"
	"example.com/tempter/solver"
	"example.com/tempter/solver/judge"
	"example.com/tempter/test/archivetest"
	"example.com/tempter/test/storetest"
)

func assignment(t *testing.T, s store.Store, list string, cases int) *Assignment {
	t.Helper()
	r, err := lms.Read([]byte(list))
	storetest.Check(t, err)
	return &Assignment{Store: s, Workers: 2, Progress: func() {}, Roster: r, Path: "w/a_1.in", Options: gen.Options{Difficulty: gen.Balanced, Cases: cases}}
}

func class(from, to int) string {
	var list strings.Builder
	list.WriteString("id,name\n")
	for i := from; i < to; i++ {
		fmt.Fprintf(&list, "s%d,Student %d\n", i, i)
	}
	return list.String()
}

func write(t *testing.T, a *Assignment) (Counts, map[string]string) {
	t.Helper()
	counts, err := a.Write(t.Context())
	storetest.Check(t, err)
	files := map[string]string{}
	for _, key := range storetest.Keys(t, a.Store, "inputs/students/") {
		files[key] = storetest.Read(t, a.Store, key)
	}
	return counts, files
}

// describe returns a file's answers, and the size and T of each case, sorted.
func describe(t *testing.T, file string) (answers string, sizes []string) {
	t.Helper()
	var s solver.Solver
	r := judge.NewReader(strings.NewReader(file), "a.in")
	for c, err := r.Read(); err == nil; c, err = r.Read() {
		times, _ := s.Times(c.Maze) // the reader's mazes are valid
		answers += fmt.Sprint(slices.Contains(times, c.T))
		sizes = append(sizes, fmt.Sprint(c.Maze.Rows, c.Maze.Cols, c.T))
	}
	slices.Sort(sizes)
	return answers, sizes
}

func TestFilesAreEquallyHardAndNoTwoHaveTheSameAnswers(t *testing.T) {
	s := new(storetest.Memory)
	_, first := write(t, assignment(t, s, class(30, 60), 8)) // 8 cases have 70 orders at most
	counts, files := write(t, assignment(t, s, class(0, 60), 8))
	if counts != (Counts{Written: 30, Existing: 30}) {
		t.Errorf("the counts is %+v", counts)
	}
	_, want := describe(t, files["inputs/students/s0/w/a_1.in"])
	seen := map[string]bool{}
	for key, file := range files {
		before, ok := first[key]
		if ok && before != file {
			t.Errorf("%s has changed", key)
		}
		faults, _, _ := validate.Check(strings.NewReader(file), statement.Bounds{}, 1)
		if len(faults) > 0 {
			t.Errorf("%s: %v", key, faults)
		}
		answers, sizes := describe(t, file)
		if !slices.Equal(sizes, want) {
			t.Errorf("%s has the sizes %q, and another %q", key, sizes, want)
		}
		seen[answers] = true
	}
	if len(seen) != 60 {
		t.Errorf("60 students have %d lists of answers", len(seen))
	}
}

func TestAStudentsFileDoesNotDependOnTheOthers(t *testing.T) {
	_, alone := write(t, assignment(t, new(storetest.Memory), class(3, 4), 40))
	_, among := write(t, assignment(t, new(storetest.Memory), class(0, 9), 40))
	key := "inputs/students/s3/w/a_1.in"
	if alone[key] != among[key] {
		t.Error("the files differ")
	}
}

func TestWhatCannotBeAssignedWritesNothing(t *testing.T) {
	for want, shared := range map[string]string{"raise --cases": "inputs/b.in", "for everyone already": "inputs/w/a_1.in"} {
		s := new(storetest.Memory)
		storetest.Write(t, s, shared, storetest.Yes)
		_, err := assignment(t, s, class(0, 9), 3).Write(t.Context())
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
		keys := storetest.Keys(t, s, "inputs/students/")
		if keys != nil {
			t.Errorf("it wrote %q", keys)
		}
	}
}

func TestOtherOptionsAreNoticed(t *testing.T) {
	s := new(storetest.Memory)
	_, before := write(t, assignment(t, s, class(0, 3), 10))
	for name, change := range map[string]func(*gen.Options){
		"cases":      func(o *gen.Options) { o.Cases = 20 },
		"seed":       func(o *gen.Options) { o.Seed = 2 },
		"difficulty": func(o *gen.Options) { o.Difficulty = gen.Tight },
		"rows":       func(o *gen.Options) { o.Rows = 5 },
	} {
		a := assignment(t, s, class(0, 3), 10)
		change(&a.Options)
		counts, after := write(t, a)
		if counts != (Counts{Existing: 3, OtherOptions: 3}) {
			t.Errorf("%s: the counts are %+v", name, counts)
		}
		if !maps.Equal(before, after) {
			t.Errorf("%s: the files have changed", name)
		}
	}
}

// A lateStore runs another assignment just before its first write of an input.
type lateStore struct {
	store.Store
	runOther func()
}

func (s lateStore) Put(ctx context.Context, key string, in store.PutInput) (string, error) {
	if strings.HasPrefix(key, "inputs/") {
		s.runOther()
	}
	return s.Store.Put(ctx, key, in)
}

func TestFilesThatAnotherRunStoresFirstAreKeptAndHandedOut(t *testing.T) {
	s := new(storetest.Memory)
	other := assignment(t, s, class(0, 2), 20)
	runOther := sync.OnceFunc(func() {
		_, err := other.Write(t.Context())
		if err != nil {
			t.Error(err)
		}
	})
	a := assignment(t, lateStore{Store: s, runOther: runOther}, class(0, 3), 10)
	counts, files := write(t, a)
	if counts != (Counts{Written: 1, Existing: 2, OtherOptions: 2}) {
		t.Errorf("the counts are %+v", counts)
	}
	var handout strings.Builder
	storetest.Check(t, a.WriteHandout(t.Context(), &handout))
	members := archivetest.Unzip(t, handout.String())
	for i := range 3 {
		if members[fmt.Sprintf("Student %d_s%d/w/a_1.in", i, i)] != files[fmt.Sprintf("inputs/students/s%d/w/a_1.in", i)] {
			t.Errorf("the handout of s%d is not the stored input", i)
		}
	}
}

func TestTheHandout(t *testing.T) {
	for list, want := range map[string]map[string]string{
		"Identifier,Full name,Grade\nParticipant 7,A_B,\n": {"A B_7_assignsubmission_file/a_1.in": "inputs/students/7/w/a_1.in"},
		"id,name\n../x,C/D\ns,Student\n": {
			"C%2FD_%2E.%2Fx/w/a_1.in": "inputs/students/%2E.%2Fx/w/a_1.in", "Student_s/w/a_1.in": "inputs/students/s/w/a_1.in",
		},
	} {
		s := new(storetest.Memory)
		storetest.WriteAll(t, s, "inputs/students/s/w/a_1.in", storetest.Yes, "handouts/w/a_1.zip", "staff's own")
		for range 2 {
			a := assignment(t, s, list, 10)
			_, files := write(t, a)
			key, err := a.PutHandout(t.Context(), func(string) {})
			storetest.Check(t, err)
			got := archivetest.Unzip(t, storetest.Read(t, s, key))
			if !maps.EqualFunc(got, want, func(content, key string) bool { return content == files[key] }) {
				t.Errorf("the zip holds %q", slices.Collect(maps.Keys(got)))
			}
		}
		storetest.Expect(t, s, "handouts/w/a_1.zip~", "staff's own")
		storetest.Expect(t, s, "handouts/w/a_1.zip.2~", storetest.None)
	}
}

func TestPathOf(t *testing.T) {
	for name, want := range map[string]string{"week1/a": "week1/a.in", "inputs/a.in": "a.in", "../a": "", "/a": "", "week1/": "", ".a": ""} {
		got, _ := PathOf(name)
		if got != want {
			t.Errorf("%q is %q, want %q", name, got, want)
		}
	}
}
