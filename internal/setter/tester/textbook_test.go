package tester

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"strconv"
	"time"

	"example.com/tempter/internal/answers"
)

// A bug is one mistake in the textbook program.
type bug int

const (
	noBug bug = iota
	// The search.
	takesShortest
	takesShortestOrLater
	neverMarks
	neverUnmarks
	leavesStartUnmarked
	crossesDoor
	arrivesEarly
	// Bounds.
	overflowsArray
	swapsSides
	losesLastRow
	losesLastColumn
	stepsAbove
	stepsLeft
	// State kept between cases.
	keepsFlag
	keepsFlagWhenPruned
	keepsWallCount
	keepsMarks
	seesOldCellsBelow
	seesOldCellsRight
	seesOldDoor
	countsOldWalls
	// A pruning branch.
	printsTwiceOnParity
	printsTwiceOnCount
	skipsGrid
	endsOnParity
	endsOnCount
	endsOnDistance
	miscountsCells
	miscountsDistance
	// Extremes.
	failsAtOne
	failsAbove30
	failsAt35
	overflowsPastCells
	// Too slow.
	lacksParity
	searchesOn
	lacksCount
	bugCount
)

// stepsPerSecond replaces the clock. A real machine does far more, which only
// makes a right program's margin wider.
const stepsPerSecond = 1_500_000

type cell struct{ row, col int }

// A textbook is the program that courses teach, with its global variables. Its
// maze starts at row and column 1.
type textbook struct {
	bug
	cells         [8][8]byte
	marks         [8][8]bool
	rows, cols, t int
	walls         int
	start, door   cell
	found         bool
	stepsToGo     int
	crashed       bool
	out           bytes.Buffer
}

// run is a [RunFunc].
func (s bug) run(_ context.Context, input io.Reader, key *answers.Key, limit time.Duration) (Execution, error) {
	p := textbook{bug: s, stepsToGo: int(limit.Seconds() * stepsPerSecond)}
	words := bufio.NewScanner(input)
	words.Split(bufio.ScanWords)
	for more := true; more && !p.crashed && p.stepsToGo > 0; {
		more = p.readHeader(words) && p.answer(words)
	}
	e := Execution{Verdict: AC, Stdout: p.out.Bytes()}
	finding, err := key.Compare(&p.out)
	e.Mismatch = finding.Mismatch
	switch {
	case p.crashed:
		e.Verdict = RTE
	case p.stepsToGo <= 0:
		e.Verdict = TLE
	case e.Case != 0:
		e.Verdict = WA
	}
	return e, err
}

func (p *textbook) readHeader(words *bufio.Scanner) bool {
	for _, number := range []*int{&p.rows, &p.cols, &p.t} {
		words.Scan()
		var err error
		*number, err = strconv.Atoi(words.Text())
		if err != nil {
			return false
		}
	}
	return p.rows != 0
}

func (p *textbook) readGrid(words *bufio.Scanner) {
	if p.bug != keepsWallCount {
		p.walls = 0
	}
	for row := 1; row <= p.rows; row++ {
		words.Scan()
		copy(p.cells[row][1:], words.Bytes())
		for col := 1; col <= p.cols; col++ {
			switch p.cells[row][col] {
			case 'S':
				p.start = cell{row: row, col: col}
			case 'D':
				p.door = cell{row: row, col: col}
			case 'X':
				p.walls++
			}
		}
	}
	if p.bug == countsOldWalls {
		p.walls += bytes.Count(p.cells[p.rows+1][1:p.cols+1], []byte("X"))
	}
}

// answer does one case, and reports whether the program goes on to the next.
func (p *textbook) answer(words *bufio.Scanner) bool {
	if p.bug == skipsGrid && p.t >= p.rows*p.cols {
		p.print(false)
		return true
	}
	p.readGrid(words)
	p.crashed = p.bug == overflowsArray && p.rows == 6 && p.cols == 6 || p.bug == overflowsPastCells && p.t > 36
	open := p.rows*p.cols - p.walls
	wrongParity := (p.t-p.toDoor(p.start))%2 != 0 && p.bug != lacksParity
	tooFew := p.t >= open && p.bug != lacksCount || p.bug == miscountsCells && p.t == open-1
	tooFar := p.t < p.toDoor(p.start) || p.bug == miscountsDistance && p.t == p.toDoor(p.start)
	switch {
	case p.bug == printsTwiceOnParity && wrongParity, p.bug == printsTwiceOnCount && tooFew:
		p.print(false)
	case p.bug == endsOnParity && wrongParity, p.bug == endsOnCount && tooFew, p.bug == endsOnDistance && tooFar:
		p.print(false)
		return false
	}
	switch {
	case wrongParity || tooFew || tooFar:
		p.print(p.bug == keepsFlagWhenPruned && p.found)
	case p.bug == failsAtOne && p.t == 1, p.bug == failsAbove30 && p.t > 30, p.bug == failsAt35 && p.t == 35:
		p.print(false)
	case p.bug == takesShortest:
		p.print(p.shortest() == p.t)
	case p.bug == takesShortestOrLater:
		p.print(p.shortest() <= p.t)
	default:
		p.print(p.search())
	}
	return true
}

func (p *textbook) print(yes bool) { p.out.WriteString(answers.Word(yes) + "\n") }

func (p *textbook) toDoor(s cell) int {
	return max(s.row-p.door.row, p.door.row-s.row) + max(s.col-p.door.col, p.door.col-s.col)
}

func (s cell) around() [4]cell {
	return [4]cell{{row: s.row, col: s.col + 1}, {row: s.row + 1, col: s.col}, {row: s.row, col: s.col - 1}, {row: s.row - 1, col: s.col}}
}

func (p *textbook) canEnter(s cell) bool {
	first := cell{row: 1, col: 1}
	last := cell{row: p.rows, col: p.cols}
	switch p.bug {
	case swapsSides:
		last = cell{row: p.cols, col: p.rows}
	case losesLastRow:
		last.row--
	case losesLastColumn:
		last.col--
	case stepsAbove:
		first.row--
	case stepsLeft:
		first.col--
	case seesOldCellsBelow:
		return s.row > 0 && s.col > 0 && s.col <= p.cols && p.cells[s.row][s.col] != 0 && p.cells[s.row][s.col] != 'X'
	case seesOldCellsRight:
		return s.row > 0 && s.col > 0 && s.row <= p.rows && p.cells[s.row][s.col] != 0 && p.cells[s.row][s.col] != 'X'
	}
	return s.row >= first.row && s.row <= last.row && s.col >= first.col && s.col <= last.col && p.cells[s.row][s.col] != 'X'
}

// shortest is a breadth-first search.
func (p *textbook) shortest() int {
	moves := map[cell]int{p.start: 0}
	for queue := []cell{p.start}; len(queue) > 0; queue = queue[1:] {
		if queue[0] == p.door {
			return moves[p.door]
		}
		for _, next := range queue[0].around() {
			_, seen := moves[next]
			if !seen && p.canEnter(next) {
				moves[next] = moves[queue[0]] + 1
				queue = append(queue, next)
			}
		}
	}
	return p.t + 1
}

func (p *textbook) search() bool {
	p.found = p.found && p.bug == keepsFlag
	if p.bug != keepsMarks {
		p.marks = [8][8]bool{}
	}
	p.marks[p.start.row][p.start.col] = p.bug != leavesStartUnmarked
	p.walk(p.start, p.t)
	p.marks[p.start.row][p.start.col] = false
	return p.found
}

func (p *textbook) walk(at cell, left int) {
	p.stepsToGo--
	if at == p.door {
		p.found = p.found || left == 0 || p.bug == arrivesEarly
		if p.bug != crossesDoor {
			return
		}
	}
	if left == 0 || p.stepsToGo <= 0 {
		return
	}
	for _, next := range at.around() {
		if p.bug == seesOldDoor && left == 1 && p.cells[next.row][next.col] == 'D' {
			p.found = true
		}
		if !p.canEnter(next) || p.marks[next.row][next.col] {
			continue
		}
		p.marks[next.row][next.col] = p.bug != neverMarks && next != p.door
		p.walk(next, left-1)
		if p.found && p.bug != searchesOn {
			return
		}
		p.marks[next.row][next.col] = p.bug == neverUnmarks && next != p.door
	}
}
