//go:build browser

package browser

import (
	"bytes"
	"context"
	"fmt"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"example.com/tempter/internal/grading/report"
	"example.com/tempter/test/storetest"
)

const screenHeight = 800

// A tab is what a test does to the page, as a person would.
type tab struct {
	t     *testing.T
	ctx   context.Context
	width int
}

func pageOf(t *testing.T, r *report.Report) string {
	t.Helper()
	var page strings.Builder
	storetest.Check(t, r.WritePage(&page))
	return page.String()
}

// save returns the address of a page.
func save(t *testing.T, page string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), report.HTML)
	storetest.Check(t, os.WriteFile(path, []byte(page), 0o600))
	return fileURL(path)
}

// atBothWidths opens the page in a new tab for each.
func atBothWidths(t *testing.T, page string, test func(t *testing.T, b tab)) {
	t.Helper()
	address := save(t, page)
	for _, width := range []int{1280, 390} {
		t.Run(fmt.Sprint(width), func(t *testing.T) {
			ctx, closeTab := chromedp.NewContext(chromium)
			defer closeTab()
			b := tab{t: t, ctx: ctx, width: width}
			b.do(chromedp.EmulateViewport(int64(width), screenHeight), chromedp.Navigate(address))
			b.run(`window.thrown = []; addEventListener("error", event => thrown.push(event.message))`)
			test(t, b)
			if thrown := evaluate[[]string](b, `window.thrown ?? []`); len(thrown) > 0 {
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

// await waits for what the browser does in its own time.
func (b tab) await(condition string) {
	b.t.Helper()
	if _, err := chromedp.Run(b.ctx, chromedp.Poll[bool](condition)); err != nil {
		b.t.Fatalf("waiting for %s: %v", condition, err)
	}
}

// click puts the mouse on the first such element whose text has this in it. It
// also checks the width of wherever that leads.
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

// search types over whatever is in the box.
func (b tab) search(text string) {
	b.t.Helper()
	b.click("#search", "")
	b.run(`document.activeElement.select()`)
	b.press(text)
}

// stepBack waits until the page has followed an action that goes back in its history.
func (b tab) stepBack(action func()) {
	b.t.Helper()
	b.run(`window.wentBack = false; addEventListener("popstate", () => wentBack = true, {once: true})`)
	action()
	b.await("wentBack")
}

func (b tab) back() {
	b.t.Helper()
	b.stepBack(func() { b.run("history.back()") })
}

func (b tab) address() string {
	b.t.Helper()
	return evaluate[string](b, "location.href")
}

// texts returns what can be read in each such element that is shown.
func (b tab) texts(selector string) []string {
	b.t.Helper()
	return evaluate[[]string](b, `[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).map(e => (e.innerText ?? "").replace(/\s+/g, " ").trim())`, selector)
}

func (b tab) want(selector string, parts ...string) {
	b.t.Helper()
	wantIn(b.t, selector, strings.Join(b.texts(selector), "\n"), parts...)
}

func (b tab) wantExactly(selector string, want ...string) {
	b.t.Helper()
	if got := b.texts(selector); !slices.Equal(got, want) {
		b.t.Errorf("%s is %q, want %q", selector, got, want)
	}
}

func (b tab) wantCount(selector string, want int) {
	b.t.Helper()
	if got := len(b.texts(selector)); got != want {
		b.t.Errorf("there are %d of %s, want %d", got, selector, want)
	}
}

func (b tab) wantNoSidewaysScroll() {
	b.t.Helper()
	if width := evaluate[int](b, "document.documentElement.scrollWidth"); width > b.width {
		b.t.Errorf("%s is %d px wide", b.address(), width)
	}
}

func wantIn(t *testing.T, what, text string, parts ...string) {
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

func (p printout) through(t *testing.T, program string, args ...string) []byte {
	t.Helper()
	command := exec.CommandContext(t.Context(), program, args...)
	command.Stdin = bytes.NewReader(p)
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s, of poppler-utils: %v", program, err)
	}
	return output
}

func (p printout) text(t *testing.T) string {
	t.Helper()
	return strings.Join(strings.Fields(string(p.through(t, "pdftotext", "-layout", "-", "-"))), " ")
}

// pixels counts those of a colour on the first sheet, at one to a CSS pixel.
func (p printout) pixels(t *testing.T, rgb uint32) (n int) {
	t.Helper()
	sheet, err := png.Decode(bytes.NewReader(p.through(t, "pdftoppm", "-png", "-r", "96", "-singlefile", "-")))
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
