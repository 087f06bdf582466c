// Package e2e tests the whole product end to end: the real Lambda binaries and the
// command line, against the local stack. solve_test.go follows an upload to its
// result, and is the place to start.
package e2e
