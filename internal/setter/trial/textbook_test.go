package trial

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"strconv"
	"time"

	"example.com/tempter/internal/answers"
)

// A slip is one mistake in the textbook program.
type slip int

const (
	none slip = iota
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
	slips
)

// stepsASecond stands in for the clock. A real machine does far more, which only
// makes a right program's margin wider.
const stepsASecond = 1_500_000

type spot struct{ row, col int }

// A textbook is the program that courses teach, with its global variables. Its
// maze starts at row and column 1.
type textbook struct {
	slip
	cells         [8][8]byte
	marks         [8][8]bool
	rows, cols, t int
	walls         int
	start, door   spot
	found         bool
	stepsToGo     int
	crashed       bool
	out           bytes.Buffer
}

// run is a [Runner].
func (s slip) run(_ context.Context, input io.Reader, key *answers.Key, limit time.Duration) (Attempt, error) {
	p := textbook{slip: s, stepsToGo: int(limit.Seconds() * stepsASecond)}
	words := bufio.NewScanner(input)
	words.Split(bufio.ScanWords)
	for goesOn := true; goesOn && !p.crashed && p.stepsToGo > 0; {
		goesOn = p.readHeader(words) && p.answer(words)
	}
	a := Attempt{Verdict: AC, Stdout: p.out.Bytes()}
	finding, err := key.Compare(&p.out, 0)
	a.Mismatch = finding.Mismatch
	switch {
	case p.crashed:
		a.Verdict = RTE
	case p.stepsToGo <= 0:
		a.Verdict = TLE
	case a.Case != 0:
		a.Verdict = WA
	}
	return a, err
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
	if p.slip != keepsWallCount {
		p.walls = 0
	}
	for row := 1; row <= p.rows; row++ {
		words.Scan()
		copy(p.cells[row][1:], words.Bytes())
		for col := 1; col <= p.cols; col++ {
			switch p.cells[row][col] {
			case 'S':
				p.start = spot{row: row, col: col}
			case 'D':
				p.door = spot{row: row, col: col}
			case 'X':
				p.walls++
			}
		}
	}
	if p.slip == countsOldWalls {
		p.walls += bytes.Count(p.cells[p.rows+1][1:p.cols+1], []byte("X"))
	}
}

// answer does one case, and reports whether the program goes on to the next.
func (p *textbook) answer(words *bufio.Scanner) bool {
	if p.slip == skipsGrid && p.t >= p.rows*p.cols {
		p.print(false)
		return true
	}
	p.readGrid(words)
	p.crashed = p.slip == overflowsArray && p.rows == 6 && p.cols == 6 || p.slip == overflowsPastCells && p.t > 36
	open := p.rows*p.cols - p.walls
	wrongParity := (p.t-p.toDoor(p.start))%2 != 0 && p.slip != lacksParity
	tooFew := p.t >= open || p.slip == miscountsCells && p.t == open-1
	tooFar := p.t < p.toDoor(p.start) || p.slip == miscountsDistance && p.t == p.toDoor(p.start)
	switch {
	case p.slip == printsTwiceOnParity && wrongParity, p.slip == printsTwiceOnCount && tooFew:
		p.print(false)
	case p.slip == endsOnParity && wrongParity, p.slip == endsOnCount && tooFew, p.slip == endsOnDistance && tooFar:
		p.print(false)
		return false
	}
	switch {
	case wrongParity || tooFew || tooFar:
		p.print(p.slip == keepsFlagWhenPruned && p.found)
	case p.slip == failsAtOne && p.t == 1, p.slip == failsAbove30 && p.t > 30, p.slip == failsAt35 && p.t == 35:
		p.print(false)
	case p.slip == takesShortest:
		p.print(p.shortest() == p.t)
	case p.slip == takesShortestOrLater:
		p.print(p.shortest() <= p.t)
	default:
		p.print(p.search())
	}
	return true
}

func (p *textbook) print(yes bool) { p.out.WriteString(answers.Word(yes) + "\n") }

func (p *textbook) toDoor(s spot) int {
	return max(s.row-p.door.row, p.door.row-s.row) + max(s.col-p.door.col, p.door.col-s.col)
}

func (s spot) around() [4]spot {
	return [4]spot{{row: s.row, col: s.col + 1}, {row: s.row + 1, col: s.col}, {row: s.row, col: s.col - 1}, {row: s.row - 1, col: s.col}}
}

func (p *textbook) canEnter(s spot) bool {
	first := spot{row: 1, col: 1}
	last := spot{row: p.rows, col: p.cols}
	switch p.slip {
	case swapsSides:
		last = spot{row: p.cols, col: p.rows}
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
	moves := map[spot]int{p.start: 0}
	for queue := []spot{p.start}; len(queue) > 0; queue = queue[1:] {
		if queue[0] == p.door {
			return moves[p.door]
		}
		for _, next := range queue[0].around() {
			if _, seen := moves[next]; !seen && p.canEnter(next) {
				moves[next] = moves[queue[0]] + 1
				queue = append(queue, next)
			}
		}
	}
	return p.t + 1
}

func (p *textbook) search() bool {
	p.found = p.found && p.slip == keepsFlag
	if p.slip != keepsMarks {
		p.marks = [8][8]bool{}
	}
	p.marks[p.start.row][p.start.col] = p.slip != leavesStartUnmarked
	p.walk(p.start, p.t)
	p.marks[p.start.row][p.start.col] = false
	return p.found
}

func (p *textbook) walk(at spot, left int) {
	p.stepsToGo--
	if at == p.door {
		p.found = p.found || left == 0 || p.slip == arrivesEarly
		if p.slip != crossesDoor {
			return
		}
	}
	if left == 0 || p.stepsToGo <= 0 {
		return
	}
	for _, next := range at.around() {
		if p.slip == seesOldDoor && left == 1 && p.cells[next.row][next.col] == 'D' {
			p.found = true
		}
		if !p.canEnter(next) || p.marks[next.row][next.col] {
			continue
		}
		p.marks[next.row][next.col] = p.slip != neverMarks && next != p.door
		p.walk(next, left-1)
		if p.found && p.slip != searchesOn {
			return
		}
		p.marks[next.row][next.col] = p.slip == neverUnmarks && next != p.door
	}
}
