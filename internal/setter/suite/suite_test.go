package suite

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"example.com/tempter/internal/setter/statement"
	"example.com/tempter/internal/setter/validate"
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

func TestFilesAreValidWithinTheirBounds(t *testing.T) {
	checkSuites(t, statement.Bounds{}, statement.Bounds{MaxT: 10, MaxCases: 7}, statement.Bounds{MaxSide: 4, MaxCases: 1})
}

// checkSuites checks that each suite is valid, and reaches its bounds.
func checkSuites(t *testing.T, all ...statement.Bounds) {
	for _, bounds := range all {
		t.Run(fmt.Sprintf("%+v", bounds), func(t *testing.T) {
			t.Parallel()
			var inputs []byte
			for _, test := range mustMake(t, 1, bounds) {
				checkValid(t, test, bounds)
				if len(test.Answers) == 0 {
					t.Errorf("%s has no case", test.Name)
				}
				inputs = append(inputs, test.Input...)
			}
			largest := fmt.Sprintf("\n%d %[1]d ", bounds.Side())
			if !bytes.Contains(inputs, []byte(largest)) {
				t.Error("no maze is of the largest size")
			}
			largest = fmt.Sprintf(" %d\n", bounds.T())
			if !bytes.Contains(inputs, []byte(largest)) {
				t.Error("no case has the largest T")
			}
		})
	}
}

func TestTheSeedDecidesTheSuite(t *testing.T) {
	first := mustMake(t, 1, statement.Bounds{})
	kinds := len(testKinds) - 2 // which are hard
	if len(first) != kinds {
		t.Errorf("got %d files from %d kinds of test", len(first), kinds)
	}
	if !reflect.DeepEqual(first, mustMake(t, 1, statement.Bounds{})) {
		t.Error("the same seed gave another suite")
	}
	for i, other := range mustMake(t, 2, statement.Bounds{}) {
		isSame := bytes.Equal(other.Input, first[i].Input)
		if isSame != other.IsSample {
			t.Errorf("with another seed, %s is the same: %t", other.Name, isSame)
		}
	}
}

func TestHardFilesAreValidAndHaveBothAnswers(t *testing.T) {
	spec := Spec{Bounds: statement.Bounds{MaxSide: 8, MaxT: 63}, Seed: 1, Hard: true}
	tests, err := Make(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range tests {
		checkValid(t, test, spec.Bounds)
	}
	for i, yes := range []int{1, hardCases - 1} {
		test := tests[slices.IndexFunc(testKinds, func(kind testKind) bool { return kind.isHard })+i]
		got := bytes.Count(test.Answers, []byte("YES"))
		if got != yes {
			t.Errorf("%s has %d YES, want %d", test.Name, got, yes)
		}
		got = bytes.Count(test.Answers, []byte("NO"))
		if got != hardCases-yes {
			t.Errorf("%s has %d NO, want %d", test.Name, got, hardCases-yes)
		}
	}
}

func TestAGroupStaysInOneFile(t *testing.T) {
	var sizes []int
	for _, file := range splitIntoFiles([]group{make(group, 2), nil, make(group, 2), make(group, 1), make(group, 4)}, 3) {
		sizes = append(sizes, len(file))
	}
	got := fmt.Sprint(sizes)
	if got != "[2 3 3 1]" {
		t.Errorf("the files have %s cases", got)
	}
}
