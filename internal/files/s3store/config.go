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
	"github.com/aws/aws-sdk-go-v2/service/s3"
)

const (
	// maxTries is generous, since a message that fails waits many minutes for its next turn.
	maxTries = 5
	// maxSilence is how long a request may go without a byte moving. By default
	// the SDK waits for ever.
	maxSilence = 10 * time.Second
)

// LoadConfig reads the usual variables and profiles, for any AWS client. Each
// request of such a client has a bound and is retried.
func LoadConfig(ctx context.Context, options ...func(*config.LoadOptions) error) (aws.Config, error) {
	// SAM hands the caller's real credentials to the container, and to the SDK an
	// empty endpoint means AWS itself.
	if os.Getenv("AWS_SAM_LOCAL") == "true" && os.Getenv("AWS_ENDPOINT_URL") == "" {
		return aws.Config{}, errors.New("refusing to reach real AWS from sam local: use `make invoke`, or set AWS_ENDPOINT_URL with --env-vars")
	}
	client := awshttp.NewBuildableClient().WithTransportOptions(func(t *http.Transport) {
		t.MaxIdleConnsPerHost = 64
		t.ResponseHeaderTimeout = 2 * maxSilence // for credential providers, which bounded does not reach
	})
	cfg, err := config.LoadDefaultConfig(ctx, append(options, config.WithHTTPClient(client))...)
	if err != nil {
		return aws.Config{}, err
	}
	return bounded(cfg, maxSilence, 2*time.Second), nil
}

func bounded(cfg aws.Config, silence, maxBackoff time.Duration) aws.Config {
	cfg.HTTPClient = watchdog{next: cfg.HTTPClient, silence: silence}
	cfg.Retryer = func() aws.Retryer {
		standard := retry.NewStandard(func(o *retry.StandardOptions) {
			o.MaxAttempts = maxTries
			o.MaxBackoff = maxBackoff
			o.RateLimiter = ratelimit.None
		})
		// A 409 says that another write was under way, not that it took effect.
		return retry.AddWithErrorCodes(standard, "ConditionalRequestConflict")
	}
	return cfg
}

// NewClient returns a client that suits S3 and its stand-ins.
func NewClient(cfg aws.Config) *s3.Client {
	return s3.NewFromConfig(cfg, func(o *s3.Options) {
		o.UsePathStyle = o.BaseEndpoint != nil
		// A checksum covers a whole object, and a resumed body is not one.
		o.ResponseChecksumValidation = aws.ResponseChecksumValidationWhenRequired
	})
}
