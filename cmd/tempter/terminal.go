package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"
)

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

func canDraw(f *os.File) bool { return isTerminal(f) && os.Getenv("TERM") != "dumb" }

func wantsColour() bool { return canDraw(os.Stdout) && os.Getenv("NO_COLOR") == "" }

// A progress is a bar on stderr. It shows only on a terminal, and only once the
// work has proved long. Writing to it prints above the bar.
type progress struct {
	mu             sync.Mutex
	label          string
	done, total    int64
	start          time.Time
	inBytes        bool
	shown, stopped bool
}

// startProgress counts up to total, or just shows the time if that is 0.
func startProgress(label string, total int64) *progress {
	p := &progress{label: label, total: total, start: time.Now()}
	if canDraw(os.Stderr) {
		time.AfterFunc(300*time.Millisecond, p.draw)
	}
	return p
}

func (p *progress) draw() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.stopped {
		return
	}
	bar := ""
	if p.total > 0 {
		const width = 30
		done := min(p.done, p.total)
		bar = fmt.Sprintf(" [%-*s] %d%%", width, strings.Repeat("=", int(width*done/p.total)), 100*done/p.total)
		if p.inBytes {
			bar += fmt.Sprintf(" %.1f of %.1f MB", float64(done)/1e6, float64(p.total)/1e6)
		}
	}
	fmt.Fprintf(os.Stderr, "\r%s%s %v\x1b[K", p.label, bar, time.Since(p.start).Truncate(time.Second))
	p.shown = true
	time.AfterFunc(100*time.Millisecond, p.draw)
}

// countBytes has the bar show its total as megabytes.
func (p *progress) countBytes() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.inBytes = true
}

// expect sets the total, once that is known.
func (p *progress) expect(total int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.total = total
}

func (p *progress) println(line string) { fmt.Fprintln(p, line) }

func (p *progress) advance(by int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done += by
}

func (p *progress) Write(text []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.shown {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
		p.shown = false
	}
	return os.Stderr.Write(text)
}

func (p *progress) stop() {
	p.mu.Lock()
	p.stopped = true
	p.mu.Unlock()
	_, _ = p.Write(nil)
}

// counting advances a progress by the bytes that are read.
type counting struct {
	io.Reader
	bar *progress
}

func (c counting) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.bar.advance(int64(n))
	return n, err
}
