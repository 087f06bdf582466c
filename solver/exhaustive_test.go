//go:build mutants

package solver

import "testing"

func TestEveryMazeOfUpTo12Cells(t *testing.T) { checkEveryMaze(t, 12) }
