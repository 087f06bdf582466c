package main

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/grading/assign"
	"example.com/tempter/internal/grading/lms"
)

type assignOptions struct {
	assign.Assignment
	aws            awsFlags
	location       courseLocation
	roster, output string
}

func assignCommand() *cobra.Command {
	var a assignOptions
	cmd := &cobra.Command{
		Use:   "assign (DIR | s3://BUCKET[/BASE]) NAME",
		Short: "Give each student on the roster an input of their own",
		Long: `Write inputs/students/ID/NAME.in for each student on the roster who has none.
Then put every student's file into one zip to hand out, handouts/NAME.zip. With the
NAME week1/a, the assignment is week1, and each student must hand in a.out.

Each student gets different mazes with the same sizes and values of T, and half of
the answers are YES. No two students have the same answers. A file that is there is
always kept, so for a student who joins later, run it again with the same flags.
'tempter gen --help' describes the difficulties.

Grading notes a wrong file that has exactly another student's right answers. It
cannot see a copy with one answer changed, a copy of wrong answers, a shared
program, or a file that someone else solved for the student.`,
		Example: examples("tempter assign course week1/a", "tempter assign s3://my-course week1/a --cases 50 --seed 7 -o week1.zip"),
		Args:    withUsageError(cobra.ExactArgs(2)),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			a.location = courseLocation(args[0])
			a.Path, err = assign.PathOf(args[1])
			if err == nil {
				err = a.Options.Check()
			}
			if err != nil {
				return usageError(cmd, err)
			}
			return a.run(interruptible(cmd.Context()))
		},
	}
	cmd.Flags().StringVarP(&a.output, "output", "o", "", "write the zip to this local `FILE` instead")
	addRosterFlag(cmd, &a.roster)
	addGenFlags(cmd, &a.Options)
	a.aws.addTo(cmd)
	return cmd
}

func addRosterFlag(cmd *cobra.Command, path *string) {
	cmd.Flags().StringVar(path, "roster", "", "take the class list from `FILE`, not from the course's roster.csv or roster.xlsx")
}

func (a *assignOptions) run(ctx context.Context) (err error) {
	a.Store, a.Workers, err = a.location.open(ctx, &a.aws)
	if err != nil {
		return err
	}
	a.Roster, err = assign.LoadRoster(ctx, a.Store, a.roster, a.Path)
	if err != nil {
		return err
	}
	if a.Roster == nil {
		return fmt.Errorf("there is no %s; export the class list from your platform, or pass --roster. On Moodle, save the assignment's worksheet as %s",
			a.location.locate(layout.Roster), cmp.Or(assign.ExportKey(a.Path, ".csv"), layout.Roster))
	}
	bar := startProgress("assigning", int64(len(a.Roster.People)))
	defer bar.stop()
	a.Progress = func() { bar.advance(1) }
	counts, err := a.Write(ctx)
	if err != nil {
		return err
	}
	handout, err := a.writeHandout(ctx, bar.println)
	if err != nil {
		return err
	}
	bar.stop()
	for _, warning := range a.Roster.Warnings {
		bar.println("warning: " + layout.Printable(a.Roster.File) + ": " + warning)
	}
	if counts.OtherOptions > 0 {
		bar.println(fmt.Sprintf("warning: existing files were kept, though %d of them came from other flags or were edited; these flags apply only to new files. To give everyone a new file, delete %s first",
			counts.OtherOptions, layout.Printable(layout.Inputs+layout.PersonalPath("*", a.Path))))
	}
	if counts.MayHaveAnother > 0 {
		bar.println(fmt.Sprintf("warning: %d of the new files may be second ones: some stored inputs belong to nobody on this roster, whose ids have changed. "+
			"If one is a student's, copy it over their new file and run this again. Wrong answers to these files are withheld from import files", counts.MayHaveAnother))
	}
	summary := fmt.Sprintf("Files written: %d. Students who already had a file: %d.\n", counts.Written, counts.Existing)
	if a.Roster.Platform == lms.Moodle && !lms.MayBeExport(a.Roster.File) {
		summary += fmt.Sprintf("The handout has the ids in %s. If that is another assignment's worksheet, Moodle cannot deliver it.\n", layout.Printable(a.Roster.File))
	}
	_, err = fmt.Fprintf(stdoutUnless(a.output), "%sHand out: %s\n", summary, handout)
	return err
}

func (a *assignOptions) writeHandout(ctx context.Context, warn func(string)) (where string, _ error) {
	if a.output == "" {
		key, err := a.PutHandout(ctx, warn)
		return a.location.locate(key), err
	}
	return a.output, saveFile(ctx, a.output, warn, func(w io.Writer) error { return a.WriteHandout(ctx, w) })
}
