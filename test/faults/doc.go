// Package faults holds a test for each fault that the first release had in its
// handling of files, of S3's failures and of what students hand in. Each drives
// the built binaries, and describes the right behaviour.
//
// No test asserts on time or memory. Where a fault is only about those, a
// benchmark plays it at full size, and reports the seconds and the peak memory
// of the process under test. They read /proc, so they need Linux:
//
//	go test ./test/faults -run '^$' -bench . -benchtime 1x
package faults
