//go:build unix && !linux

package tester

// Only Linux lets a process find the descendants that have left their group.

func adoptOrphans() {}

func killOrphans() {}
