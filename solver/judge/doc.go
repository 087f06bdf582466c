// Package judge reads and writes the judge's format for "Tempter of the Bone",
// in constant memory. Start with [NewReader], and pass it to [Solve] with a
// [Writer] for the answers, or range over [Reader.All] for the cases.
//
// A file is a list of cases, and then 0 0 0:
//
//	file   = {title} {header grid} "0 0 0"
//	header = N M T, on one line
//	grid   = N lines of M cells | one line of N×M cells
//	cell   = "S" | "D" | "X" | "."
//
// A grid may start on its header's line, and the next header may follow its
// last cell, so a file that has lost its line breaks reads the same. Each side
// is 1 to 16, or 1 to 8 for [Reader.Read], and a grid has one S and one D.
//
// None of these changes what is read: gzip; UTF-8 or UTF-16 with a byte-order
// mark; any line ends; blank lines; spaces of any kind, commas, semicolons and
// double quotes around numbers and cells; lower case; full-width characters;
// "…" for three dots; a final Ctrl-Z.
//
// Titles, a missing 0 0 0 and text after it give [Reader.Warnings]. A title is
// a line before the first case that neither starts with a number nor holds only
// cells, nor holds a grid after a number. Anything else is an [*Error].
package judge
