package s3store

import "testing"

func TestSAMLocalNeedsAnEndpoint(t *testing.T) {
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	t.Setenv("AWS_ACCESS_KEY_ID", "test")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "test")
	t.Setenv("AWS_SAM_LOCAL", "true")
	for endpoint, allowed := range map[string]bool{"": false, "http://127.0.0.1:4566": true} {
		t.Setenv("AWS_ENDPOINT_URL", endpoint)
		_, err := LoadConfig(t.Context())
		if (err == nil) != allowed {
			t.Errorf("endpoint %q: got %v", endpoint, err)
		}
	}
}
