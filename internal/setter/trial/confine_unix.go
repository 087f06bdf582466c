//go:build unix

package trial

import (
	"os/exec"
	"syscall"
)

// confine puts a command in a process group of its own, and returns what kills
// all that is left of it.
func confine(cmd *exec.Cmd, ownsAllChildren bool) (kill func()) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	if ownsAllChildren {
		adoptOrphans()
	}
	return func() {
		_ = cmd.Cancel() // it fails if none is left
		if ownsAllChildren {
			killOrphans()
		}
	}
}
