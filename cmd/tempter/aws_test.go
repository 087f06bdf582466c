package main

import (
	"errors"
	"fmt"
	"net"
	"testing"

	"github.com/aws/smithy-go"
)

func TestAnSDKErrorIsPrintedWithoutItsWrappers(t *testing.T) {
	const action = "read s3://b/a: operation error .in" // a key may hold the SDK's own words
	for want, cause := range map[string]error{
		"there is no such bucket":                        &smithy.GenericAPIError{Code: "NoSuchBucket"},
		"the bucket is in another region; pass --region": &smithy.GenericAPIError{Code: "PermanentRedirect"},
		"Please wait (SlowDown)":                         &smithy.GenericAPIError{Code: "SlowDown", Message: "Please\nwait"},
		"dial tcp: refused":                              &net.OpError{Op: "dial", Net: "tcp", Err: errors.New("refused")},
	} {
		sdkErr := &smithy.OperationError{ServiceID: "S3", OperationName: "GetObject", Err: fmt.Errorf("RequestID: 1, %w", cause)}
		got := errorLine(fmt.Errorf("%s: %w", action, sdkErr))
		if got != action+": "+want {
			t.Errorf("got %q, want it to end in %q", got, want)
		}
	}
}
