package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/files/inputs"
	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/setter/suite"
	"example.com/tempter/internal/setter/tester"
)

type testOptions struct {
	tester.Tester
	spec           suite.Spec
	inputs, output string
	asJSON         bool
	out            *os.File // for the verdicts
}

func testCommand() *cobra.Command {
	t := testOptions{Tester: tester.Tester{TimeLimit: time.Second}}
	cmd := &cobra.Command{
		Use:   "test [flags] -- COMMAND...",
		Short: "Run a program on tests, and show the smallest maze that it fails",
		Long: `Run COMMAND on each file of the suite, or of --inputs, and compare what it prints
as the grader does. If it fails one, shrink that to the fewest and smallest cases
that still fail, and draw them.

The verdict is AC, WA, TLE or RTE. It exits with 0 for AC, with 1 for the others,
and with 2 if the command cannot start.

The time limit and the times shown are CPU time, as on a judge. A program that
sleeps is stopped after five time limits.

This is NO SANDBOX: the program can do all that you can. Run only programs that
you trust. Students' programs belong on a judge; see 'tempter package'.`,
		Example: examples("tempter test -- ./a.out", "tempter test --time-limit 10s -o failing.in -- python3 bone.py", "tempter test --inputs data --json -- ./a.out"),
		Args:    withUsageError(cobra.MinimumNArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			err := t.spec.Check()
			if err != nil {
				return usageError(cmd, err)
			}
			if t.ShrinkTime == 0 {
				t.ShrinkTime = 4 * max(t.TimeLimit, time.Second)
			}
			t.out = stdoutUnless(t.output)
			t.Run = tester.Program(args).Run
			return t.run(interruptible(cmd.Context()))
		},
	}
	flags := cmd.Flags()
	flags.SetInterspersed(false) // what follows the command is its own
	flags.StringVar(&t.inputs, "inputs", "", "use the inputs in this file, folder or archive `PATH`, not the suite")
	flags.Var((*secondsFlag)(&t.TimeLimit), "time-limit", "the CPU `TIME` that each file may take, such as 2s or 0.5")
	flags.Var((*secondsFlag)(&t.ShrinkTime), "shrink-time", "the `TIME` after which to stop shrinking (default four time limits, and at least 4s)")
	flags.StringVarP(&t.output, "output", "o", "", "save the smallest failing file as `FILE`")
	flags.BoolVar(&t.asJSON, "json", false, "print JSON")
	addSuiteFlags(cmd, &t.spec)
	return cmd
}

// secondsFlag is a duration flag that also takes a bare number of seconds.
type secondsFlag time.Duration

func (s *secondsFlag) Type() string { return "duration" }

func (s *secondsFlag) String() string { return strings.TrimPrefix(time.Duration(*s).String(), "0s") }

func (s *secondsFlag) Set(text string) error {
	d, err := time.ParseDuration(text)
	if err != nil {
		d, err = time.ParseDuration(text + "s")
	}
	if err != nil || d <= 0 {
		return errors.New("it must be a time above zero, such as 2s")
	}
	*s = secondsFlag(d)
	return nil
}

func (t *testOptions) run(ctx context.Context) error {
	tempDir, err := os.MkdirTemp("", "tempter")
	if err != nil {
		return err
	}
	defer os.RemoveAll(tempDir)
	files, err := t.load(ctx, tempDir)
	if err != nil {
		return err
	}
	result, err := t.runAll(ctx, files)
	if err != nil {
		return err
	}
	var failure *tester.MinimalFailure
	if result.Verdict != tester.AC {
		failure, err = t.shrink(ctx, files, result)
		if err != nil {
			return err
		}
	}
	if t.asJSON {
		err = t.printResultAsJSON(files, result, failure)
	} else {
		err = t.printResult(ctx, files, result, failure)
	}
	if ignoreClosedPipe(err) == nil && failure != nil {
		return badInput
	}
	return err
}

// load returns the files of --inputs, or else the suite.
func (t *testOptions) load(ctx context.Context, tempDir string) (files []tester.TestFile, err error) {
	if t.inputs != "" {
		defer startProgress("preparing", 0).stop()
		return unpackInputs(ctx, t.inputs, tempDir)
	}
	defer startSuite(&t.spec).stop()
	tests, err := suite.Make(ctx, t.spec)
	for _, test := range tests {
		file, err := tester.NewTestFile(ctx, test.Name, test.Purpose, test.Input)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, err
}

func unpackInputs(ctx context.Context, path, tempDir string) (files []tester.TestFile, _ error) {
	source, err := inputs.ListLocal(ctx, path, inputs.Options{})
	if err != nil {
		return nil, err
	}
	if len(source.Inputs) == 0 {
		return nil, inputs.NoneFound(path)
	}
	err = source.Visit(ctx, func(e tree.Entry, input tree.File) error {
		if input.Err != nil {
			return source.Describe(e, input.Err)
		}
		file, err := tester.Unpack(ctx, e.Path, input, tempDir)
		files = append(files, file)
		return err
	})
	slices.SortFunc(files, func(a, b tester.TestFile) int { return strings.Compare(a.Name, b.Name) })
	return files, err
}

func (t *testOptions) runAll(ctx context.Context, files []tester.TestFile) (tester.Result, error) {
	bar := startProgress("testing", int64(len(files)))
	defer bar.stop()
	return t.RunAll(ctx, files, func(file tester.TestFile, e tester.Execution) {
		bar.advance(1)
		if !t.asJSON {
			_, _ = bar.Write(nil) // clears the bar's line
			fmt.Fprintf(t.out, "%-7s %5.2fs  %s\n", e.Verdict, e.CPUTime.Seconds(), layout.Printable(file.Name))
		}
	})
}

func (t *testOptions) shrink(ctx context.Context, files []tester.TestFile, result tester.Result) (*tester.MinimalFailure, error) {
	bar := startProgress("shrinking", 0)
	defer bar.stop()
	failure, err := t.Shrink(ctx, files, result)
	if err == nil && t.output != "" {
		err = ignoreClosedPipe(saveFile(ctx, t.output, bar.println, store.From(bytes.NewReader(failure.Input))))
	}
	return &failure, err
}

func (t *testOptions) printResult(ctx context.Context, files []tester.TestFile, result tester.Result, failure *tester.MinimalFailure) error {
	if failure == nil {
		_, err := fmt.Fprintln(t.out, "\nAC: every answer is right.")
		return err
	}
	description, err := failure.Describe(ctx, wantsColour(t.out))
	if err != nil {
		return err
	}
	failed := files[result.Failed]
	purpose := ""
	// A purpose names the mistakes that a file is for, and a slow program may make none of them.
	if failed.Purpose != "" && result.Verdict != tester.TLE {
		purpose = " " + failed.Purpose + "."
	}
	_, err = fmt.Fprintf(t.out, "\n%s on %s.%s\n%s", result.Verdict, layout.Printable(failed.Name), purpose, description)
	return err
}

func (t *testOptions) printResultAsJSON(files []tester.TestFile, result tester.Result, failure *tester.MinimalFailure) error {
	type fileResult struct {
		Name    string         `json:"name"`
		Verdict tester.Verdict `json:"verdict"`
		Seconds float64        `json:"seconds"` // wall time
		answers.Mismatch
		CPUSeconds float64 `json:"cpu_seconds"`
	}
	document := struct {
		Version int            `json:"version"`
		Verdict tester.Verdict `json:"verdict"`
		Files   []fileResult   `json:"files"`
		Input   string         `json:"input,omitempty"`
		Output  string         `json:"output,omitempty"`
	}{Version: 1, Verdict: result.Verdict}
	for i, e := range result.Executions {
		if e.Verdict == tester.TLE && e.Found == answers.EndOfFile { // it was stopped, and made no mistake
			e.Mismatch = answers.Mismatch{}
		}
		document.Files = append(document.Files, fileResult{
			Name:       files[i].Name,
			Verdict:    e.Verdict,
			Seconds:    e.WallTime.Seconds(),
			Mismatch:   e.Mismatch,
			CPUSeconds: e.CPUTime.Seconds(),
		})
	}
	if failure != nil {
		document.Input = string(failure.Input)
		document.Output = string(failure.Execution.Stdout)
	}
	return json.NewEncoder(t.out).Encode(document)
}
