package main

import (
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

// maxPendingShown keeps a large upload that is under way from burying the rest.
const maxPendingShown = 10

type watching struct {
	client.Watcher
	aws          awsFlags
	wait, asJSON bool
	timeout      time.Duration
}

func statusCommand() *cobra.Command {
	var w watching
	cmd := &cobra.Command{
		Use:   "status s3://BUCKET[/BASE]",
		Short: "Count the bucket's inputs by state, and list those that need someone",
		Long: `Count the inputs by state, and list those that need someone, with their messages.
It writes nothing, and reads no input.

States:
  answered    it has its answers
  warned      it has them, and a warning
  pending     it has no result yet, or that of an earlier upload, or an older
              release refused its size: submit it again, or grade
  unfinished  time ran out; it will be tried again
  partial     an archive, of which some members were refused
  refused     it is bad
  clash       another input has or wants its output

It exits with 0 if all have their answers, with 1 if any is refused, partial or
clashes, and otherwise with 3.`,
		Example: examples("tempter status s3://my-course", "tempter status s3://company/tempter --prefix week1/ --wait --json"),
		Args:    takes(cobra.ExactArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !place(args[0]).isBucket() {
				return misuse(cmd, errors.New("give the bucket as s3://BUCKET"))
			}
			return w.run(cmd.Context(), args[0])
		},
	}
	cmd.Flags().StringVar(&w.Prefix, "prefix", "", "look only at the inputs whose path starts with `TEXT`")
	cmd.Flags().BoolVar(&w.wait, "wait", false, "wait until none is pending")
	cmd.Flags().DurationVar(&w.timeout, "timeout", 0, "stop waiting after this long (default never)")
	cmd.Flags().BoolVar(&w.asJSON, "json", false, "print every input's state as JSON")
	w.aws.addTo(cmd)
	return cmd
}

func (w *watching) run(ctx context.Context, bucket string) (err error) {
	w.Store, err = w.aws.open(ctx, bucket)
	if err != nil {
		return err
	}
	standings, err := w.Look(ctx)
	if err == nil && w.wait && countStates(standings)[client.Pending] > 0 {
		standings, err = w.waitFor(ctx, standings)
	}
	if err != nil {
		return err
	}
	if w.asJSON {
		err = json.NewEncoder(os.Stdout).Encode(struct {
			Version int               `json:"version"`
			Inputs  []client.Standing `json:"inputs"`
		}{Version: 1, Inputs: standings})
	} else {
		_, err = fmt.Print(describeStandings(standings))
	}
	if err != nil {
		return err
	}
	switch counts := countStates(standings); {
	case counts[results.Refused]+counts[results.Partial]+counts[client.Clash] > 0:
		return badInput
	case counts[client.Pending]+counts[results.Unfinished] > 0:
		return stillPending
	}
	return nil
}

// waitFor returns the last look, even if time has run out.
func (w *watching) waitFor(ctx context.Context, last []client.Standing) ([]client.Standing, error) {
	if w.timeout > 0 {
		var stop context.CancelFunc
		ctx, stop = context.WithTimeout(ctx, w.timeout)
		defer stop()
	}
	pending := countStates(last)[client.Pending]
	bar := startProgress("waiting", int64(pending))
	defer bar.stop()
	err := w.Wait(ctx, func(standings []client.Standing) {
		now := countStates(standings)[client.Pending]
		bar.advance(int64(max(pending-now, 0)))
		pending = now
		last = standings
	})
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return last, nil
	}
	return last, err
}

func countStates(standings []client.Standing) map[results.Outcome]int {
	counts := map[results.Outcome]int{}
	for _, s := range standings {
		counts[s.State]++
	}
	return counts
}

func describeStandings(standings []client.Standing) string {
	var out strings.Builder
	fmt.Fprintf(&out, "Inputs: %d.\n", len(standings))
	counts := countStates(standings)
	for _, state := range client.States {
		if counts[state] > 0 {
			fmt.Fprintf(&out, "  %-10s  %d\n", state, counts[state])
		}
	}
	gap := "\n"
	for _, s := range standings {
		message := s.Message
		if s.State == client.Pending && counts[client.Pending] <= maxPendingShown {
			message = s.Key
		}
		for line := range strings.Lines(message) {
			fmt.Fprintf(&out, "%s%-10s  %s\n", gap, s.State, layout.Printable(strings.TrimSuffix(line, "\n")))
			gap = ""
		}
	}
	return out.String()
}
