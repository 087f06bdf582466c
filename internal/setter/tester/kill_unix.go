//go:build unix

package tester

import (
	"os/exec"
	"syscall"
)

// killChildrenOnCancel puts a command in a process group of its own, which a cancel
// kills. It returns a function that kills whatever is left after the command ends.
func killChildrenOnCancel(cmd *exec.Cmd) (killRest func()) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	adoptOrphans()
	return func() {
		_ = cmd.Cancel() // it fails if none is left
		killOrphans()
	}
}
