package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/files/inputs"
	"example.com/tempter/internal/pipeline/local"
	"example.com/tempter/solver/judge"
)

func solveCommand() *cobra.Command {
	var output string
	cmd := &cobra.Command{
		Use:   "solve [FILE | -o DIR PATH...]",
		Short: "Answer YES or NO to each case",
		Long: `Answer YES or NO to each case of FILE, or of stdin, as soon as it is read.

With -o, solve files, folders and zips. X.in gives DIR/X.out, and DIR/X.err if
there are warnings or errors. If the folder week1 is the only PATH, week1/a.in
gives DIR/a.out. Among several paths, it gives DIR/week1/a.out.

If a file that Tempter did not write is in the way, it is kept as NAME~.`,
		Example: examples("tempter solve sample.in", "tempter solve < sample.in", "tempter solve -o outputs week1 week2.zip"),
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case output != "" && len(args) == 0:
				return usageError(cmd, errors.New("-o needs files, folders or zips to solve"))
			case output != "":
				return solveInto(interruptible(cmd.Context()), args, output)
			case len(args) > 1 || len(args) == 1 && inputs.IsCollection(args[0]):
				return usageError(cmd, errors.New("several files, a folder or a zip need -o DIR"))
			}
			return solveToStdout(cmd.Context(), firstOr(args, "-"))
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "write the results into `DIR`")
	_ = cmd.MarkFlagDirname("output")
	return cmd
}

// openInput opens path, or stdin for "-", and returns its name for messages.
func openInput(path string) (*os.File, string, error) {
	if path == "-" {
		return os.Stdin, "stdin", nil
	}
	file, err := os.Open(path)
	return file, path, err
}

func solveToStdout(ctx context.Context, path string) error {
	file, name, err := openInput(path)
	if err != nil {
		return err
	}
	defer file.Close()
	var input io.Reader = file
	stopBar := func() {}
	stat, err := file.Stat()
	if err == nil && stat.Mode().IsRegular() {
		err = inputs.CheckSize(uint64(stat.Size()))
		if err != nil {
			printLines(os.Stderr, answers.Refusal(name, err.Error()).Messages)
			return badInput
		}
		// Answers that reach the screen, perhaps through a pipe, would garble the bar.
		stdout, err := os.Stdout.Stat()
		if err == nil && !isTerminal(os.Stdout) && stdout.Mode()&os.ModeNamedPipe == 0 {
			bar := startProgress("solving", stat.Size())
			input = io.TeeReader(file, bar.ProgressBar)
			stopBar = bar.stop
		}
	}
	r := judge.NewReader(input, name)
	r.Interactive = isTerminal(file)
	err = judge.Solve(ctx, r, judge.NewWriter(os.Stdout).Write)
	stopBar()
	printLines(os.Stderr, r.Warnings())
	return err
}

func solveInto(ctx context.Context, paths []string, output string) error {
	bar := startProgress("solving", 0)
	defer bar.stop()
	var sources []inputs.Source
	total := 0
	kept := inputs.SkipNonInputs(ctx, paths, bar.println)
	for _, path := range kept {
		source, err := inputs.ListLocal(ctx, path, inputs.Options{KeepName: len(paths) > 1})
		if err != nil {
			return err
		}
		sources = append(sources, source)
		total += len(source.Inputs)
	}
	if total == 0 {
		return inputs.NoneFound(kept...)
	}
	bar.ChangeMax(total)
	saver, err := local.NewSaver(output, bar.println)
	if err != nil {
		return err
	}
	defer saver.Close()
	var worst exitCode
	err = local.Solve(ctx, sources, saver, func(s answers.Solution, err error) {
		bar.advance(1)
		printLines(bar, s.Messages)
		worst.record(bar, s.Refused, err)
	})
	if err != nil {
		return err
	}
	return worst
}

func printLines(w io.Writer, lines []string) {
	for _, line := range lines {
		fmt.Fprintln(w, line)
	}
}
