package main

import (
	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"example.com/tempter/internal/setter/statement"
	"example.com/tempter/internal/setter/suite"
)

// addBoundsFlags adds the flags that change the statement's bounds.
func addBoundsFlags(cmd *cobra.Command, b *statement.Bounds) {
	defaults := statement.Bounds{}
	cmd.Flags().IntVar(&b.MaxSide, "max-side", defaults.Side(), "allow at most `N` rows and N columns")
	cmd.Flags().IntVar(&b.MaxT, "max-t", defaults.T(), "the largest `T`")
	cmd.Flags().IntVar(&b.MaxCases, "max-cases", 0, "allow at most `N` cases in a file (default no limit)")
}

const hardUsage = "add files that a textbook search cannot pass; it needs larger bounds"

// addSuiteFlags adds the flags that choose a suite.
func addSuiteFlags(cmd *cobra.Command, spec *suite.Spec) {
	cmd.Flags().Uint64Var(&spec.Seed, "seed", 1, "another seed gives other tests")
	cmd.Flags().BoolVar(&spec.Hard, "hard", false, hardUsage)
	addBoundsFlags(cmd, &spec.Bounds)
}

// startSuite warns of bounds that are too small, and starts a bar that making the suite moves.
func startSuite(spec *suite.Spec) *progress {
	if spec.Warning() != "" {
		warnOnStderr(spec.Warning())
	}
	bar := startProgress("generating", 0, progressbar.OptionShowCount(), progressbar.OptionSetPredictTime(false))
	spec.Progress = func(done, total int) {
		bar.ChangeMax(total)
		_ = bar.Set(done)
	}
	return bar
}
