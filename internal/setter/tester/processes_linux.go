package tester

import (
	"os"
	"slices"
	"sync"
	"time"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"
)

// clockTick is the unit of the times in /proc.
const clockTick = 10 * time.Millisecond

// inheritedChildren returns the children that this process had before it ran any
// program. A shell leaves it one in `tempter test … > >(tee log)`.
var inheritedChildren = sync.OnceValue(func() (pids []int) {
	for _, p := range listProcesses() {
		if p.PPID == os.Getpid() {
			pids = append(pids, p.PID)
		}
	}
	return pids
})

// adoptOrphans makes this process the parent of any descendant that loses its
// own, so that one which has left its process group can still be found.
func adoptOrphans() {
	inheritedChildren()
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
}

// isOfProgram reports whether a child of this process is the program, or was started
// by it. The program has a session of its own, and cannot return to ours.
func isOfProgram(p procfs.ProcStat) bool {
	session, _ := unix.Getsid(0) // it cannot fail for this process
	return p.PPID == os.Getpid() && p.Session != session && !slices.Contains(inheritedChildren(), p.PID)
}

// killOrphans kills the processes that the program left, and then their children as
// those become ours. It returns the CPU time that they used.
func killOrphans() (used time.Duration) {
	const maxGenerations = 100
	for i := 0; i < maxGenerations && hasChildren(); i++ {
		orphans := slices.DeleteFunc(listProcesses(), func(p procfs.ProcStat) bool { return !isOfProgram(p) })
		if len(orphans) == 0 {
			break
		}
		for _, p := range orphans {
			used += kill(p.PID)
		}
	}
	return used
}

// hasChildren saves reading /proc after a program that left nothing behind.
func hasChildren() bool {
	return unix.Waitid(unix.P_ALL, 0, nil, unix.WEXITED|unix.WNOHANG|unix.WNOWAIT, nil) == nil
}

// kill ends a child, and returns the CPU time that it used.
func kill(pid int) time.Duration {
	var usage unix.Rusage
	err := unix.Kill(pid, unix.SIGKILL)
	if err == nil {
		_, _ = unix.Wait4(pid, nil, 0, &usage) // a failure leaves the usage zero
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// cpuTimeSoFar returns the CPU time of the running program and all its descendants.
func cpuTimeSoFar() (used time.Duration) {
	var queue []procfs.ProcStat
	children := map[int][]procfs.ProcStat{}
	for _, p := range listProcesses() {
		children[p.PPID] = append(children[p.PPID], p)
		if isOfProgram(p) {
			queue = append(queue, p)
		}
	}
	for len(queue) > 0 {
		p := queue[0]
		queue = append(queue[1:], children[p.PID]...)
		used += time.Duration(int(p.UTime+p.STime)+p.CUTime+p.CSTime) * clockTick
	}
	return used
}

func listProcesses() (stats []procfs.ProcStat) {
	all, _ := procfs.AllProcs() // without /proc, the process group and the wall limit must do
	for _, p := range all {
		stat, err := p.Stat()
		if err == nil { // else it has ended
			stats = append(stats, stat)
		}
	}
	return stats
}
