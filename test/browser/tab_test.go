//go:build browser

package browser

import (
	"bytes"
	"context"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"example.com/tempter/internal/grading/report"
	"example.com/tempter/test/proctest"
	"example.com/tempter/test/storetest"
)

const (
	screenHeight = 800
	recordErrors = `window.thrown = []; addEventListener("error", event => thrown.push(event.message))`
)

// A tab is a browser tab in which a test clicks, types and reads as a person would.
type tab struct {
	t     *testing.T
	ctx   context.Context
	width int
}

func renderPage(t *testing.T, r *report.Report) string {
	t.Helper()
	var page strings.Builder
	storetest.Check(t, r.WritePage(&page))
	return page.String()
}

// savePage writes a page to a temporary file, and returns its URL.
func savePage(t *testing.T, page string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), report.HTML)
	storetest.Check(t, os.WriteFile(path, []byte(page), 0o600))
	return fileURL(path)
}

// atBothWidths runs test in a new tab at a desktop width, and at a phone width.
func atBothWidths(t *testing.T, page string, test func(t *testing.T, b tab)) {
	t.Helper()
	address := savePage(t, page)
	for _, width := range []int{1280, 390} {
		t.Run(fmt.Sprint(width), func(t *testing.T) {
			ctx, closeTab := chromedp.NewContext(chromium)
			defer closeTab()
			b := tab{t: t, ctx: ctx, width: width}
			b.do(chromedp.EmulateViewport(int64(width), screenHeight), chromedp.Navigate(address))
			b.run(recordErrors)
			test(t, b)
			thrown := evaluate[[]string](b, `window.thrown ?? []`)
			if len(thrown) > 0 {
				t.Errorf("the script threw %q", thrown)
			}
		})
	}
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	storetest.Check(b.t, chromedp.Do(b.ctx, steps...))
}

func evaluate[T any](b tab, format string, args ...any) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](fmt.Sprintf(format, args...)))
	storetest.Check(b.t, err)
	return value
}

func (b tab) run(script string) {
	b.t.Helper()
	evaluate[bool](b, "%s; true", script)
}

// waitFor polls until a JavaScript condition is true.
func (b tab) waitFor(condition string) {
	b.t.Helper()
	_, err := chromedp.Run(b.ctx, chromedp.Poll[bool](condition))
	if err != nil {
		b.t.Fatalf("waiting for %s: %v", condition, err)
	}
}

// click clicks the first visible element that matches selector and contains text. It
// also checks that the resulting view does not scroll sideways.
func (b tab) click(selector, text string) {
	b.t.Helper()
	at := evaluate[[]float64](b, `{
		const element = [...document.querySelectorAll(%q)].find(e => e.checkVisibility() && e.textContent.includes(%q));
		element?.scrollIntoView({block: "center", inline: "end"});
		const box = element?.getClientRects()[0];
		box ? [box.x + Math.min(box.width / 2, 10), box.y + box.height / 2] : [];
	}`, selector, text)
	if len(at) == 0 {
		b.t.Fatalf("there is no %s with %q to click", selector, text)
	}
	b.do(chromedp.MouseClickXY(at[0], at[1]))
	b.wantNoSidewaysScroll()
}

func (b tab) press(keys ...string) {
	b.t.Helper()
	b.do(chromedp.KeyEvent(strings.Join(keys, "")))
}

// search replaces the text of the search box.
func (b tab) search(text string) {
	b.t.Helper()
	b.click("#search", "")
	b.run(`document.activeElement.select()`)
	b.press(text)
}

// waitForPopState runs an action that goes back in the history, and waits for the page to react.
func (b tab) waitForPopState(action func()) {
	b.t.Helper()
	b.run(`window.wentBack = false; addEventListener("popstate", () => wentBack = true, {once: true})`)
	action()
	b.waitFor("wentBack")
}

func (b tab) back() {
	b.t.Helper()
	b.waitForPopState(func() { b.run("history.back()") })
}

// open loads a page afresh, as a link from elsewhere does.
func (b tab) open(address string) {
	b.t.Helper()
	b.do(chromedp.Navigate("about:blank"), chromedp.Navigate(address))
	b.run(recordErrors)
	b.wantNoSidewaysScroll()
}

// wantLinks checks where the visible links that match selector lead.
func (b tab) wantLinks(selector string, want ...string) {
	b.t.Helper()
	got := evaluate[[]string](b, `[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).map(e => e.getAttribute("href"))`, selector)
	if !slices.Equal(got, want) {
		b.t.Errorf("%s leads to %q, want %q", selector, got, want)
	}
}

func (b tab) address() string {
	b.t.Helper()
	return evaluate[string](b, "location.href")
}

// texts returns the text of each visible element that matches selector.
func (b tab) texts(selector string) []string {
	b.t.Helper()
	return evaluate[[]string](b, `[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).map(e => (e.innerText ?? "").replace(/\s+/g, " ").trim())`, selector)
}

func (b tab) want(selector string, parts ...string) {
	b.t.Helper()
	wantContains(b.t, selector, strings.Join(b.texts(selector), "\n"), parts...)
}

func (b tab) wantExactly(selector string, want ...string) {
	b.t.Helper()
	got := b.texts(selector)
	if !slices.Equal(got, want) {
		b.t.Errorf("%s is %q, want %q", selector, got, want)
	}
}

func (b tab) wantCount(selector string, want int) {
	b.t.Helper()
	got := len(b.texts(selector))
	if got != want {
		b.t.Errorf("there are %d of %s, want %d", got, selector, want)
	}
}

func (b tab) wantNoSidewaysScroll() {
	b.t.Helper()
	width := evaluate[int](b, "document.documentElement.scrollWidth")
	if width > b.width {
		b.t.Errorf("%s is %d px wide", b.address(), width)
	}
}

func wantContains(t *testing.T, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s lacks %q: %.1500s", what, part, text)
		}
	}
}

// A printout is a PDF, made without backgrounds, as browsers do unless asked.
type printout []byte

func (b tab) print() printout {
	b.t.Helper()
	pdf, err := chromedp.Run(b.ctx, chromedp.PrintToPDF())
	storetest.Check(b.t, err)
	return pdf
}

// pipeTo runs a program of poppler-utils on the PDF, and returns its output.
func (p printout) pipeTo(t *testing.T, program string, args ...string) string {
	t.Helper()
	cmd := proctest.NewCommand(t, program, args...)
	cmd.Stdin = bytes.NewReader(p)
	result := cmd.Finish()
	result.WantCode(t, 0)
	return result.Stdout
}

func (p printout) text(t *testing.T) string {
	t.Helper()
	return strings.Join(strings.Fields(p.pipeTo(t, "pdftotext", "-layout", "-", "-")), " ")
}

// countPixels counts the pixels of a colour on the first page, at 96 dpi.
func (p printout) countPixels(t *testing.T, rgb uint32) (n int) {
	t.Helper()
	sheet, err := png.Decode(strings.NewReader(p.pipeTo(t, "pdftoppm", "-png", "-r", "96", "-singlefile", "-")))
	storetest.Check(t, err)
	for y := range sheet.Bounds().Dy() {
		for x := range sheet.Bounds().Dx() {
			red, green, blue, _ := sheet.At(x, y).RGBA()
			if red>>8<<16|green>>8<<8|blue>>8 == rgb {
				n++
			}
		}
	}
	return n
}
