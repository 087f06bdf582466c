//go:build browser

package browser

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"net/url"
	"os"
	"testing"

	"github.com/chromedp/chromedp"
)

var (
	pageFlag    = flag.String("page", "", "the absolute path of a report.html, for -picture")
	pictureFlag = flag.String("picture", "", "save a picture of -page in this PNG file, and run no test")
)

// chromium is the one browser, in which each test opens tabs of its own.
var chromium context.Context

func TestMain(m *testing.M) {
	flag.Parse()
	code, err := runInChromium(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(code)
}

func runInChromium(m *testing.M) (int, error) {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(cmp.Or(os.Getenv("CHROMIUM"), "chromium")),
		chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("lang", "en-US"),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // Chromium will not start as root without it
	)
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	defer release()
	ctx, quit := chromedp.NewContext(allocator)
	defer quit()
	err := chromedp.Do(ctx)
	if err != nil {
		return 0, fmt.Errorf("starting Chromium: %w", err)
	}
	if *pictureFlag != "" {
		return 0, takePicture(ctx)
	}
	chromium = ctx
	return m.Run(), nil
}

// takePicture shows the page down to the end of the grid.
func takePicture(ctx context.Context) error {
	const width = 1200
	err := chromedp.Do(ctx, chromedp.EmulateViewport(width, 800), chromedp.Navigate(fileURL(*pageFlag)))
	if err != nil {
		return fmt.Errorf("opening -page: %w", err)
	}
	height, err := chromedp.Run(ctx, chromedp.Evaluate[int64](`Math.ceil(document.querySelector("#gradebook").getBoundingClientRect().bottom) + 13`))
	if err != nil {
		return err
	}
	err = chromedp.Do(ctx, chromedp.EmulateViewport(width, height))
	if err != nil {
		return err
	}
	picture, err := chromedp.Run(ctx, chromedp.CaptureScreenshot())
	if err != nil {
		return err
	}
	return os.WriteFile(*pictureFlag, picture, 0o644)
}

func fileURL(path string) string { return (&url.URL{Scheme: "file", Path: path}).String() }
