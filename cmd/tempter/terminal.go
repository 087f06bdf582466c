package main

import (
	"cmp"
	"fmt"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// canDraw reports whether f is a terminal that understands escape sequences.
func canDraw(f *os.File) bool { return isTerminal(f) && os.Getenv("TERM") != "dumb" }

func wantsColour() bool { return canDraw(os.Stdout) && os.Getenv("NO_COLOR") == "" }

// A progress is a progress bar on stderr, shown only on a terminal. Writing whole
// lines to it prints them above the bar.
type progress struct {
	*progressbar.ProgressBar
	isVisible bool
}

// startProgress starts a bar that counts up to total, or a spinner if total is 0.
func startProgress(label string, total int64, options ...progressbar.Option) *progress {
	isVisible := canDraw(os.Stderr)
	options = append(options,
		progressbar.OptionSetDescription(label),
		progressbar.OptionSetWriter(os.Stderr),
		progressbar.OptionSetVisibility(isVisible),
		progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionSetWidth(20),
		progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionUseANSICodes(true),
		progressbar.OptionClearOnFinish())
	return &progress{ProgressBar: progressbar.NewOptions64(cmp.Or(total, -1), options...), isVisible: isVisible}
}

func (p *progress) advance(by int64) { _ = p.Add64(by) }

func (p *progress) stop() { _ = p.Finish() }

func (p *progress) println(line string) { fmt.Fprintln(p, line) }

// Write erases the bar and prints text in one write, so that no redraw comes between.
func (p *progress) Write(text []byte) (int, error) {
	if !p.isVisible {
		return os.Stderr.Write(text)
	}
	_, err := fmt.Fprintf(os.Stderr, "\r\x1b[K%s", text)
	return len(text), err
}
