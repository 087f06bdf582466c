"""What the peer solvers of `make bench` share: the cases, the easy checks and the clock.

A peer reads a clean judge file from stdin, and takes a limit in CPU seconds as its
argument. For each case it prints YES or NO and the CPU seconds used. At a case
that passes the limit, SIGPROF ends the process: Python cannot interrupt native code.
"""

import signal
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

Cell = tuple[int, int]


@dataclass
class Maze:
    cells: set[Cell]
    start: Cell
    door: Cell
    moves: int


def neighbours(cell: Cell, among: set[Cell]) -> list[Cell]:
    row, col = cell
    around = [(row - 1, col), (row, col - 1), (row, col + 1), (row + 1, col)]
    return [other for other in around if other in among]


def is_of_start_colour(maze: Maze, cell: Cell) -> bool:
    return (sum(cell) + sum(maze.start)) % 2 == 0


def distances(origin: Cell, cells: set[Cell]) -> dict[Cell, int]:
    found = {origin: 0}
    queue = [origin]
    for cell in queue:
        for other in neighbours(cell, cells):
            if other not in found:
                found[other] = found[cell] + 1
                queue.append(other)
    return found


def answer(maze: Maze, solve: Callable[[Maze], bool]) -> bool:
    """Settles what parity, distance and a count can, and drops the cells out of reach."""
    if is_of_start_colour(maze, maze.door) != (maze.moves % 2 == 0):
        return False
    from_start = distances(maze.start, maze.cells)
    if maze.door not in from_start:
        return False
    from_door = distances(maze.door, maze.cells)
    near = {cell for cell in from_start if from_start[cell] + from_door[cell] <= maze.moves}
    if len(near) <= maze.moves:
        return False
    return solve(Maze(near, maze.start, maze.door, maze.moves))


def read(text: str) -> Iterator[Maze]:
    words = iter(text.split())
    while True:
        rows, _, moves = (int(next(words)) for _ in range(3))
        if rows == 0:
            return
        symbols = {(row, col): symbol for row in range(rows) for col, symbol in enumerate(next(words))}
        places = {symbol: cell for cell, symbol in symbols.items()}
        cells = {cell for cell, symbol in symbols.items() if symbol != "X"}
        yield Maze(cells, places["S"], places["D"], moves)


def serve(solve: Callable[[Maze], bool]) -> None:
    limit = float(sys.argv[1])
    for maze in read("3 3 8 S.. ... ..D 0 0 0"):  # so that no case pays for lazy loading
        answer(maze, solve)
    for maze in read(sys.stdin.read()):
        signal.setitimer(signal.ITIMER_PROF, limit)
        began = time.thread_time()
        survives = answer(maze, solve)
        used = time.thread_time() - began
        signal.setitimer(signal.ITIMER_PROF, 0)
        print("YES" if survives else "NO", used, flush=True)
