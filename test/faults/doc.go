// Package faults tests how the built binaries handle things that go wrong: S3 errors,
// interrupts, symbolic links, oversized zips, and users' files in the way of a result.
// Start with helpers_test.go for the example course, and proxy_test.go for S3 errors.
//
// No test asserts on time or memory. Where a fault is only about those, a
// benchmark runs it at full size, and reports the seconds and the peak memory
// of the process under test. They read /proc, so they need Linux:
//
//	go test ./test/faults -run '^$' -bench . -benchtime 1x
package faults
