package local

import (
	"context"
	"encoding/json"
	"strings"
	"time"
)

// RunSchedule starts a grading run as the template's schedule would at that time.
// It returns the ID of the run that has the report.
func (s *Stack) RunSchedule(ctx context.Context, at time.Time) (run string, _ error) {
	input := s.Template.Resources["GradeFunction"].Properties.Events["Nightly"].Properties.Input
	input = strings.ReplaceAll(input, "<aws.scheduler.scheduled-time>", at.UTC().Format(time.RFC3339))
	body, err := s.Functions["GradeFunction"].Invoke(ctx, []byte(input))
	if err != nil {
		return "", err
	}
	var response struct{ Run string }
	err = json.Unmarshal(body, &response)
	return response.Run, err
}
