//go:build browser

package report

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var scripts = regexp.MustCompile(`(?s)<script.*?</script>`)

// render returns the page's DOM once Chromium has run it, less its scripts.
func render(t *testing.T, r *Report, fragment string) string {
	t.Helper()
	var page bytes.Buffer
	path := filepath.Join(t.TempDir(), HTML)
	if err := cmp.Or(r.writeHTML(&page), os.WriteFile(path, page.Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + t.TempDir(), "--dump-dom",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium will not start as root without it
	}
	dom, err := exec.CommandContext(t.Context(), cmp.Or(os.Getenv("CHROMIUM"), "chromium"), append(args, "file://"+path+fragment)...).Output()
	if err != nil {
		t.Fatal("Chromium: ", err)
	}
	return scripts.ReplaceAllString(string(dom), "")
}

func TestBrowserShowsNamesAsText(t *testing.T) {
	const markup, asText = `</script><img src=x onerror="document.title='run'">`, `&lt;/script&gt;&lt;img src=x onerror="document.title='run'"&gt;`
	r, _ := version1(t)
	wrong := &r.Students[1].Grades[2]
	r.Prefix, r.Students[1].Name, r.Inputs[2].Path = markup+"prefix", markup+"student", markup+"input"
	wrong.Found, wrong.File = markup+"found", markup+"file"
	r.Attention[1].Message, r.Changes = markup+"note", []Change{{Student: markup + "change"}}
	dom := render(t, &r, "#student=1&file=2")
	for _, place := range []string{"prefix", "student", "input", "found", "file", "note", "change"} {
		if !strings.Contains(dom, asText+place) {
			t.Errorf("the %s is not shown as text", place)
		}
	}
	if text := regexp.MustCompile(`title="[^"]*"`).ReplaceAllString(dom, ""); strings.Contains(text, "<img") || strings.Contains(text, "<title>run") {
		t.Error("a name became markup")
	}
	if !strings.Contains(dom, "this path wins") || !strings.Contains(dom, "<polyline") || !strings.Contains(dom, `id="incomplete" class="banner" hidden`) {
		t.Errorf("no maze is drawn, or the report passes for incomplete:\n%s", dom)
	}
}

func TestBrowserDrawsOnlyAPageOfALargeCourse(t *testing.T) {
	r, _ := version1(t)
	r.Complete, r.Inputs, r.Students = false, make([]Input, 200), nil
	for i := range 500 {
		r.Students = append(r.Students, Student{Name: fmt.Sprint(i), Grades: make([]Grade, 200)})
		for column := range 200 {
			r.Students[i].Grades[column].Verdict = AC
		}
	}
	dom := render(t, &r, "")
	if cells := strings.Count(dom, `<td class="A"`); cells != 29*200 || !strings.Contains(dom, "1–29 of 500") || !strings.Contains(dom, `id="incomplete" class="banner">`) {
		t.Errorf("%d cells, or no pager, or no warning that it is incomplete", cells)
	}
}
