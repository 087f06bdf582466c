package main

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// These tests run on synctest's fake clock.

func TestQuickWorkShowsNoBar(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var screen strings.Builder
		bar := newProgress(&screen, true, "solving", 0)
		bar.ChangeMax64(2)
		bar.advance(1)
		bar.println("a warning")
		bar.stop()
		time.Sleep(time.Minute)
		if screen.String() != "a warning\n" {
			t.Errorf("it printed %q", screen.String())
		}
	})
}

func TestAFullBarStaysUntilItIsStopped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var screen lastWrite
		bar := newProgress(&screen, true, "uploading", 10)
		bar.advance(10)
		time.Sleep(time.Minute)
		if !strings.Contains(fmt.Sprint(screen.Load()), "uploading 100%") {
			t.Errorf("while it runs, it printed %q", screen.Load())
		}
		bar.stop()
		time.Sleep(time.Minute)
		if screen.Load() != "\r\x1b[K" {
			t.Errorf("after it stopped, it printed %q", screen.Load())
		}
	})
}
