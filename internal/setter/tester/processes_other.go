//go:build !linux

package tester

import "time"

// Only Linux lets a process find the descendants that have left their group, and
// read their CPU time while they run. Elsewhere the wall limit stops a program.

func adoptOrphans() {}

func killOrphans() time.Duration { return 0 }

func cpuTimeSoFar() time.Duration { return 0 }
