"""A peer solver: Graphillion, which builds a ZDD of the walks of T moves."""

from graphillion import GraphSet, Universe

from harness import Maze, neighbours, serve


def solve(maze: Maze) -> bool:
    # Edges in the order of a scan along the longer side keep the frontier narrow.
    rows = {row for row, _ in maze.cells}
    cols = {col for _, col in maze.cells}
    scan = sorted(maze.cells, key=lambda cell: cell if len(cols) <= len(rows) else cell[::-1])
    edges = [(cell, other) for cell in scan for other in neighbours(cell, maze.cells) if cell < other]
    Universe.set_universe(edges, traversal="as-is")
    degrees = {cell: 1 if cell in (maze.start, maze.door) else range(0, 3, 2) for cell in scan}
    # Giving the length here is many times faster than picking it from all the paths.
    walks = GraphSet.graphs(
        vertex_groups=[[maze.start, maze.door]], degree_constraints=degrees, num_edges=maze.moves, no_loop=True
    )
    return bool(walks)


serve(solve)
