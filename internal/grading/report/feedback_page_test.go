package report

import (
	"testing"

	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/marks"
)

func TestPointsAreNeverRoundedUpToAWholeOne(t *testing.T) {
	for points, want := range map[float64]string{0: "0", 0.5: "0.5", 23.0 / 24: "0.96", 2.999: "2.99", 0.9999999999999999: "1", 3: "3"} {
		got, _ := describeMark(&Sheet{}, gradebook.Result{Total: gradebook.Total{PartialScore: &points}, MaxScore: 3})
		if got != "Score: "+want+" of 3" {
			t.Errorf("%v is shown as %s, want %s", points, got, want)
		}
	}
}

func TestTheMarkIsTheOneThatTheGradebookWillShow(t *testing.T) {
	const notFinal = " This is not final: "
	for mark, want := range map[gradebook.Mark]string{
		{State: marks.Import, Value: "10.00"}:                              "Mark: 10 of 10 ",
		{State: marks.Import, Value: "6,67"}:                               "Mark: 6,67 of 10 ",
		{State: marks.Kept, Value: "10.00", Existing: "10.00"}:             "Mark: 10 of 10 ",
		{State: marks.Kept, Value: "0", Existing: "7.50"}:                  "Mark: 7.50 of 10 The staff gave you this mark.",
		{State: marks.Kept, Existing: "3"}:                                 "Mark: 3 of 10 The staff gave you this mark.",
		{State: marks.Kept, Value: "0", Existing: "EX", Reason: "excused"}: "You are excused from this assignment. ",
		{State: marks.Kept, Value: "0", Reason: marks.Awaited}:             "No mark yet" + notFinal + "your work was reopened, or you have an extension.",
		{State: marks.Withheld, Reason: "a copy of T Two's file"}:          "No mark yet" + notFinal + "the staff need to look at your work.",
		{State: marks.Missing, Value: "0"}:                                 "Mark: 0 of 10" + notFinal + "it counts only if no answers of yours are found.",
	} {
		got, remark := describeMark(&Sheet{Assignment: gradebook.Assignment{Points: 10}}, gradebook.Result{Mark: &mark})
		if got+" "+remark != want {
			t.Errorf("%+v: got %s %s", mark, got, remark)
		}
	}
}

func TestValuesOfTAreGivenAsRanges(t *testing.T) {
	for want, times := range map[string][]int{
		"5":                           {5},
		"5 or 7 or 9":                 {5, 7, 9},
		"any odd number from 5 to 11": {5, 7, 9, 11},
		"2 or any even number from 6 to 14 or 18": {2, 6, 8, 10, 12, 14, 18},
	} {
		if got := describeTimes(times); got != "It would be YES if T were "+want+"." {
			t.Errorf("%v: got %s", times, got)
		}
	}
}
