package tester

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/sys/unix"
)

// adoptOrphans makes this process the parent of any descendant that loses its
// own, so that one which has left its process group can still be found.
func adoptOrphans() { _ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }

// killOrphans kills every child, and then theirs as they become ours.
func killOrphans() {
	const maxGenerations = 100
	for range maxGenerations {
		_, err := unix.Wait4(-1, nil, unix.WNOHANG, nil)
		if err != nil { // there is none
			return
		}
		for _, pid := range children() {
			err := unix.Kill(pid, unix.SIGKILL)
			if err == nil {
				_, _ = unix.Wait4(pid, nil, 0, nil)
			}
		}
	}
}

func children() (pids []int) {
	parent := []byte("\nPPid:\t" + strconv.Itoa(os.Getpid()) + "\n")
	paths, _ := filepath.Glob("/proc/[0-9]*/status") // the pattern is valid
	for _, path := range paths {
		status, _ := os.ReadFile(path) // the process may have ended
		pid, err := strconv.Atoi(filepath.Base(filepath.Dir(path)))
		if err == nil && bytes.Contains(status, parent) {
			pids = append(pids, pid)
		}
	}
	return pids
}
