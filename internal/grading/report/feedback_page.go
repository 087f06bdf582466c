package report

import (
	"bufio"
	"cmp"
	_ "embed"
	"fmt"
	"html"
	"slices"
	"strings"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/grading/gradebook"
)

//go:embed feedback.css
var feedbackStyle string

// isUntiedPersonalInput reports whether an input is some student's own, in a run that has
// no roster to say whose. Its path holds that student's id, so no page may show it.
func (r *Report) isUntiedPersonalInput(input gradebook.Input) bool {
	_, _, isPersonal := layout.CutPersonal(input.Path)
	return isPersonal && r.Roster == nil
}

// writeFeedbackPage reads only this student's row and the inputs, so that nothing
// of anyone else can reach it. Errors show when w is flushed.
func (r *Report) writeFeedbackPage(w *bufio.Writer, s *gradebook.Student) {
	name := html.EscapeString(validUTF8(cmp.Or(s.Group, s.FullName, s.Name)))
	title := html.EscapeString(r.Title())
	fmt.Fprintf(w, `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>%[1]s: %[2]s</title>
<style>%[3]s</style>
<h1>%[2]s</h1>
<p class="score">%[1]s: <b>%[4]d / %[5]d</b></p>
`, title, name, feedbackStyle, s.Score, r.MaxScore(s))
	if s.InDoubt {
		fmt.Fprint(w, "<p>This score is not final. The staff have been asked to check it.</p>\n")
	}
	fmt.Fprint(w, "<table>\n")
	for i := range s.Grades {
		if r.isUntiedPersonalInput(r.Inputs[i]) {
			continue
		}
		g := &s.Grades[i]
		fmt.Fprintf(w, "<tr><th>%s<td class=%[2]s>%[2]s<td>%s\n", html.EscapeString(validUTF8(g.Input)), g.Verdict, html.EscapeString(validUTF8(remark(g))))
	}
	fmt.Fprint(w, "</table>\n")
	for column := range s.Grades {
		g := &s.Grades[column]
		explained := cmp.Or(g.Own, &r.Inputs[column]).Wrong
		i := slices.IndexFunc(explained, func(c gradebook.Case) bool { return c.Number == g.Case })
		if i >= 0 && g.Verdict == gradebook.WA && !r.isUntiedPersonalInput(r.Inputs[column]) {
			writeMistake(w, g, explained[i])
		}
	}
}

// remark tells a student what a verdict means.
func remark(g *gradebook.Grade) string {
	var parts []string
	switch {
	case g.Verdict == gradebook.AC:
		parts = append(parts, "All answers are right.")
	case g.Verdict == gradebook.JE:
		return "This file does not count, through no fault of yours."
	case g.Case != 0:
		parts = append(parts, fmt.Sprintf("The first mistake is at case %d: the right answer is %s, and yours is %s.", g.Case, g.Expected, g.Found))
	case g.Verdict == gradebook.Missing:
		parts = append(parts, "No answers to this file could be graded.")
	}
	if g.Note != "" {
		parts = append(parts, "Note: "+g.Note+".")
	}
	if g.Guess != "" {
		parts = append(parts, fmt.Sprintf("Your file %s was %s.", g.File[strings.LastIndexByte(g.File, '/')+1:], g.Guess))
	}
	if g.Attempt != "" {
		parts = append(parts, "Graded: "+g.Attempt+".")
	}
	return strings.Join(parts, " ")
}

func writeMistake(w *bufio.Writer, g *gradebook.Grade, c gradebook.Case) {
	why := "this path wins"
	if c.Path == nil {
		why = c.Why
	}
	fmt.Fprintf(w, "<section>\n<h2>%s, case %d</h2>\n<p>Line %d, T = %d. The answer is <b>%s</b>: %s.</p>\n",
		html.EscapeString(validUTF8(g.Input)), c.Number, c.Line, c.T, c.Answer, html.EscapeString(why))
	writeMaze(w, c)
	fmt.Fprint(w, "</section>\n")
}

// writeMaze draws in SVG, whose walls print even where backgrounds do not.
func writeMaze(w *bufio.Writer, c gradebook.Case) {
	const side = 36
	width := side * len(c.Maze[0])
	height := side * len(c.Maze)
	fmt.Fprintf(w, `<svg width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img" aria-label="%s">`, width, height, strings.Join(c.Maze, " "))
	fmt.Fprint(w, `<polyline points="`)
	for _, cell := range c.Path {
		fmt.Fprintf(w, "%d,%d ", side*cell[1]+side/2, side*cell[0]+side/2)
	}
	fmt.Fprint(w, `"/>`)
	for row, cells := range c.Maze {
		for col, cell := range cells {
			fmt.Fprintf(w, `<rect x="%d" y="%d" width="%[3]d" height="%[3]d"`, side*col, side*row, side)
			if cell == 'X' {
				fmt.Fprint(w, ` class="wall"`)
			}
			fmt.Fprint(w, "/>")
			label := strings.Trim(string(cell), ".X")
			move := slices.Index(c.Path, [2]int{row, col})
			if move > 0 && label == "" {
				label = fmt.Sprint(move)
			}
			if label != "" {
				fmt.Fprintf(w, `<text x="%d" y="%d">%s</text>`, side*col+side/2, side*row+side/2, label)
			}
		}
	}
	fmt.Fprint(w, "</svg>\n")
}
