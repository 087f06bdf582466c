package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// canDraw reports whether f is a terminal that understands escape sequences.
func canDraw(f *os.File) bool { return isTerminal(f) && os.Getenv("TERM") != "dumb" }

func wantsColour(f *os.File) bool { return canDraw(f) && os.Getenv("NO_COLOR") == "" }

const (
	firstDraw = 300 * time.Millisecond // quicker work shows no bar
	redraw    = 100 * time.Millisecond
)

// A progress is a progress bar. It stays until stop, even at 100%, since an upload is
// read well before it is acknowledged. Writing whole lines to it prints them above the bar.
type progress struct {
	*progressbar.ProgressBar
	frame lastWrite // what the library rendered last

	mu                 sync.Mutex
	out                io.Writer
	isDrawn, isStopped bool
}

// A lastWrite keeps only the text of the latest write.
type lastWrite struct{ atomic.Value }

func (l *lastWrite) Write(text []byte) (int, error) {
	l.Store(string(text))
	return len(text), nil
}

// startProgress starts a bar on stderr, shown only on a terminal. It counts up to
// total, or is a spinner if total is 0.
func startProgress(label string, total int64, options ...progressbar.Option) *progress {
	return newProgress(os.Stderr, canDraw(os.Stderr), label, total, options...)
}

func newProgress(out io.Writer, isVisible bool, label string, total int64, options ...progressbar.Option) *progress {
	p := &progress{out: out}
	options = append(options,
		progressbar.OptionSetDescription(label),
		progressbar.OptionSetWriter(&p.frame),
		progressbar.OptionSetVisibility(isVisible),
		progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionSetWidth(20),
		progressbar.OptionThrottle(redraw),
		progressbar.OptionUseANSICodes(true))
	p.ProgressBar = progressbar.NewOptions64(cmp.Or(total, -1), options...)
	if isVisible {
		time.AfterFunc(firstDraw, p.draw)
	}
	return p
}

func (p *progress) draw() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.isStopped {
		return
	}
	_ = p.RenderBlank() // despite its name, it renders the current state
	fmt.Fprint(p.out, p.frame.Load())
	p.isDrawn = true
	time.AfterFunc(redraw, p.draw)
}

func (p *progress) advance(by int64) { _ = p.Add64(by) }

func (p *progress) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.isStopped = true
	p.erase()
	_ = p.Finish()
}

func (p *progress) println(line string) { fmt.Fprintln(p, line) }

// Write erases the bar, and prints text in its place.
func (p *progress) Write(text []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.erase()
	return p.out.Write(text)
}

func (p *progress) erase() {
	if p.isDrawn {
		fmt.Fprint(p.out, "\r\x1b[K")
		p.isDrawn = false
	}
}
