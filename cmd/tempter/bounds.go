package main

import (
	"github.com/spf13/cobra"

	"example.com/tempter/internal/setter/statement"
)

// addBoundsFlags lets a setter state another variant of the problem.
func addBoundsFlags(cmd *cobra.Command, b *statement.Bounds) {
	stated := statement.Bounds{}
	cmd.Flags().IntVar(&b.MaxSide, "max-side", stated.Side(), "the most rows or columns, `N`")
	cmd.Flags().IntVar(&b.MaxT, "max-t", stated.T(), "the largest `T`")
	cmd.Flags().IntVar(&b.MaxCases, "max-cases", 0, "the most cases in a file, `N` (default no limit)")
}
