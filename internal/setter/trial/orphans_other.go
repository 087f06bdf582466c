//go:build unix && !linux

package trial

// Only Linux lets a process find the descendants that have left their group.

func adoptOrphans() {}

func killOrphans() {}
