package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/pipeline/local"
	"example.com/tempter/internal/setter/gen"
	"example.com/tempter/internal/setter/icpc"
	"example.com/tempter/internal/setter/suite"
)

func genCommand() *cobra.Command {
	var options gen.Options
	var output string
	var asSuite, hard, force bool
	cmd := &cobra.Command{
		Use:   "gen",
		Short: "Make a seeded test file, with its answers",
		Long: `Make a test file within the statement's bounds, or those that you set.
The same flags give the same file.

Difficulties:
  balanced  about half YES, and every NO needs a search
  uniform   any size and T; mostly trivial
  contest   the largest sizes, the right parity, T below the count of open cells
  tight     few walls, and a walk through nearly every cell
  traps     the door walled off, or a region hanging by one cell

With --suite, write a set of files that catches every known kind of wrong or slow
program, each with its answers and a line that says what it is for.`,
		Example: examples("tempter gen -o week1.in", "tempter gen --cases 500 --difficulty tight --seed 7 -o hard.in", "tempter gen --suite -o tests"),
		Args:    withUsageError(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if asSuite {
				return adviseForce(genSuite(cmd, output, suite.Spec{Bounds: options.Bounds, Seed: options.Seed, Hard: hard}, force))
			}
			if hard {
				return usageError(cmd, errors.New("--hard needs --suite"))
			}
			err := options.Check()
			if err != nil {
				return usageError(cmd, err)
			}
			if output == "" {
				return gen.Write(cmd.Context(), os.Stdout, io.Discard, options)
			}
			return adviseForce(genFiles(interruptible(cmd.Context()), output, options, force))
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "write `NAME`.in and NAME.ans, not just the input to stdout")
	cmd.Flags().BoolVar(&asSuite, "suite", false, "write a whole suite of tests into the folder that -o names")
	cmd.Flags().BoolVar(&hard, "hard", false, "with --suite, "+hardUsage)
	cmd.Flags().BoolVar(&force, "force", false, "replace files that have other content")
	addGenFlags(cmd, &options)
	return cmd
}

func adviseForce(err error) error {
	if errors.Is(err, local.ErrExists) {
		return fmt.Errorf("%w, and may have been handed out; nothing was written. Choose another name, or pass --force", err)
	}
	return err
}

// addGenFlags adds the flags that choose generated cases. It sets the command's
// PreRun, which lowers the default of --cases to fit --max-cases.
func addGenFlags(cmd *cobra.Command, options *gen.Options) {
	flags := cmd.Flags()
	flags.IntVarP(&options.Cases, "cases", "n", 100, "the number of cases; --max-cases lowers the default")
	flags.StringVar((*string)(&options.Difficulty), "difficulty", gen.Difficulties[0], "the `KIND` of cases")
	flags.IntVar(&options.Rows, "rows", 0, "the rows of every maze (default varied)")
	flags.IntVar(&options.Cols, "cols", 0, "the columns of every maze (default varied)")
	flags.Uint64Var(&options.Seed, "seed", 1, "another seed gives another file")
	addBoundsFlags(cmd, &options.Bounds)
	_ = cmd.RegisterFlagCompletionFunc("difficulty", cobra.FixedCompletions(gen.Difficulties, cobra.ShellCompDirectiveNoFileComp))
	cmd.PreRun = func(*cobra.Command, []string) {
		if !flags.Changed("cases") && options.MaxCases > 0 {
			options.Cases = min(options.Cases, options.MaxCases)
		}
	}
}

func genFiles(ctx context.Context, path string, options gen.Options, force bool) error {
	if local.IsStream(path) && !layout.HasExt(path, ".in") { // such as /dev/stdout, which has no place for answers
		return local.WriteStream(ctx, path, func(input io.Writer) error { return gen.Write(ctx, input, io.Discard, options) })
	}
	bar := startProgress("generating", 0)
	defer bar.stop()
	saver, err := local.NewSaver(filepath.Dir(path), bar.println)
	if err != nil {
		return err
	}
	defer saver.Close()
	saver.KeepExisting = !force
	stem, _ := layout.CutExt(filepath.Base(path), ".in")
	err = saver.Stage(ctx, stem+".in", func(input io.Writer) error {
		return saver.Stage(ctx, stem+".ans", func(answers io.Writer) error {
			return gen.Write(ctx, input, answers, options)
		})
	})
	if err != nil {
		return err
	}
	return saver.Commit(ctx)
}

func genSuite(cmd *cobra.Command, folder string, spec suite.Spec, force bool) error {
	for _, flag := range []string{"cases", "difficulty", "rows", "cols"} {
		if cmd.Flags().Changed(flag) {
			return usageError(cmd, fmt.Errorf("--suite chooses its own cases, and takes no --%s", flag))
		}
	}
	if folder == "" {
		return usageError(cmd, errors.New("--suite needs -o DIR"))
	}
	err := spec.Check()
	if err != nil {
		return usageError(cmd, err)
	}
	ctx := interruptible(cmd.Context())
	bar := startSuite(&spec)
	tests, err := suite.Make(ctx, spec)
	bar.stop()
	if err != nil {
		return err
	}
	var files []icpc.File
	var list strings.Builder
	for _, test := range tests {
		files = append(files, icpc.TestFiles(test.Name, test)...)
		fmt.Fprintf(&list, "%-24s %s\n", test.Name+".in", test.Purpose)
	}
	err = saveFiles(ctx, folder, files, !force)
	if err != nil {
		return err
	}
	_, err = fmt.Fprint(stdoutUnless(folder), list.String())
	return err
}
