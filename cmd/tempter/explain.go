package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"example.com/tempter/internal/explain"
	"example.com/tempter/solver"
	"example.com/tempter/solver/judge"
)

func explainCommand() *cobra.Command {
	var only int
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "explain [FILE]",
		Short: "Draw the winning path, or give the reason for NO",
		Long: `Draw each maze of FILE, or of stdin, with a winning path numbered, or give the
reason for NO, and list every T that would work. NO_COLOR turns colour off.`,
		Example: examples("tempter explain sample.in", "tempter explain sample.in --case 2 --json"),
		Args:    withUsageError(cobra.MaximumNArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("case") && only < 1 {
				return usageError(cmd, errors.New("cases are counted from 1"))
			}
			file, name, err := openInput(firstOr(args, "-"))
			if err != nil {
				return err
			}
			defer file.Close()
			r := judge.NewReader(file, name)
			r.Interactive = isTerminal(file)
			defer func() { printLines(os.Stderr, r.Warnings()) }()
			if asJSON {
				return explainAsJSON(cmd.Context(), r, only)
			}
			separator := ""
			colour := wantsColour(os.Stdout)
			return explainEach(cmd.Context(), r, only, func(c explain.Case) error {
				_, err := fmt.Print(separator, c.Draw(colour))
				separator = "\n"
				return err
			})
		},
	}
	cmd.Flags().IntVar(&only, "case", 0, "explain only case `K`, counted from 1")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

// explainAsJSON streams one JSON document, which is complete even after bad input.
func explainAsJSON(ctx context.Context, r *judge.Reader, only int) error {
	fmt.Print(`{"version":1,"cases":[`)
	defer fmt.Print("\n]}\n")
	separator := "\n"
	return explainEach(ctx, r, only, func(c explain.Case) error {
		text, err := json.Marshal(c)
		if err == nil {
			_, err = fmt.Print(separator, string(text))
		}
		separator = ",\n"
		return err
	})
}

// explainEach calls show for every case, or just for case number only if that is not 0.
func explainEach(ctx context.Context, r *judge.Reader, only int, show func(explain.Case) error) error {
	var s solver.Solver
	for number := 1; only == 0 || number <= only; number++ {
		c, err := r.ReadGrid()
		switch {
		case errors.Is(err, io.EOF) && only > 0:
			return fmt.Errorf("there is no case %d: the file has %d", only, number-1)
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case number < only:
			continue
		}
		explained, err := explain.WithTimes(ctx, &s, number, c)
		if err != nil {
			return err
		}
		err = show(explained)
		if err != nil {
			return err
		}
	}
	return nil
}
