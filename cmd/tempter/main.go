// Tempter solves, checks, makes and grades files for "Tempter of the Bone".
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"example.com/tempter/solver/judge"
)

// version is set by the Makefile.
var version string

// An exitCode ends the program without a message, since one has been printed.
type exitCode int

const (
	badInput    exitCode = 1
	otherError  exitCode = 2 // a usage error, or any other that the input did not cause
	interrupted exitCode = 130
)

func (c exitCode) Error() string { return fmt.Sprint("exit code ", int(c)) }

// record raises c to the exit code for one file, and prints err if there is one.
func (c *exitCode) record(stderr io.Writer, isBadInput bool, err error) {
	if err != nil {
		fmt.Fprintln(stderr, "tempter:", errorLine(err))
		*c = otherError
	} else if isBadInput {
		*c = max(*c, badInput)
	}
}

func main() {
	signal.Ignore(syscall.SIGPIPE)
	err := rootCommand().Execute()
	os.Exit(int(exitCodeFor(err)))
}

// exitCodeFor prints a command's error, if that is needed, and returns its exit code.
func exitCodeFor(err error) (code exitCode) {
	switch {
	case ignoreClosedPipe(err) == nil:
		return 0
	case errors.As(err, &code):
		return code
	case errors.Is(err, context.Canceled):
		return interrupted
	case errors.As(err, new(*judge.Error)):
		fmt.Fprintln(os.Stderr, err)
		return badInput
	}
	code.record(os.Stderr, false, err)
	return code
}

// ignoreClosedPipe drops the error of printing to a reader that has left, as `head`
// does. That is no failure, and must not hide an exit code that is known already.
func ignoreClosedPipe(err error) error {
	if errors.Is(err, syscall.EPIPE) && !isNetworkError(err) {
		return nil
	}
	return err
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "tempter",
		Short: `Solve, check, make and grade files for "Tempter of the Bone"`,
		Long: `Tempter works with files of mazes for the problem "Tempter of the Bone". A dog
stands at S, the door is at D, and X is a wall. The answer to a maze is YES if the
dog can reach the door in exactly T moves, without entering any cell twice.

Exit codes: 0 for success, 1 for bad input, 2 for a usage error or any other failure.
'status' and 'validate --kattis' have others too. After Ctrl-C, or another signal
to stop, the code is 130.`,
		Example: examples(
			"tempter gen -o week1.in",
			"tempter solve week1.in",
			"tempter explain week1.in --case 2"),
		Version:           buildVersion(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		DisableAutoGenTag: true,
	}
	root.SetFlagErrorFunc(usageError)
	root.AddCommand(solveCommand(), validateCommand(), explainCommand(), genCommand(), testCommand(), packageCommand(), submitCommand(), statusCommand(), retryCommand(), assignCommand(), gradeCommand(), manCommand())
	return root
}

func buildVersion() string {
	info, ok := debug.ReadBuildInfo()
	if ok && version == "" {
		return info.Main.Version
	}
	return version
}

func warnOnStderr(message string) { fmt.Fprintln(os.Stderr, message) }

// firstOr returns the only argument, or fallback if there is none.
func firstOr(args []string, fallback string) string {
	if len(args) == 0 {
		return fallback
	}
	return args[0]
}

func examples(lines ...string) string { return "  " + strings.Join(lines, "\n  ") }

// usageError turns err into a usage error, which says where to find help.
func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w; see '%s --help'", err, cmd.CommandPath())
}

// withUsageError turns the error of an argument check into a usage error.
func withUsageError(check cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		err := check(cmd, args)
		if err != nil {
			return usageError(cmd, err)
		}
		return nil
	}
}

// interruptible turns the first Ctrl-C, or any other request to stop, into a cancelled
// context, so that work which writes files can clean up. Other work is simply killed,
// even in a blocked read.
func interruptible(ctx context.Context) context.Context {
	ctx, cancel := context.WithCancel(ctx)
	signals := make(chan os.Signal, 1)
	requests := []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT}
	signal.Notify(signals, requests...)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	go func() {
		<-signals
		// A second request kills. SIGHUP is none, since a closing terminal sends it twice.
		signal.Reset(requests...)
		cancel()
	}()
	return ctx
}
