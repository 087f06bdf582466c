package main

import (
	"github.com/spf13/cobra"

	"example.com/tempter/internal/setter/statement"
	"example.com/tempter/internal/setter/suite"
)

// addBoundsFlags lets a setter state another variant of the problem.
func addBoundsFlags(cmd *cobra.Command, b *statement.Bounds) {
	stated := statement.Bounds{}
	cmd.Flags().IntVar(&b.MaxSide, "max-side", stated.Side(), "the most rows or columns, `N`")
	cmd.Flags().IntVar(&b.MaxT, "max-t", stated.T(), "the largest `T`")
	cmd.Flags().IntVar(&b.MaxCases, "max-cases", 0, "the most cases in a file, `N` (default no limit)")
}

const hardUsage = "add files that a textbook search cannot pass; it needs larger bounds"

// addSuiteFlags lets a setter choose a suite.
func addSuiteFlags(cmd *cobra.Command, spec *suite.Spec) {
	cmd.Flags().Uint64Var(&spec.Seed, "seed", 1, "another seed gives other tests")
	cmd.Flags().BoolVar(&spec.Hard, "hard", false, hardUsage)
	addBoundsFlags(cmd, &spec.Bounds)
}
