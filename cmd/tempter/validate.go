package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/setter/statement"
	"example.com/tempter/internal/setter/validate"
)

// The exit codes of an ICPC input validator.
const (
	kattisValid   exitCode = 42
	kattisInvalid exitCode = 43
)

func validateCommand() *cobra.Command {
	var kattis bool
	var limit int
	var bounds statement.Bounds
	cmd := &cobra.Command{
		Use:   "validate [FILE...]",
		Short: "Hold files to the statement's exact layout and bounds",
		Long: `Hold each FILE, or stdin, to the statement's exact layout and bounds
(1 < N, M < 7; 0 < T < 50) or to others, and list its faults. A valid file prints nothing.`,
		Example: examples("tempter validate sample.in week1.in", "tempter validate --kattis < sample.in"),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if limit < 1 {
				return misuse(cmd, errors.New("--max-faults must be 1 or more"))
			}
			if err := bounds.Check(); err != nil {
				return misuse(cmd, err)
			}
			if len(paths) == 0 {
				paths = []string{"-"}
			}
			var worst exitCode
			for _, path := range paths {
				valid, err := validateFile(path, bounds, limit)
				worst.note(os.Stderr, !valid, err)
			}
			switch {
			case kattis && worst == 0:
				return kattisValid
			case kattis && worst == badInput:
				return kattisInvalid
			}
			return worst
		},
	}
	cmd.Flags().BoolVar(&kattis, "kattis", false, "exit as an ICPC input validator: 42 if valid, 43 if not")
	cmd.Flags().IntVar(&limit, "max-faults", 50, "list at most `N` faults a file")
	addBoundsFlags(cmd, &bounds)
	return cmd
}

func validateFile(path string, bounds statement.Bounds, limit int) (valid bool, _ error) {
	file, name, err := openInput(path)
	if err != nil {
		return false, err
	}
	defer file.Close()
	faults, more, err := validate.Check(file, bounds, limit)
	for _, fault := range faults {
		fmt.Fprintf(os.Stderr, "%s:%v\n", layout.Printable(name), fault)
	}
	if more {
		fmt.Fprintf(os.Stderr, "%s: there are more faults; mend these, or raise --max-faults\n", layout.Printable(name))
	}
	return len(faults) == 0, err
}
