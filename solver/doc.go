// Package solver answers "Tempter of the Bone" exactly: can the dog walk from
// the start to the door in exactly T moves, never entering a cell twice? The
// door ends the walk, so it cannot be crossed.
//
// A [Maze] has 1 to 8 rows and columns, a [Grid] 1 to 12, and T is any number
// from 0 up. For either, a [Solver] gives the answer, a path or the reason that
// there is none, and every T that works.
//
// Most cases fall to a pruned depth-first search within a few nodes. The search
// has a budget, and what exceeds it goes to a dynamic program whose cost is
// bounded by the maze's width, so no maze is slow.
//
// The package does no I/O: [example.com/tempter/solver/judge] reads and writes
// the judge's format.
package solver
