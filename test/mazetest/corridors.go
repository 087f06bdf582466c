// Package mazetest makes mazes that are hard for the solver, for its tests and benchmarks.
// Start with [Corridors].
package mazetest

import (
	"bytes"
	"math/rand/v2"
	"slices"
)

type cell struct{ row, col int }

func (c cell) neighbours() []cell {
	return []cell{{row: c.row - 1, col: c.col}, {row: c.row + 1, col: c.col}, {row: c.row, col: c.col - 1}, {row: c.row, col: c.col + 1}}
}

// A digger carves corridors into the walls beside a room.
type digger struct {
	rng  *rand.Rand
	rows [][]byte
	room []cell
}

// Corridors returns a square maze whose start and door share an L- or T-shaped room. Up to three
// corridors leave it and come back, and some are two cells wide in places. T is a little too
// long for the room, and has the right parity. The side must be 6 or more.
func Corridors(rng *rand.Rand, side int) (rows []string, t int) {
	d := digger{rng: rng}
	width := 2 + rng.IntN(side/5)
	stem := rng.IntN(2) * rng.IntN(side-width) // where the room's upright arm is
	for row := range side {
		d.rows = append(d.rows, bytes.Repeat([]byte("X"), side))
		for col := range side {
			if row < width || col >= stem && col < stem+width {
				d.rows[row][col] = '.'
				d.room = append(d.room, cell{row: row, col: col})
			}
		}
	}
	corridors := 1 + rng.IntN(3)
	for range corridors {
		path := d.dig(side * side / 2 / corridors)
		for range rng.IntN(2) * len(path) {
			d.widen(path)
		}
	}
	ends := rng.Perm(len(d.room))
	start, door := d.room[ends[0]], d.room[ends[1]]
	d.rows[start.row][start.col] = 'S'
	d.rows[door.row][door.col] = 'D'
	for _, row := range d.rows {
		rows = append(rows, string(row))
	}
	t = len(d.room) + 2*rng.IntN(2)
	return rows, t + (t+start.row+start.col+door.row+door.col)%2
}

func (d *digger) is(c cell, symbol byte) bool {
	return c.row >= 0 && c.col >= 0 && c.row < len(d.rows) && c.col < len(d.rows) && d.rows[c.row][c.col] == symbol
}

func (d *digger) openBeside(c cell) []cell {
	return slices.DeleteFunc(c.neighbours(), func(next cell) bool { return !d.is(next, '.') })
}

// dig carves the longest corridor of at most that many cells that a short search finds.
func (d *digger) dig(most int) (best []cell) {
	var path []cell
	steps := 0
	var extend func(from cell)
	extend = func(from cell) {
		for _, i := range d.rng.Perm(4) {
			next := from.neighbours()[i]
			beside := slices.DeleteFunc(d.openBeside(next), func(c cell) bool { return c == from })
			if steps++; !d.is(next, 'X') || len(path) == most || steps > 4000 {
				continue
			}
			if len(beside) == 1 && slices.Contains(d.room, beside[0]) && len(path) >= max(len(best), 1) {
				best = append(slices.Clone(path), next)
			}
			if len(beside) == 0 {
				d.rows[next.row][next.col] = '.'
				path = append(path, next)
				extend(next)
				path = path[:len(path)-1]
				d.rows[next.row][next.col] = 'X'
			}
		}
	}
	for range len(d.room) {
		steps = 0
		extend(d.room[d.rng.IntN(len(d.room))])
	}
	for _, c := range best {
		d.rows[c.row][c.col] = '.'
	}
	return best
}

// widen opens a wall beside a corridor, unless that would make a short cut or another mouth.
func (d *digger) widen(path []cell) {
	at := d.rng.IntN(len(path))
	wall := path[at].neighbours()[d.rng.IntN(4)]
	near := path[max(at-2, 0):min(at+3, len(path))]
	isFar := func(c cell) bool {
		return slices.Contains(d.room, c) || slices.Contains(path, c) && !slices.Contains(near, c)
	}
	if d.is(wall, 'X') && !slices.ContainsFunc(d.openBeside(wall), isFar) {
		d.rows[wall.row][wall.col] = '.'
	}
}
