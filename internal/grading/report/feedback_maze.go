package report

import (
	"bufio"
	"fmt"
	"html"
	"strconv"
	"strings"

	"example.com/tempter/internal/explain"
)

// squareSide is the size of a maze's squares, in pixels.
const squareSide = 36

// writeMistake shows the first case that a student missed, and why it has its answer.
func writeMistake(w *bufio.Writer, f feedbackFile) {
	c := f.maze
	fmt.Fprintf(w, "<section id=\"maze-%d\">\n<h3>%s, case %d</h3>\n<p>Line %d of the input, with T = %d. The answer is <b>%s</b>",
		f.column, escapeName(f.Input), c.Number, c.Line, c.T, c.Answer)
	if c.Path != nil {
		fmt.Fprint(w, ": this path wins.</p>\n")
	} else {
		fmt.Fprintf(w, " (%s).</p>\n<p>%s</p>\n", html.EscapeString(c.Why), describeTimes(c.Times))
	}
	writeMaze(w, c)
	fmt.Fprint(w, "</section>\n")
}

func describeTimes(times []int) string {
	if len(times) == 0 {
		return "No value of T would work."
	}
	values := make([]string, len(times))
	for i, t := range times {
		values[i] = strconv.Itoa(t)
	}
	return "It would be YES for T = " + joinList(values, "or") + "."
}

// writeMaze draws in SVG, whose walls print even where backgrounds do not.
func writeMaze(w *bufio.Writer, c *explain.Case) {
	width := squareSide * len(c.Maze[0])
	height := squareSide * len(c.Maze)
	fmt.Fprintf(w, `<svg width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img" aria-label="%s">`, width, height, strings.Join(c.Maze, " "))
	writeWalls(w, c.Maze)
	fmt.Fprint(w, `<path class="lines" d="`)
	for y := 0; y <= height; y += squareSide {
		fmt.Fprintf(w, "M0 %dH%d", y, width)
	}
	for x := 0; x <= width; x += squareSide {
		fmt.Fprintf(w, "M%d 0V%d", x, height)
	}
	fmt.Fprint(w, `"/><polyline points="`)
	for _, cell := range c.Path {
		fmt.Fprintf(w, "%d,%d ", centreOf(cell[1]), centreOf(cell[0]))
	}
	fmt.Fprint(w, `"/>`)
	for move := 1; move < len(c.Path)-1; move++ {
		writeLabel(w, c.Path[move][0], c.Path[move][1], strconv.Itoa(move))
	}
	for row, cells := range c.Maze {
		for col, cell := range cells {
			if cell == 'S' || cell == 'D' {
				fmt.Fprintf(w, `<rect x="%d" y="%d" width="%[3]d" height="%[3]d"/>`, squareSide*col, squareSide*row, squareSide)
				writeLabel(w, row, col, string(cell))
			}
		}
	}
	fmt.Fprint(w, "</svg>\n")
}

func writeWalls(w *bufio.Writer, maze []string) {
	fmt.Fprint(w, `<path class="walls" d="`)
	for row, cells := range maze {
		for col, cell := range cells {
			if cell == 'X' {
				fmt.Fprintf(w, "M%d %dh%[3]dv%[3]dh-%[3]dz", squareSide*col, squareSide*row, squareSide)
			}
		}
	}
	fmt.Fprint(w, `"/>`)
}

func writeLabel(w *bufio.Writer, row, col int, label string) {
	fmt.Fprintf(w, `<text x="%d" y="%d">%s</text>`, centreOf(col), centreOf(row), label)
}

// centreOf returns the middle of a row or column, in pixels.
func centreOf(index int) int { return squareSide*index + squareSide/2 }
