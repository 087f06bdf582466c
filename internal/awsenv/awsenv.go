// Package awsenv loads the AWS settings that every Tempter program uses.
package awsenv

import (
	"context"
	"errors"
	"net/http"
	"os"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
)

// Load reads the usual variables and profiles.
func Load(ctx context.Context, options ...func(*config.LoadOptions) error) (aws.Config, error) {
	// SAM hands the caller's real credentials to the container, and to the SDK an
	// empty endpoint means AWS itself.
	if os.Getenv("AWS_SAM_LOCAL") == "true" && os.Getenv("AWS_ENDPOINT_URL") == "" {
		return aws.Config{}, errors.New("refusing to reach real AWS from sam local: use `make invoke`, or set AWS_ENDPOINT_URL with --env-vars")
	}
	client := awshttp.NewBuildableClient().WithTransportOptions(func(t *http.Transport) {
		t.MaxIdleConnsPerHost = 64
		t.ResponseHeaderTimeout = 20 * time.Second // by default the SDK waits for ever
	})
	retries := func() aws.Retryer {
		return retry.NewStandard(func(o *retry.StandardOptions) {
			// A message that fails waits many minutes for its next turn.
			o.MaxAttempts, o.RateLimiter = 5, ratelimit.None
			o.MaxBackoff = 2 * time.Second
		})
	}
	return config.LoadDefaultConfig(ctx, append(options, config.WithHTTPClient(client), config.WithRetryer(retries))...)
}
