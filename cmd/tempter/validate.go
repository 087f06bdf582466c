package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"example.com/tempter/internal/files/inputs"
	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/setter/statement"
	"example.com/tempter/internal/setter/validate"
)

// The exit codes of an ICPC input validator.
const (
	kattisValid   exitCode = 42
	kattisInvalid exitCode = 43
)

// A validation is one run of `tempter validate`.
type validation struct {
	bounds     statement.Bounds
	maxFaults  int
	worst      exitCode
	hasChecked bool // any input
}

func validateCommand() *cobra.Command {
	var kattis bool
	var v validation
	cmd := &cobra.Command{
		Use:   "validate [PATH...]",
		Short: "Check files against the statement's exact layout and bounds",
		Long: `Check each PATH, or stdin, against the statement's exact layout and bounds, and list
its faults. A valid file prints nothing. By default, N and M must be 2 to 6, and T 1 to 49.
For a folder, an archive or several paths, check the inputs that 'tempter solve -o' would solve.`,
		Example: examples("tempter validate sample.in week1.in", "tempter validate tests week2.zip", "tempter validate --kattis < sample.in"),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if v.maxFaults < 1 {
				return usageError(cmd, errors.New("--max-faults must be 1 or more"))
			}
			err := v.bounds.Check()
			if err != nil {
				return usageError(cmd, err)
			}
			if len(paths) == 0 {
				paths = []string{"-"}
			}
			if len(paths) > 1 {
				paths = inputs.SkipNonInputs(cmd.Context(), paths, warnOnStderr)
			}
			for _, path := range paths {
				err := v.checkPath(cmd.Context(), path)
				v.worst.record(os.Stderr, false, err)
			}
			switch {
			case v.worst == 0 && !v.hasChecked:
				return inputs.NoneFound(paths...)
			case kattis && v.worst == 0:
				return kattisValid
			case kattis && v.worst == badInput:
				return kattisInvalid
			}
			return v.worst
		},
	}
	cmd.Flags().BoolVar(&kattis, "kattis", false, "exit as an ICPC input validator: 42 if valid, 43 if not")
	cmd.Flags().IntVar(&v.maxFaults, "max-faults", 50, "list at most `N` faults a file")
	addBoundsFlags(cmd, &v.bounds)
	return cmd
}

// checkPath checks the inputs of a folder or archive. Any other path is read as a
// stream, so it may be a pipe.
func (v *validation) checkPath(ctx context.Context, path string) error {
	if path != "-" && inputs.IsCollection(path) {
		source, err := inputs.ListLocal(ctx, path, inputs.Options{})
		if err != nil {
			return err
		}
		return source.Visit(ctx, func(e tree.Entry, input tree.File) error {
			v.check(source.Name(e), input)
			return nil
		})
	}
	file, name, err := openInput(path)
	if err != nil {
		return err
	}
	defer file.Close()
	stat, err := file.Stat()
	if err != nil {
		return err
	}
	v.check(name, tree.File{Reader: file, Size: uint64(stat.Size())})
	return nil
}

// check prints one input's faults, or why it cannot be read.
func (v *validation) check(name string, input tree.File) {
	v.hasChecked = true
	name = layout.Printable(name)
	var faults []validate.Fault
	var more bool
	err := input.Err
	if err == nil {
		err = inputs.CheckSize(input.Size)
	}
	if err == nil {
		faults, more, err = validate.Check(input, v.bounds, v.maxFaults)
	}
	for _, fault := range faults {
		fmt.Fprintf(os.Stderr, "%s:%v\n", name, fault)
	}
	if more {
		fmt.Fprintf(os.Stderr, "%s: there are more faults; fix these, or raise --max-faults\n", name)
	}
	if errors.As(err, new(tree.InputError)) { // such as a damaged archive
		fmt.Fprintf(os.Stderr, "%s: %v\n", name, err)
		v.worst.record(os.Stderr, true, nil)
		return
	}
	v.worst.record(os.Stderr, len(faults) > 0, err)
}
