package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/setter/icpc"
	"example.com/tempter/internal/setter/suite"
)

func packageCommand() *cobra.Command {
	var output string
	var spec suite.Spec
	cmd := &cobra.Command{
		Use:   "package -o (DIR | NAME.zip)",
		Short: "Write a problem package that DOMjudge and Kattis import",
		Long: `Write an ICPC problem package: the settings, a statement, the sample and the
suite, an input validator, and accepted, wrong and too-slow submissions in C++.
DIR must be new or empty, or hold what the same command wrote before.
Kattis wants its name to have only lower-case letters and digits.

The package is in the legacy format. For BAPCtools, run 'bt upgrade' in DIR first.`,
		Example: examples("tempter package -o tempter", "tempter package -o tempter.zip --seed 7 --max-side 10 --max-t 50", "tempter package -o harder --max-side 12 --max-t 143 --hard"),
		Args:    withUsageError(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if output == "" {
				return usageError(cmd, errors.New("-o is required"))
			}
			err := spec.Check()
			if err != nil {
				return usageError(cmd, err)
			}
			ctx := interruptible(cmd.Context())
			bar := startSuite(&spec)
			files, err := icpc.Make(ctx, spec)
			bar.stop()
			if err != nil {
				return err
			}
			if layout.HasExt(output, ".zip") {
				err = saveFiles(ctx, output, files, false)
			} else {
				err = icpc.WriteDir(ctx, output, files)
			}
			if err != nil {
				return err
			}
			_, err = fmt.Fprintf(stdoutUnless(output), "Wrote %s, with %d files.\n", layout.Printable(output), len(files))
			return err
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "write the package to this folder or zip `PATH`")
	addSuiteFlags(cmd, &spec)
	return cmd
}
