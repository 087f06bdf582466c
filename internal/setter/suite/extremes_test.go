//go:build mutants

package suite

import (
	"testing"

	"example.com/tempter/internal/setter/statement"
	"example.com/tempter/solver"
)

// These are slow: most searches for a case run through all their draws.
func TestFilesAreValidAtTheSmallestAndLargestBounds(t *testing.T) {
	checkSuites(t, statement.Bounds{MaxSide: 2, MaxT: 1}, statement.Bounds{MaxSide: solver.MaxGridSide, MaxT: 1000})
}
