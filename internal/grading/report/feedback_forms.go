package report

import (
	"bufio"
	_ "embed"
	"fmt"
	"html"
	"strconv"
	"strings"

	"example.com/tempter/internal/explain"
)

//go:embed feedback.css
var feedbackStyle string

// A feedbackPage is what one student is told, as plain text. Errors in writing one show
// when the writer is flushed.
type feedbackPage struct {
	title, student, date string
	mark, remark         string
	sections             []section
}

// A section is about one input, or about several that are alike.
type section struct {
	class      string // for its colour
	heading    string
	paragraphs []string
	maze       *explain.Case
}

func (p feedbackPage) writeText(w *bufio.Writer) {
	fmt.Fprintf(w, "%s\n%s\n%s\n\n%s\n", p.title, p.student, p.date, strings.TrimSpace(p.mark+"\n"+p.remark))
	for _, s := range p.sections {
		fmt.Fprintf(w, "\n== %s ==\n%s\n", s.heading, strings.Join(s.paragraphs, "\n"))
		if s.maze != nil {
			fmt.Fprint(w, "\n", s.maze.DrawMaze(false))
		}
	}
}

func (p feedbackPage) writeHTML(w *bufio.Writer) {
	escape := html.EscapeString
	fmt.Fprintf(w, `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>%[1]s: %[2]s</title>
<style>%[3]s</style>
<h1>%[1]s</h1>
<p class="student"><bdi>%[2]s</bdi><br>%[4]s</p>
<p class="mark">%[5]s</p>
<p class="remark">%[6]s</p>
`, escape(p.title), escape(p.student), feedbackStyle, p.date, escape(p.mark), escape(p.remark))
	for _, s := range p.sections {
		fmt.Fprintf(w, "<section class=%s>\n<h2>%s</h2>\n", s.class, escape(s.heading))
		for _, paragraph := range s.paragraphs {
			fmt.Fprintf(w, "<p>%s</p>\n", escape(paragraph))
		}
		if s.maze != nil {
			writeSVG(w, s.maze)
		}
		fmt.Fprint(w, "</section>\n")
	}
}

// writeSVG draws a maze whose walls print even where backgrounds do not.
func writeSVG(w *bufio.Writer, c *explain.Case) {
	const side = 36 // of a square, in pixels
	var walls, lines, points, labels, ends []byte
	label := func(to []byte, row, col int, text string) []byte {
		return fmt.Appendf(to, `<text x="%d" y="%d">%s</text>`, side*col+side/2, side*row+side/2, text)
	}
	width, height := side*len(c.Maze[0]), side*len(c.Maze)
	for at := 0; at <= max(width, height); at += side {
		lines = fmt.Appendf(lines, "M0 %dH%dM%d 0V%d", min(at, height), width, min(at, width), height)
	}
	for row, cells := range c.Maze {
		for col, cell := range cells {
			switch cell {
			case 'X':
				walls = fmt.Appendf(walls, "M%d %dh%[3]dv%[3]dh-%[3]dz", side*col, side*row, side)
			case 'S', 'D':
				ends = fmt.Appendf(ends, `<rect x="%d" y="%d" width="%[3]d" height="%[3]d"/>`, side*col, side*row, side)
				ends = label(ends, row, col, string(cell))
			}
		}
	}
	for move, cell := range c.Path {
		points = fmt.Appendf(points, "%d,%d ", side*cell[1]+side/2, side*cell[0]+side/2)
		if move > 0 && move < len(c.Path)-1 {
			labels = label(labels, cell[0], cell[1], strconv.Itoa(move))
		}
	}
	fmt.Fprintf(w, `<svg width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img" aria-label="%s">`, width, height, strings.Join(c.Maze, " "))
	fmt.Fprintf(w, `<path class="walls" d="%s"/><path class="lines" d="%s"/><polyline points="%s"/>%s%s</svg>`, walls, lines, points, labels, ends)
}
