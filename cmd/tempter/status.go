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

// maxShown keeps a large upload in progress, or an outage, from hiding the other messages.
const maxShown = 10

type statusOptions struct {
	watchOptions
	wait, asJSON bool
	timeout      time.Duration
}

func statusCommand() *cobra.Command {
	var o statusOptions
	cmd := &cobra.Command{
		Use:   "status s3://BUCKET[/BASE][/inputs/PATH]",
		Short: "Count the bucket's inputs by state, and list those that need attention",
		Long: `Count the inputs by state, and list those that need attention, with their messages.
Given the address of a file or folder in inputs/, look only at that. It writes
nothing, and reads no input.

States:
  answered    it has its answers
  warned      it has them, and a warning
  pending     its latest upload has no result yet; a slow file also shows its
              progress
  failed      the last try ended in an error, which its message gives; it also
              says whether another will come
  unfinished  it was given up at a limit of time, which its message names
  partial     an archive, of which some members were refused
  refused     it is not valid, or cannot be read as it is stored
  clash       another input has the same output name

The exit code is 1 if any input is refused, partial or clash, or if the one file
given is no input. Otherwise it is 3 if any is pending, failed or unfinished,
which 'tempter retry' is for, and 0 if all have their answers.`,
		Example: examples("tempter status s3://my-course", "tempter status s3://company/tempter --prefix week1/ --wait --json", "tempter status s3://my-course/inputs/week1/a.in"),
		RunE:    func(cmd *cobra.Command, args []string) error { return o.run(cmd.Context(), args[0]) },
	}
	cmd.Flags().BoolVar(&o.wait, "wait", false, "wait until no more results will come")
	cmd.Flags().DurationVar(&o.timeout, "timeout", 0, "stop waiting after this long (default never)")
	cmd.Flags().BoolVar(&o.asJSON, "json", false, "print every input's state as JSON")
	o.addTo(cmd)
	return cmd
}

func (o *statusOptions) run(ctx context.Context, address string) error {
	status, err := o.poll(ctx, address)
	if err == nil && o.wait && countAwaited(status) > 0 {
		status, err = o.waitForResults(ctx, status)
	}
	if err != nil {
		return err
	}
	if o.asJSON {
		err = json.NewEncoder(os.Stdout).Encode(struct {
			Version    int                  `json:"version"`
			Inputs     []client.InputStatus `json:"inputs"`
			PassedOver int                  `json:"passed_over,omitempty"`
		}{Version: 1, Inputs: append([]client.InputStatus{}, status.Inputs...), PassedOver: len(status.PassedOver)})
	} else {
		_, err = fmt.Print(formatStatus(status))
	}
	if ignoreClosedPipe(err) != nil {
		return err
	}
	counts := countStates(status.Inputs)
	switch {
	case counts[results.Refused]+counts[results.Partial]+counts[results.Conflict] > 0:
		return badInput
	case len(status.WithoutResult()) > 0:
		return stillPending
	}
	return nil
}

// waitForResults returns the last status that it saw, even if it timed out.
func (o *statusOptions) waitForResults(ctx context.Context, last client.Status) (client.Status, error) {
	if o.timeout > 0 {
		var stop context.CancelFunc
		ctx, stop = context.WithTimeout(ctx, o.timeout)
		defer stop()
	}
	bar := startProgress("waiting", int64(countAwaited(last)))
	defer bar.stop()
	err := o.Wait(ctx, func(status client.Status) {
		bar.advance(int64(max(countAwaited(last)-countAwaited(status), 0)))
		last = status
	})
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return last, nil
	}
	return last, err
}

func countAwaited(status client.Status) (n int) {
	for _, s := range status.Inputs {
		if s.IsAwaited() {
			n++
		}
	}
	return n
}

func countStates(statuses []client.InputStatus) map[results.Outcome]int {
	counts := map[results.Outcome]int{}
	for _, s := range statuses {
		counts[s.State]++
	}
	return counts
}

func formatStatus(status client.Status) string {
	var out strings.Builder
	fmt.Fprintf(&out, "Inputs: %d.", len(status.Inputs))
	if len(status.PassedOver) > 0 {
		fmt.Fprintf(&out, " Other files, such as official answers: %d.", len(status.PassedOver))
	}
	fmt.Fprintln(&out)
	counts := countStates(status.Inputs)
	for _, state := range client.States {
		if counts[state] > 0 {
			fmt.Fprintf(&out, "  %-10s  %d\n", state, counts[state])
		}
	}
	gap := "\n"
	failures := 0
	for _, s := range status.Inputs {
		message := s.Message
		if s.State == client.Pending && counts[client.Pending] <= maxShown {
			message = cmp.Or(message, s.Key)
		}
		if s.State == results.Failed {
			if failures++; failures > maxShown {
				continue
			}
		}
		for line := range strings.Lines(message) {
			fmt.Fprintf(&out, "%s%-10s  %s\n", gap, s.State, layout.Printable(strings.TrimSuffix(line, "\n")))
			gap = ""
		}
	}
	if failures > maxShown {
		fmt.Fprintf(&out, "%-10s  and %d more, which --json lists\n", results.Failed, failures-maxShown)
	}
	return out.String()
}
