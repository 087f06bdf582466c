package local

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"example.com/tempter/infra/cfn"
)

// SAMPort is the port of the endpoint in infra/sam-env.json.
const SAMPort = "4566"

// SAM runs the real SAM CLI, configured so that it cannot reach real AWS.
type SAM struct {
	Root string    // the project's directory
	Logs io.Writer // for SAM's standard error
}

// HostArchitecture returns the template's Architecture parameter for this machine.
func HostArchitecture() string {
	if runtime.GOARCH == "arm64" {
		return "arm64"
	}
	return "x86_64"
}

// HostForContainers returns where a stack must listen for a container to reach it:
// on Docker's bridge, or on loopback if that is in a VM.
func HostForContainers(ctx context.Context) (host string, dockerRuns bool) {
	inspect := exec.CommandContext(ctx, "docker", "network", "inspect", "bridge", "--format", "{{(index .IPAM.Config 0).Gateway}}")
	output, err := inspect.Output()
	if err != nil {
		return "", false
	}
	gateway := strings.TrimSpace(string(output))
	if gateway == "" { // which would mean every interface
		return Loopback, true
	}
	probe, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(gateway, "0"))
	if err != nil {
		return Loopback, true
	}
	_ = probe.Close() // it was never used
	return gateway, true
}

// ListenAddress checks for SAM and Docker, and returns an address that a container can reach.
func (SAM) ListenAddress(ctx context.Context) (string, error) {
	var missing error
	_, err := exec.LookPath("sam")
	if err != nil {
		missing = errors.New("this needs the SAM CLI, which is not on PATH: `pipx install aws-sam-cli`")
	}
	host, dockerRuns := HostForContainers(ctx)
	if !dockerRuns {
		missing = errors.Join(missing, errors.New("this needs Docker, which is not running; `make run` works without one"))
	}
	return net.JoinHostPort(host, "0"), missing
}

// Run runs one sam command, and returns its stdout.
func (s SAM) Run(ctx context.Context, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "sam", args...)
	cmd.Dir = s.Root
	cmd.Stderr = s.Logs
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGINT) } // so that it removes its container
	cmd.WaitDelay = 15 * time.Second
	// SAM hands its own credentials to the container, so it gets none that are real.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "AWS_") })
	cmd.Env = append(cmd.Env,
		"AWS_ACCESS_KEY_ID=test",
		"AWS_SECRET_ACCESS_KEY=test",
		"AWS_DEFAULT_REGION="+cfn.Region,
		"AWS_CONFIG_FILE="+os.DevNull,
		"AWS_SHARED_CREDENTIALS_FILE="+os.DevNull,
		"AWS_ENDPOINT_URL=http://127.0.0.1:9",
		"AWS_EC2_METADATA_DISABLED=true",
		"SAM_CLI_TELEMETRY=0",
	)
	// samconfig.toml has no such section, so none of its settings or profiles apply.
	cmd.Args = append(cmd.Args, "--config-env", "none")
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("sam %s: %w\n%s", args[0], err, output)
	}
	return output, nil
}

// Build runs `sam build`, and returns the build directory. That is not the default
// one, so that a later `sam deploy` cannot pick up this build.
func (s SAM) Build(ctx context.Context, architecture string) (string, error) {
	dir := filepath.Join(".aws-sam", "local-"+architecture)
	_, err := s.Run(ctx, "build", "--build-dir", dir, "--parameter-overrides", "Architecture="+architecture)
	return dir, err
}

// Invoke runs `sam local invoke` on a build, against the stack.
func (s SAM) Invoke(ctx context.Context, stack *Stack, buildDir string, payload []byte) (response []byte, _ error) {
	function := FunctionFor(payload)
	tempDir, err := os.MkdirTemp("", "tempter")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(tempDir)
	address, _ := url.Parse(stack.URL) // a listener's address always parses
	variables := FunctionEnv(stack.Template, function, "http://host.docker.internal:"+address.Port())
	env, _ := json.Marshal(map[string]map[string]string{function: variables}) // cannot fail on strings
	envFile := filepath.Join(tempDir, "env.json")
	err = os.WriteFile(envFile, env, 0o600)
	if err != nil {
		return nil, err
	}
	eventFile := filepath.Join(tempDir, "event.json")
	err = os.WriteFile(eventFile, payload, 0o600)
	if err != nil {
		return nil, err
	}
	response, err = s.Run(ctx, "local", "invoke", function, "--template", filepath.Join(buildDir, "template.yaml"),
		"--event", eventFile, "--env-vars", envFile, "--parameter-overrides", "Architecture="+HostArchitecture(),
		"--add-host", "host.docker.internal:host-gateway")
	if err != nil {
		return nil, err
	}
	// SAM exits with 0 even if the function failed, so check the response.
	var failure struct{ ErrorType, ErrorMessage string }
	err = json.Unmarshal(response, &failure)
	if err != nil || failure.ErrorType != "" || failure.ErrorMessage != "" {
		return bytes.TrimSpace(response), fmt.Errorf("the function failed: %s", response)
	}
	return bytes.TrimSpace(response), nil
}
