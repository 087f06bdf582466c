package main

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
)

// textbook is the solution that courses teach: a depth-first search pruned by the
// count of open cells, Manhattan distance and parity. It trusts its input.
func textbook(input io.Reader, output io.Writer) {
	out := bufio.NewWriter(output)
	defer out.Flush()
	words := bufio.NewScanner(input)
	words.Split(bufio.ScanWords)
	number := func() int {
		words.Scan()
		return must(strconv.Atoi(words.Text()))
	}
	for {
		rows := number()
		number() // the columns, which each row's length gives too
		t := number()
		if rows <= 0 {
			return
		}
		var m textbookMaze
		var startRow, startCol, cells int
		for row := 1; row <= rows && words.Scan(); row++ {
			for i, cell := range words.Bytes() {
				m.open[row][i+1] = cell != 'X'
				if cell != 'X' {
					cells++
				}
				switch cell {
				case 'S':
					startRow = row
					startCol = i + 1
				case 'D':
					m.doorRow = row
					m.doorCol = i + 1
				}
			}
		}
		if t < cells && m.walk(startRow, startCol, t) {
			fmt.Fprintln(out, "YES")
		} else {
			fmt.Fprintln(out, "NO")
		}
	}
}

type textbookMaze struct {
	open             [10][10]bool // with a border of walls
	doorRow, doorCol int
}

func (m *textbookMaze) walk(row, col, left int) bool {
	distance := max(row-m.doorRow, m.doorRow-row) + max(col-m.doorCol, m.doorCol-col)
	if !m.open[row][col] || distance > left || (left-distance)%2 != 0 {
		return false
	}
	if distance == 0 {
		return left == 0
	}
	m.open[row][col] = false
	found := m.walk(row, col-1, left-1) || m.walk(row, col+1, left-1) || m.walk(row-1, col, left-1) || m.walk(row+1, col, left-1)
	m.open[row][col] = true
	return found
}
