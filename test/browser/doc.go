// Package browser tests report.html in Chromium, at desktop and phone widths. Start
// with `make test-browser`; tab_test.go has the helpers that drive the page.
//
// The tests need the build tag browser, and poppler-utils to read what
// is printed. They also take the README's picture:
//
//	go test -tags browser ./test/browser -page "$PWD/report.html" -picture "$PWD/docs/report.png"
package browser
