package local

import (
	"context"
	"encoding/json"
	"strings"
	"time"
)

// Grade starts a run as the template's schedule would at that time, and returns
// its ID once its queue is empty.
func (s *Stack) Grade(ctx context.Context, at time.Time) (run string, _ error) {
	input := s.Template.Resources["GradeFunction"].Properties.Events["Nightly"].Properties.Input
	input = strings.ReplaceAll(input, "<aws.scheduler.scheduled-time>", at.UTC().Format(time.RFC3339))
	body, err := s.Functions["GradeFunction"].Invoke(ctx, []byte(input))
	if err != nil {
		return "", err
	}
	var response struct{ Run string }
	if err := json.Unmarshal(body, &response); err != nil {
		return "", err
	}
	return response.Run, s.Drain(ctx, "GradeQueue")
}
