package tester

import (
	"context"
	"os/exec"
	"strconv"
	"time"
)

// killChildrenOnCancel has a command's children killed with it, if it runs out of
// time. Those of one that ends by itself can no longer be found.
func killChildrenOnCancel(cmd *exec.Cmd) (killRest func() time.Duration) {
	cmd.Cancel = func() error {
		return exec.CommandContext(context.Background(), "taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run()
	}
	return killOrphans
}
