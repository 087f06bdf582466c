package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/s3store"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/pipeline/client"
)

// watchOptions say which inputs status and retry look at.
type watchOptions struct {
	client.Watcher
	aws    awsFlags
	bucket *s3store.Bucket
}

func (o *watchOptions) addTo(cmd *cobra.Command) {
	cmd.Args = withUsageError(cobra.MatchAll(cobra.ExactArgs(1), func(_ *cobra.Command, args []string) error {
		if !courseLocation(args[0]).isBucket() {
			return errors.New("give the bucket as s3://BUCKET")
		}
		return nil
	}))
	cmd.Flags().StringVar(&o.Prefix, "prefix", "", "look only at the inputs whose path starts with `TEXT`")
	o.aws.addTo(cmd)
}

// poll returns the status of the inputs at an address, which is that of a stack or of
// something in its inputs/. A file that is not an input is bad input.
func (o *watchOptions) poll(ctx context.Context, address string) (_ client.Status, err error) {
	name, path := splitLocation(address)
	// The base itself may have a folder called inputs.
	base, inside, isInside := strings.Cut("/"+path+"/", "/"+layout.Inputs)
	if isInside && (o.has(ctx, name+base, layout.Outputs) || !o.has(ctx, address, layout.Inputs)) {
		address = name + base
		o.IsWhole = o.Prefix == ""
		inside = strings.TrimSuffix(inside, "/")
		if !o.IsWhole {
			inside = layout.AsFolder(inside)
		}
		o.Prefix = layout.Inputs + inside + o.Prefix
	}
	if o.bucket, err = o.aws.open(ctx, address); err != nil {
		return client.Status{}, err
	}
	bar := startProgress("checking", 0, progressbar.OptionShowCount())
	o.Store = o.bucket
	o.Checked = func() { bar.advance(1) }
	status, err := o.Poll(ctx)
	bar.stop()
	if len(status.Inputs) > 0 || err != nil && o.IsWhole {
		return status, err
	}
	reason := o.whyNotInput(ctx, status, name, path)
	switch wanted := o.bucket.URL(layout.Inputs + strings.TrimPrefix(o.Prefix, layout.Inputs)); {
	case reason != "":
		warnOnStderr(reason)
		return status, badInput
	case o.IsWhole && !layout.IsFolder(wanted) && status.PassedOver == nil:
		return status, fmt.Errorf("%s does not exist", wanted)
	case err == nil:
		warnOnStderr("found no inputs under " + layout.Printable(wanted))
	}
	return status, err
}

// has reports whether there is anything in a folder at an address.
func (o *watchOptions) has(ctx context.Context, address, folder string) bool {
	bucket, err := o.aws.open(ctx, address)
	if err != nil {
		return false
	}
	first, _ := store.First(ctx, bucket, folder) // the poll will meet any error again
	return first.Key != ""
}

// whyNotInput returns "" unless the path in that bucket is a file's.
func (o *watchOptions) whyNotInput(ctx context.Context, status client.Status, name, path string) string {
	if o.IsWhole {
		if status.PassedOver != nil && status.PassedOver[0].Key == o.Prefix {
			return status.PassedOver[0].Message
		}
		return ""
	}
	whole, err := o.aws.open(ctx, name)
	if err != nil || layout.IsFolder(path) {
		return ""
	}
	if _, err := store.ListOne(ctx, whole, path); err != nil {
		return ""
	}
	return layout.Printable(path) + " is not an input, as it is not under " + layout.Inputs
}
