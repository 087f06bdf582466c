// Package browser tests the staff's page in Chromium, at the widths of a desk and
// of a phone. The tests need the build tag browser, and poppler-utils to read what
// is printed. They also take the README's picture:
//
//	go test -tags browser ./test/browser -page "$PWD/report.html" -picture "$PWD/docs/report.png"
package browser
