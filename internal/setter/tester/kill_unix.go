//go:build unix

package tester

import (
	"os/exec"
	"syscall"
	"time"
)

// killChildrenOnCancel puts a command in a session and process group of its own, which
// a cancel kills. It returns a function that kills whatever is left after the command
// ends, and returns the CPU time of that.
func killChildrenOnCancel(cmd *exec.Cmd) (killRest func() time.Duration) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	adoptOrphans()
	return func() time.Duration {
		_ = cmd.Cancel() // it fails if none is left
		return killOrphans()
	}
}
