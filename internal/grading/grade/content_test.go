package grade

import (
	"testing"

	"example.com/tempter/internal/grading/course"
)

func TestWhichFilesMayHoldAnswers(t *testing.T) {
	for content, want := range map[string]bool{
		"YES NO": true, "Case 1: yes\r\n": true, "\xff\xfeN\x00O\x00": true, "\x89PNG\x00": true, "%PDF-1.4": true,
		"": false, "I had no time.": false, "\xff\xfeH\x00i\x00": false, "\x7fELF YES": false, "1 2 1\nSD\n": false,
	} {
		c := check{File: new(course.File)}
		c.err = c.inspect([]byte(content), false)
		if c.explainIfUnusable(); c.couldRaise(nil) != want {
			t.Errorf("%q: %s", content, c.reason)
		}
	}
}
