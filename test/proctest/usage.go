package proctest

import (
	"fmt"
	"os"
	"strings"
	"time"
)

// PeakMB returns a running process's peak resident memory, in megabytes. It needs
// Linux, and fails once the process has exited. The figure that wait4 reports is no
// substitute, because it includes the parent's memory.
func PeakMB(pid int) (float64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		return 0, err
	}
	_, line, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes float64
	_, err = fmt.Sscan(line, &kibibytes)
	return kibibytes * 1024 / 1e6, err
}

// PeakMBAtExit polls a child process until it exits, and returns its last [PeakMB].
func PeakMBAtExit(pid int) float64 {
	var peak float64
	for {
		latest, err := PeakMB(pid)
		if err != nil {
			return peak
		}
		peak = latest
		time.Sleep(2 * time.Millisecond)
	}
}

// CPU returns the time that a running process has spent on a core. It needs Linux.
func CPU(pid int) (time.Duration, error) {
	const tick = 10 * time.Millisecond
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return 0, err
	}
	_, afterName, _ := strings.Cut(string(stat), ") ")
	fields := strings.Fields(afterName)
	var user, system time.Duration
	_, err = fmt.Sscan(fields[11]+" "+fields[12], &user, &system)
	return (user + system) * tick, err
}
