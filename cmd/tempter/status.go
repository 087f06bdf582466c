package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/pipeline/client"
	"example.com/tempter/internal/pipeline/results"
)

const stillPending exitCode = 3

// maxPendingShown keeps a large upload in progress from hiding the other messages.
const maxPendingShown = 10

type statusOptions struct {
	client.Watcher
	aws          awsFlags
	wait, asJSON bool
	timeout      time.Duration
}

func statusCommand() *cobra.Command {
	var o statusOptions
	cmd := &cobra.Command{
		Use:   "status s3://BUCKET[/BASE]",
		Short: "Count the bucket's inputs by state, and list those that need attention",
		Long: `Count the inputs by state, and list those that need attention, with their messages.
It writes nothing, and reads no input.

States:
  answered    it has its answers
  warned      it has them, and a warning
  pending     its latest upload has no result yet; a slow file also shows its
              progress
  unfinished  it was given up at a limit of time, which its message names
  partial     an archive, of which some members were refused
  refused     it is not valid
  clash       another input has the same output name

The exit code is 1 if any input is refused, partial or clash. Otherwise it is 3
if any is pending or unfinished, and 0 if all have their answers.`,
		Example: examples("tempter status s3://my-course", "tempter status s3://company/tempter --prefix week1/ --wait --json"),
		Args:    withUsageError(cobra.ExactArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !courseLocation(args[0]).isBucket() {
				return usageError(cmd, errors.New("give the bucket as s3://BUCKET"))
			}
			return o.run(cmd.Context(), args[0])
		},
	}
	cmd.Flags().StringVar(&o.Prefix, "prefix", "", "look only at the inputs whose path starts with `TEXT`")
	cmd.Flags().BoolVar(&o.wait, "wait", false, "wait until none is pending")
	cmd.Flags().DurationVar(&o.timeout, "timeout", 0, "stop waiting after this long (default never)")
	cmd.Flags().BoolVar(&o.asJSON, "json", false, "print every input's state as JSON")
	o.aws.addTo(cmd)
	return cmd
}

func (o *statusOptions) run(ctx context.Context, bucket string) error {
	opened, err := o.aws.open(ctx, bucket)
	if err != nil {
		return err
	}
	o.Store = opened
	statuses, err := o.Poll(ctx)
	if err == nil && o.wait && countStates(statuses)[client.Pending] > 0 {
		statuses, err = o.waitWhilePending(ctx, statuses)
	}
	if err != nil {
		return err
	}
	if len(statuses) == 0 {
		warnOnStderr("found no inputs under " + layout.Printable(opened.URL(layout.Inputs+strings.TrimPrefix(o.Prefix, layout.Inputs))))
	}
	if o.asJSON {
		err = json.NewEncoder(os.Stdout).Encode(struct {
			Version int                  `json:"version"`
			Inputs  []client.InputStatus `json:"inputs"`
		}{Version: 1, Inputs: statuses})
	} else {
		_, err = fmt.Print(formatStatuses(statuses))
	}
	if ignoreClosedPipe(err) != nil {
		return err
	}
	counts := countStates(statuses)
	switch {
	case counts[results.Refused]+counts[results.Partial]+counts[client.Conflict] > 0:
		return badInput
	case counts[client.Pending]+counts[results.Unfinished] > 0:
		return stillPending
	}
	return nil
}

// waitWhilePending returns the last statuses that it saw, even if it timed out.
func (o *statusOptions) waitWhilePending(ctx context.Context, last []client.InputStatus) ([]client.InputStatus, error) {
	if o.timeout > 0 {
		var stop context.CancelFunc
		ctx, stop = context.WithTimeout(ctx, o.timeout)
		defer stop()
	}
	pending := countStates(last)[client.Pending]
	bar := startProgress("waiting", int64(pending))
	defer bar.stop()
	err := o.Wait(ctx, func(statuses []client.InputStatus) {
		now := countStates(statuses)[client.Pending]
		bar.advance(int64(max(pending-now, 0)))
		pending = now
		last = statuses
	})
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return last, nil
	}
	return last, err
}

func countStates(statuses []client.InputStatus) map[results.Outcome]int {
	counts := map[results.Outcome]int{}
	for _, s := range statuses {
		counts[s.State]++
	}
	return counts
}

func formatStatuses(statuses []client.InputStatus) string {
	var out strings.Builder
	fmt.Fprintf(&out, "Inputs: %d.\n", len(statuses))
	counts := countStates(statuses)
	for _, state := range client.States {
		if counts[state] > 0 {
			fmt.Fprintf(&out, "  %-10s  %d\n", state, counts[state])
		}
	}
	gap := "\n"
	for _, s := range statuses {
		message := s.Message
		if s.State == client.Pending && counts[client.Pending] <= maxPendingShown {
			message = cmp.Or(message, s.Key)
		}
		for line := range strings.Lines(message) {
			fmt.Fprintf(&out, "%s%-10s  %s\n", gap, s.State, layout.Printable(strings.TrimSuffix(line, "\n")))
			gap = ""
		}
	}
	return out.String()
}
