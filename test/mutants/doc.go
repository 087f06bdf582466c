// Package mutants holds mutation tests, which check the other tests: each breaks one
// rule of the code through a build overlay, and expects a test to fail. They need the
// build tag mutants. Start with `make test-mutants`, and the table in mutants_test.go.
package mutants
