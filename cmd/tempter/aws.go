package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/smithy-go"
	"github.com/spf13/cobra"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/s3store"
)

// awsFlags are named as the AWS CLI names them.
type awsFlags struct {
	profile, region, endpoint string
	loaded                    *aws.Config
}

func (f *awsFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.profile, "profile", "", "use this AWS profile")
	cmd.Flags().StringVar(&f.region, "region", "", "the bucket's region")
	cmd.Flags().StringVar(&f.endpoint, "endpoint-url", "", "use the S3 server at `URL`, such as the local stack")
}

// open returns the bucket at location, which is BUCKET or BUCKET/BASE, with or without s3://.
func (f *awsFlags) open(ctx context.Context, location string) (*s3store.Bucket, error) {
	bucket, base := splitLocation(location)
	if bucket == "" {
		return nil, fmt.Errorf("%q names no bucket; give s3://BUCKET, or s3://BUCKET/BASE", location)
	}
	cfg, err := f.load(ctx)
	if err != nil {
		return nil, err
	}
	return s3store.New(s3store.NewClient(cfg), bucket, base), nil
}

func splitLocation(location string) (bucket, path string) {
	bucket, path, _ = strings.Cut(strings.TrimPrefix(location, "s3://"), "/")
	return bucket, path
}

// load reads the settings once.
func (f *awsFlags) load(ctx context.Context) (aws.Config, error) {
	if f.loaded != nil {
		return *f.loaded, nil
	}
	cfg, err := s3store.LoadConfig(ctx, config.WithSharedConfigProfile(f.profile), config.WithRegion(f.region),
		config.WithDefaultRegion("us-east-1"), config.WithBaseEndpoint(f.endpoint))
	if err != nil {
		return cfg, err
	}
	if _, err := cfg.Credentials.Retrieve(ctx); err != nil {
		return cfg, errors.New("found no valid AWS credentials: log in, pass --profile, or set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY")
	}
	f.loaded = &cfg
	return cfg, nil
}

func isNetworkError(err error) bool { return errors.As(err, new(*net.OpError)) }

// errorLine returns an error as one line that is safe to print: the system's errors
// repeat file names, which may hold escape sequences.
func errorLine(err error) string {
	text := err.Error()
	sdkErr, isFromSDK := errors.AsType[*smithy.OperationError](err)
	if isFromSDK {
		text = strings.Replace(text, sdkErr.Error(), sdkCause(sdkErr), 1)
	}
	return layout.Printable(strings.Join(strings.Fields(text), " "))
}

// sdkCause describes an error of the AWS SDK without its request IDs and retry counts.
func sdkCause(err error) string {
	api, isFromServer := errors.AsType[smithy.APIError](err)
	network, isFromNetwork := errors.AsType[*net.OpError](err)
	switch {
	case isFromServer && api.ErrorCode() == "NoSuchBucket":
		return "there is no such bucket"
	case isFromServer && (api.ErrorCode() == "PermanentRedirect" || api.ErrorCode() == "MovedPermanently"):
		return "the bucket is in another region; pass --region"
	case isFromServer:
		return fmt.Sprintf("%s (%s)", api.ErrorMessage(), api.ErrorCode())
	case isFromNetwork:
		return network.Error()
	}
	return err.Error()
}
