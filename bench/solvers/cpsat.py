"""A peer solver: OR-Tools' CP-SAT, with a circuit constraint and one worker."""

from ortools.sat.python import cp_model

from harness import Maze, is_of_start_colour, neighbours, serve


def solve(maze: Maze) -> bool:
    model = cp_model.CpModel()
    node = {cell: i for i, cell in enumerate(sorted(maze.cells))}
    # A fixed arc from the door to the start closes the walk. A cell that is left out loops on itself.
    arcs = [(node[maze.door], node[maze.start], True)]
    visited = {cell: model.new_bool_var("") for cell in node if cell not in (maze.start, maze.door)}
    for cell, is_visited in visited.items():
        arcs.append((node[cell], node[cell], ~is_visited))
    for cell in node:
        for other in neighbours(cell, maze.cells):
            if cell != maze.door and other != maze.start:
                arcs.append((node[cell], node[other], model.new_bool_var("")))
    model.add_circuit(arcs)
    # The walk's colours alternate, and a count for each says more than one for both.
    own = [is_visited for cell, is_visited in visited.items() if is_of_start_colour(maze, cell)]
    others = [is_visited for cell, is_visited in visited.items() if not is_of_start_colour(maze, cell)]
    model.add(sum(own) == (maze.moves - 1) // 2)
    model.add(sum(others) == maze.moves // 2)

    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    # With its default settings it is several times slower on these mazes.
    solver.parameters.linearization_level = 0
    solver.parameters.cp_model_presolve = False
    solver.parameters.cp_model_probing_level = 0
    solver.parameters.symmetry_level = 0
    status = solver.solve(model)
    if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE, cp_model.INFEASIBLE):
        raise RuntimeError(f"CP-SAT ended with {solver.status_name(status)}")
    return status != cp_model.INFEASIBLE


serve(solve)
