package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/lambda/queue"
	"example.com/tempter/internal/pipeline/client"
)

type retryOptions struct {
	watchOptions
	queueURL string
	isDryRun bool
}

func retryCommand() *cobra.Command {
	var o retryOptions
	cmd := &cobra.Command{
		Use:   "retry s3://BUCKET[/BASE] --queue URL",
		Short: "Send every input that has no result to the solve queue",
		Long: `Send every input that 'tempter status' calls pending, failed or unfinished to the
solve queue, whose URL is the stack's output SolveQueueUrl. Use it after an outage,
after raising a limit, and for files that were there before the stack.

It reads no input, and is always safe to repeat. It does not wait for the answers:
'tempter status --wait' does.`,
		Example: examples("tempter retry s3://my-course --dry-run", "tempter retry s3://company/tempter --prefix week1/ --queue SolveQueueUrl"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if o.queueURL == "" && !o.isDryRun {
				return usageError(cmd, errors.New("--queue is required"))
			}
			return o.run(cmd.Context(), args[0])
		},
	}
	cmd.Flags().StringVar(&o.queueURL, "queue", "", "the `URL` of the solve queue")
	cmd.Flags().BoolVar(&o.isDryRun, "dry-run", false, "list the inputs, and send nothing")
	o.addTo(cmd)
	return cmd
}

func (o *retryOptions) run(ctx context.Context, address string) error {
	status, err := o.poll(ctx, address)
	if err != nil {
		return err
	}
	inputs := status.WithoutResult()
	if o.isDryRun {
		for _, s := range inputs {
			fmt.Printf("%-10s  %s\n", s.State, layout.Printable(s.Key))
		}
		_, err = fmt.Printf("Inputs: %d. Would be sent: %d.\n", len(status.Inputs), len(inputs))
		return err
	}
	cfg, err := o.aws.load(ctx)
	if err != nil {
		return err
	}
	name, _ := splitLocation(address)
	queues := sqs.NewFromConfig(cfg)
	bar := startProgress("sending", int64(len(inputs)), progressbar.OptionShowCount())
	err = client.Retry(ctx, o.Store, inputs, func(ctx context.Context, keys []string) error {
		defer bar.advance(int64(len(keys)))
		return queue.SendUploads(ctx, queues, o.queueURL, name, o.bucket.Base(), keys)
	})
	bar.stop()
	if err != nil {
		return err
	}
	_, err = fmt.Printf("Inputs: %d. Sent: %d.\n", len(status.Inputs), len(inputs))
	return err
}
