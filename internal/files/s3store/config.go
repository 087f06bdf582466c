package s3store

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
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"
)

const (
	// maxAttempts is generous, since a message that fails waits many minutes to be redelivered.
	maxAttempts = 5
	// maxSlowDowns is more tries than fit into Lambda's 15 minutes.
	maxSlowDowns = 1000
	// maxConnections leaves half of Lambda's 1,024 file descriptors for other uses.
	maxConnections = 512
	// idleTimeout is how long a request may go without a byte moving. By default
	// the SDK waits for ever.
	idleTimeout = 10 * time.Second
)

// LoadConfig reads the usual variables and profiles, for any AWS client. Each
// request of such a client has an idle timeout, and is retried.
func LoadConfig(ctx context.Context, options ...func(*config.LoadOptions) error) (aws.Config, error) {
	// SAM hands the caller's real credentials to the container, and to the SDK an
	// empty endpoint means AWS itself.
	if os.Getenv("AWS_SAM_LOCAL") == "true" {
		if os.Getenv("AWS_ENDPOINT_URL") == "" {
			return aws.Config{}, errors.New("refusing to reach real AWS from sam local: run it beside samconfig.toml, or set AWS_ENDPOINT_URL with --env-vars")
		}
		// By this key ID the local stack knows whose role to enforce.
		dummy := credentials.NewStaticCredentialsProvider(os.Getenv("AWS_LAMBDA_FUNCTION_NAME"), "test", "")
		options = append(options, config.WithCredentialsProvider(dummy))
	}
	client := awshttp.NewBuildableClient().WithTransportOptions(func(t *http.Transport) {
		t.MaxConnsPerHost = maxConnections
		t.MaxIdleConnsPerHost = maxConnections
		t.MaxIdleConns = maxConnections
		t.ResponseHeaderTimeout = 2 * idleTimeout // for credential providers, which do not use idleTimeoutClient
	})
	cfg, err := config.LoadDefaultConfig(ctx, append(options, config.WithHTTPClient(client))...)
	if err != nil {
		return aws.Config{}, err
	}
	return withTimeoutsAndRetries(cfg), nil
}

func withTimeoutsAndRetries(cfg aws.Config) aws.Config {
	cfg.HTTPClient = idleTimeoutClient{next: cfg.HTTPClient}
	cfg.Retryer = func() aws.Retryer {
		standard := retry.NewStandard(func(o *retry.StandardOptions) {
			o.MaxAttempts = maxAttempts
			o.MaxBackoff = 2 * time.Second
			o.RateLimiter = ratelimit.None
		})
		// A 409 says that another write was in progress, not that it took effect.
		return retry.AddWithErrorCodes(standard, "ConditionalRequestConflict")
	}
	return cfg
}

// NewClient returns a client for S3, or for a compatible server at a custom endpoint.
func NewClient(cfg aws.Config) *s3.Client {
	return s3.NewFromConfig(cfg, func(o *s3.Options) {
		o.UsePathStyle = o.BaseEndpoint != nil
		// A checksum covers a whole object, so a resumed download would fail it.
		o.ResponseChecksumValidation = aws.ResponseChecksumValidationWhenRequired
	})
}

// WaitOnSlowDown returns a bucket whose requests are retried for as long as S3 answers
// 503, until their context ends. It suits work that a failure would make start over.
func (b *Bucket) WaitOnSlowDown() *Bucket {
	client := s3.New(b.client.Options(), func(o *s3.Options) { o.Retryer = slowDownRetryer{o.Retryer} })
	return New(client, b.name, b.base)
}

type slowDownRetryer struct{ aws.Retryer }

func (slowDownRetryer) MaxAttempts() int { return maxSlowDowns }

func (r slowDownRetryer) RetryDelay(attempt int, err error) (time.Duration, error) {
	if attempt >= maxAttempts && statusOf(err) != http.StatusServiceUnavailable {
		return 0, err
	}
	return r.Retryer.RetryDelay(attempt, err)
}
