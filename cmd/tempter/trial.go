package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/setter/suite"
	"example.com/tempter/internal/setter/trial"
)

type trying struct {
	trial.Trial
	spec           suite.Spec
	inputs, output string
	asJSON         bool
}

func testCommand() *cobra.Command {
	t := trying{Trial: trial.Trial{TimeLimit: time.Second}}
	cmd := &cobra.Command{
		Use:   "test [flags] -- COMMAND...",
		Short: "Run a program on tests, and show the smallest maze that it fails",
		Long: `Run COMMAND on each file of the suite, or of --inputs, and compare what it prints
as the grader does. If it fails one, shrink that to the fewest and smallest cases
that still fail, and draw them.

The verdict is AC, WA, TLE or RTE. It exits with 0 for AC, with 1 for the others,
and with 2 if the command cannot start.

This is NO SANDBOX: the program can do all that you can. Run only programs that
you trust. Students' programs belong on a judge; see 'tempter package'.`,
		Example: examples("tempter test -- ./a.out", "tempter test --time-limit 10s -o failing.in -- python3 bone.py", "tempter test --inputs data --json -- ./a.out"),
		Args:    takes(cobra.MinimumNArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := t.spec.Check(); err != nil {
				return misuse(cmd, err)
			}
			if t.ShrinkTime == 0 {
				t.ShrinkTime = 4 * max(t.TimeLimit, time.Second)
			}
			t.Run = trial.Program{Args: args, OwnsAllChildren: true}.Run
			return t.run(interruptible(cmd.Context()))
		},
	}
	flags := cmd.Flags()
	flags.SetInterspersed(false) // what follows the command is its own
	flags.StringVar(&t.inputs, "inputs", "", "use the inputs in this file, folder or archive `PATH`, not the suite")
	flags.Var((*seconds)(&t.TimeLimit), "time-limit", "the `TIME` that each file may take, such as 2s or 0.5")
	flags.Var((*seconds)(&t.ShrinkTime), "shrink-time", "the `TIME` after which to stop shrinking (default four time limits, and at least 4s)")
	flags.StringVarP(&t.output, "output", "o", "", "save the smallest failing file as `FILE`")
	flags.BoolVar(&t.asJSON, "json", false, "print JSON")
	addSuiteFlags(cmd, &t.spec)
	return cmd
}

// seconds is a flag's duration, which may also be a bare number of seconds.
type seconds time.Duration

func (s *seconds) Type() string { return "duration" }

func (s *seconds) String() string { return strings.TrimPrefix(time.Duration(*s).String(), "0s") }

func (s *seconds) Set(text string) error {
	d, err := time.ParseDuration(text)
	if err != nil {
		d, err = time.ParseDuration(text + "s")
	}
	if err != nil || d <= 0 {
		return errors.New("it must be a time above zero, such as 2s")
	}
	*s = seconds(d)
	return nil
}

func (t *trying) run(ctx context.Context) error {
	scratch, err := os.MkdirTemp("", "tempter")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	files, err := t.load(ctx, scratch)
	if err != nil {
		return err
	}
	ruling, err := t.try(ctx, files)
	if err != nil {
		return err
	}
	var culprit *trial.Culprit
	if ruling.Verdict != trial.AC {
		culprit, err = t.shrink(ctx, files, ruling)
		if err != nil {
			return err
		}
	}
	if t.asJSON {
		err = printRulingAsJSON(files, ruling, culprit)
	} else {
		err = printRuling(ctx, files, ruling, culprit)
	}
	if err == nil && culprit != nil {
		return badInput
	}
	return err
}

func (t *trying) load(ctx context.Context, scratch string) ([]trial.Exhibit, error) {
	if t.inputs != "" {
		return trial.Load(ctx, t.inputs, scratch)
	}
	tests, err := suite.Make(ctx, t.spec)
	if err != nil {
		return nil, err
	}
	return trial.FromSuite(ctx, tests)
}

func (t *trying) try(ctx context.Context, files []trial.Exhibit) (trial.Ruling, error) {
	bar := startProgress("testing", int64(len(files)))
	defer bar.stop()
	t.Finished = func(file trial.Exhibit, a trial.Attempt) {
		bar.advance(1)
		if !t.asJSON {
			_, _ = bar.Write(nil) // clears the bar's line
			fmt.Printf("%-7s %5.2fs  %s\n", a.Verdict, a.Took.Seconds(), layout.Printable(file.Name))
		}
	}
	return t.Try(ctx, files)
}

func (t *trying) shrink(ctx context.Context, files []trial.Exhibit, ruling trial.Ruling) (*trial.Culprit, error) {
	bar := startProgress("shrinking", 0)
	defer bar.stop()
	culprit, err := t.Shrink(ctx, files, ruling)
	if err == nil && t.output != "" {
		err = saveFile(ctx, t.output, bar.println, store.From(bytes.NewReader(culprit.Input)))
	}
	return &culprit, err
}

func printRuling(ctx context.Context, files []trial.Exhibit, ruling trial.Ruling, culprit *trial.Culprit) error {
	if culprit == nil {
		_, err := fmt.Println("\nAC: every answer is right.")
		return err
	}
	story, err := culprit.Story(ctx, wantsColour())
	if err != nil {
		return err
	}
	failed := files[ruling.Failed]
	purpose := ""
	if failed.Purpose != "" {
		purpose = " " + failed.Purpose + "."
	}
	_, err = fmt.Printf("\n%s on %s.%s\n%s", ruling.Verdict, layout.Printable(failed.Name), purpose, story)
	return err
}

func printRulingAsJSON(files []trial.Exhibit, ruling trial.Ruling, culprit *trial.Culprit) error {
	type fileResult struct {
		Name    string        `json:"name"`
		Verdict trial.Verdict `json:"verdict"`
		Seconds float64       `json:"seconds"`
		answers.Mismatch
	}
	document := struct {
		Version int           `json:"version"`
		Verdict trial.Verdict `json:"verdict"`
		Files   []fileResult  `json:"files"`
		Input   string        `json:"input,omitempty"`
		Output  string        `json:"output,omitempty"`
	}{Version: 1, Verdict: ruling.Verdict}
	for i, a := range ruling.Attempts {
		document.Files = append(document.Files, fileResult{Name: files[i].Name, Verdict: a.Verdict, Seconds: a.Took.Seconds(), Mismatch: a.Mismatch})
	}
	if culprit != nil {
		document.Input = string(culprit.Input)
		document.Output = string(culprit.Attempt.Stdout)
	}
	return json.NewEncoder(os.Stdout).Encode(document)
}
