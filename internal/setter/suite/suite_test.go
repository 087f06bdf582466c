package suite

import (
	"bytes"
	"fmt"
	"reflect"
	"testing"

	"example.com/tempter/internal/setter/statement"
	"example.com/tempter/internal/setter/validate"
	"example.com/tempter/solver"
)

func mustMake(t *testing.T, seed uint64, bounds statement.Bounds) []Test {
	t.Helper()
	tests, err := Make(t.Context(), Spec{Seed: seed, Bounds: bounds})
	if err != nil {
		t.Fatal(err)
	}
	return tests
}

func checkValid(t *testing.T, test Test, bounds statement.Bounds) {
	t.Helper()
	faults, _, err := validate.Check(bytes.NewReader(test.Input), bounds, 1)
	if err != nil {
		t.Fatal(err)
	}
	if len(faults) > 0 {
		t.Errorf("%s is not valid: %v", test.Name, faults)
	}
}

func TestFilesAreValidWithinAnyBounds(t *testing.T) {
	for _, bounds := range []statement.Bounds{
		{}, {MaxSide: 2, MaxT: 1}, {MaxT: 10, MaxCases: 7}, {MaxSide: 4, MaxCases: 1}, {MaxSide: solver.MaxGridSide, MaxT: 1000},
	} {
		t.Run(fmt.Sprintf("%+v", bounds), func(t *testing.T) {
			t.Parallel()
			var all []byte
			for _, test := range mustMake(t, 1, bounds) {
				checkValid(t, test, bounds)
				if len(test.Answers) == 0 {
					t.Errorf("%s has no case", test.Name)
				}
				all = append(all, test.Input...)
			}
			if largest := fmt.Sprintf("\n%d %[1]d ", bounds.Side()); !bytes.Contains(all, []byte(largest)) {
				t.Error("no maze is of the largest size")
			}
			if largest := fmt.Sprintf(" %d\n", bounds.T()); !bytes.Contains(all, []byte(largest)) {
				t.Error("no case has the largest T")
			}
		})
	}
}

func TestTheSeedDecidesTheSuite(t *testing.T) {
	first := mustMake(t, 1, statement.Bounds{})
	if len(first) != len(recipes) {
		t.Errorf("got %d files from %d recipes", len(first), len(recipes))
	}
	if !reflect.DeepEqual(first, mustMake(t, 1, statement.Bounds{})) {
		t.Error("the same seed gave another suite")
	}
	for i, other := range mustMake(t, 2, statement.Bounds{}) {
		if isSame := bytes.Equal(other.Input, first[i].Input); isSame != other.IsSample {
			t.Errorf("with another seed, %s is the same: %t", other.Name, isSame)
		}
	}
}

func TestHardFilesAreValidAndHaveBothAnswers(t *testing.T) {
	spec := Spec{Bounds: statement.Bounds{MaxSide: 9, MaxT: 70}, Seed: 1, Hard: true}
	tests, err := Make(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	for i, yes := range []int{1, hardCases - 1} {
		test := tests[len(recipes)+i]
		checkValid(t, test, spec.Bounds)
		if got := bytes.Count(test.Answers, []byte("YES")); got != yes {
			t.Errorf("%s has %d YES, want %d", test.Name, got, yes)
		}
		if got := bytes.Count(test.Answers, []byte("NO")); got != hardCases-yes {
			t.Errorf("%s has %d NO, want %d", test.Name, got, hardCases-yes)
		}
	}
}

func TestPackKeepsAGroupInOneFile(t *testing.T) {
	var sizes []int
	for _, file := range pack([]group{make(group, 2), nil, make(group, 2), make(group, 1), make(group, 4)}, 3) {
		sizes = append(sizes, len(file))
	}
	if got := fmt.Sprint(sizes); got != "[2 3 3 1]" {
		t.Errorf("the files have %s cases", got)
	}
}
