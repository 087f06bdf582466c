//go:build aws

package emulators_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"testing"

	"example.com/tempter/infra/cfn"
	"example.com/tempter/infra/local"
	"example.com/tempter/test/proctest"
	"example.com/tempter/test/storetest"
)

// startEmulator runs the program whose path is in an environment variable, and
// returns its URL once it listens on port.
func startEmulator(t *testing.T, variable, port string, env []string, args ...string) *url.URL {
	t.Helper()
	proctest.StartServer(t, port, env, proctest.ToolPath(t, variable, "test-aws"), args...)
	return &url.URL{Scheme: "http", Host: "127.0.0.1:" + port}
}

func loadTemplate(t *testing.T) cfn.Template {
	t.Helper()
	template, err := cfn.Load("../../template.yaml", "tempter", map[string]string{"BucketName": "tempter"})
	storetest.Check(t, err)
	return template
}

// iamProxy returns a proxy to server that enforces the template's IAM policies.
func iamProxy(t *testing.T, server *url.URL) http.Handler {
	t.Helper()
	return local.BufferRequests(local.EnforceIAM(loadTemplate(t), httputil.NewSingleHostReverseProxy(server)))
}

// startFunction runs a function under the Runtime Interface Emulator, with S3 and SQS at endpoint.
func startFunction(t *testing.T, function string, endpoint *httptest.Server, timeoutSeconds int) local.Invoker {
	t.Helper()
	binary, err := local.BuildFunction(t.Context(), proctest.ModuleRoot(t), function)
	storetest.Check(t, err)
	env := local.EnvList(local.FunctionEnv(loadTemplate(t), function, endpoint.URL))
	env = append(env, fmt.Sprint("AWS_LAMBDA_FUNCTION_TIMEOUT=", timeoutSeconds))
	if endpoint.TLS != nil {
		env = append(env, "AWS_CA_BUNDLE="+proctest.CABundle(t, endpoint))
	}
	ports := proctest.FreePorts(t, 2)
	emulator := startEmulator(t, "RIE", ports[0], env, "--runtime-interface-emulator-address", "127.0.0.1:"+ports[0], "--runtime-api-address", "127.0.0.1:"+ports[1], binary)
	return func(ctx context.Context, payload []byte) ([]byte, error) {
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, emulator.String()+"/2015-03-31/functions/function/invocations", bytes.NewReader(payload))
		if err != nil {
			return nil, err
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return nil, err
		}
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		if err != nil {
			return nil, err
		}
		// The emulator sends errors with status 200 too.
		if !bytes.HasPrefix(body, []byte("{")) || bytes.Contains(body, []byte(`"errorType"`)) {
			return body, fmt.Errorf("the function failed: %s", body)
		}
		return body, nil
	}
}
