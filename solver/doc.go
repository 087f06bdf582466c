// Package solver answers "Tempter of the Bone" exactly: can the dog walk from
// the start to the door in exactly T moves, never entering a cell twice? The
// door ends the walk, so it cannot be crossed.
//
// Start with [ParseGrid] and [Solver.SolveGrid]. A [Grid] has 1 to 16 rows and
// columns, and T is any number from 0 up. A [Solver] gives the answer, a path or the
// reason that there is none, and every T that works. A [Maze] is a compact form for
// up to 8×8, with methods of its own.
//
// A short depth-first search (search.go) decides most cases within a few nodes. The
// rest go to two engines that take turns (portfolio.go): a search over edges, bounded
// by a matching and by distances (edgesearch.go), and a dynamic program over frontier
// states (sweep.go), whose cost is bounded by the maze's width. A maze is "wide" if it does
// not fit a Maze, and has its own version of the short search (wide*.go).
//
// The package does no I/O: [example.com/tempter/solver/judge] reads and writes
// the judge's format.
package solver
