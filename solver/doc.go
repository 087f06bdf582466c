// Package solver answers "Tempter of the Bone" exactly: can the dog walk from
// the start to the door in exactly T moves, never entering a cell twice? The
// door ends the walk, so it cannot be crossed.
//
// Start with [Solver.Solve]. A [Maze] has 1 to 8 rows and columns, a [Grid] 1 to
// 12, and T is any number from 0 up. For either, a [Solver] gives the answer, a
// path or the reason that there is none, and every T that works.
//
// A pruned depth-first search (search.go) decides most cases within a few nodes.
// It has a budget, and what exceeds it goes to a dynamic program over frontier
// states (sweep.go), whose cost is bounded by the maze's width, so no maze is
// slow. A maze is "wide" if it does not fit a Maze, and has its own version of
// both engines (wide*.go).
//
// The package does no I/O: [example.com/tempter/solver/judge] reads and writes
// the judge's format.
package solver
