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

// An exitCode ends the program without a message, since that has been printed.
type exitCode int

const (
	badInput    exitCode = 1
	wrongCall   exitCode = 2 // or any trouble that is not the input's
	interrupted exitCode = 130
)

func (c exitCode) Error() string { return fmt.Sprint("exit code ", int(c)) }

// note keeps the worst of several files' fates, and reports any trouble.
func (c *exitCode) note(stderr io.Writer, bad bool, trouble error) {
	if trouble != nil {
		fmt.Fprintln(stderr, "tempter:", plain(trouble))
		*c = wrongCall
	} else if bad {
		*c = max(*c, badInput)
	}
}

func main() {
	signal.Ignore(syscall.SIGPIPE)
	err := rootCommand().Execute()
	os.Exit(int(finish(err)))
}

func finish(err error) (code exitCode) {
	switch {
	case err == nil, errors.Is(err, syscall.EPIPE) && !isNetworkError(err): // as after `| head`
		return 0
	case errors.As(err, &code):
		return code
	case errors.Is(err, context.Canceled):
		return interrupted
	case errors.As(err, new(*judge.Error)):
		fmt.Fprintln(os.Stderr, err)
		return badInput
	}
	code.note(os.Stderr, false, err)
	return code
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "tempter",
		Short: `Solve, check, make and grade files for "Tempter of the Bone"`,
		Long: `Can the dog walk from S to D in exactly T moves, never reusing a cell?

Exit codes: 0 for success, 1 for bad input, 2 for a wrong call or other trouble.`,
		Example: examples(
			"tempter gen -o week1.in",
			"tempter solve week1.in",
			"tempter explain week1.in --case 2"),
		Version:           buildVersion(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		DisableAutoGenTag: true,
	}
	root.SetFlagErrorFunc(misuse)
	root.AddCommand(solveCommand(), validateCommand(), explainCommand(), genCommand(), testCommand(), packageCommand(), submitCommand(), statusCommand(), assignCommand(), gradeCommand(), manCommand())
	return root
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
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

func misuse(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w; see '%s --help'", err, cmd.CommandPath())
}

// takes adds where to find help to a check of the arguments.
func takes(check cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if err := check(cmd, args); err != nil {
			return misuse(cmd, err)
		}
		return nil
	}
}

// interruptible turns the first Ctrl-C into a cancelled context, so that work
// which writes files can tidy up. Other work just dies, even in a blocked read.
func interruptible(ctx context.Context) context.Context {
	ctx, cancel := context.WithCancel(ctx)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		<-signals
		signal.Stop(signals)
		cancel()
	}()
	return ctx
}
