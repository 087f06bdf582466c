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

func TestSAMLocalIgnoresTheCallersCredentials(t *testing.T) {
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	t.Setenv("AWS_ENDPOINT_URL", "http://127.0.0.1:4566")
	t.Setenv("AWS_SAM_LOCAL", "true")
	t.Setenv("AWS_LAMBDA_FUNCTION_NAME", "SolveFunction")
	for _, name := range []string{"AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"} {
		t.Setenv(name, "caller")
	}
	cfg, err := LoadConfig(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	got, err := cfg.Credentials.Retrieve(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if got.AccessKeyID != "SolveFunction" || got.SecretAccessKey == "caller" || got.SessionToken != "" {
		t.Errorf("got %+v, want dummy credentials that name the function", got)
	}
}
