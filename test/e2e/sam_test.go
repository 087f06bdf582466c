//go:build sam

package e2e_test

import (
	"context"
	"debug/elf"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/tempter/infra/cfn"
	"example.com/tempter/infra/local"
	"example.com/tempter/internal/files/s3store"
	"example.com/tempter/test/blackbox"
	"example.com/tempter/test/proctest"
	"example.com/tempter/test/storetest"
)

func TestSAM(t *testing.T) {
	logs := new(local.LogBuffer)
	sam := local.SAM{Root: proctest.ModuleRoot(t), Logs: logs}
	address, err := sam.ListenAddress(t.Context())
	if err != nil {
		t.Fatal(err, logs)
	}
	_, err = sam.Run(t.Context(), "validate", "--lint")
	if err != nil {
		t.Fatal(err, logs)
	}

	template, err := cfn.Load(filepath.Join(sam.Root, "template.yaml"), "stack", nil)
	storetest.Check(t, err)
	builds := map[string]string{}
	for architecture, machine := range map[string]elf.Machine{"arm64": elf.EM_AARCH64, "x86_64": elf.EM_X86_64} {
		builds[architecture], err = sam.Build(t.Context(), architecture)
		if err != nil {
			t.Fatal(err, logs)
		}
		for _, function := range template.OfType(cfn.FunctionType) {
			wantOnlyAStaticBootstrap(t, filepath.Join(sam.Root, builds[architecture], function), machine)
		}
	}

	var injector faultInjector
	s := blackbox.StartStack(t, local.Options{Name: "tempter", Address: address, NoPolling: true, Middleware: injector.middleware})
	invoke := func(ctx context.Context, payload []byte) ([]byte, error) {
		return sam.Invoke(ctx, s.Stack, builds[local.HostArchitecture()], payload)
	}
	checkSampleEvents(t, s, invoke)
	if len(injector.recorded()) == 0 {
		t.Error("no request was signed as a function, so no role was enforced")
	}

	generated := proctest.Output(t, "sam", "local", "generate-event", "s3", "put", "--bucket", "tempter", "--key", "inputs/week 1/a+b.in")
	response, err := invoke(t.Context(), []byte(generated))
	storetest.Check(t, err)
	if !strings.Contains(string(response), "answered") {
		t.Errorf("the response to SAM's own event is %s", response)
	}

	got := proctest.Make(t, "invoke", "FILE=examples/sample.in").Finish()
	got.WantCode(t, 0)
	got.WantStdout(t, "NO\nYES\n")
}

// wantOnlyAStaticBootstrap checks the folder that `sam deploy` would upload as a function.
func wantOnlyAStaticBootstrap(t *testing.T, dir string, machine elf.Machine) {
	t.Helper()
	files, err := os.ReadDir(dir)
	storetest.Check(t, err)
	if len(files) != 1 {
		t.Errorf("%s holds %v, want only the bootstrap", dir, files)
	}
	binary, err := elf.Open(filepath.Join(dir, "bootstrap"))
	storetest.Check(t, err)
	defer binary.Close()
	if binary.Machine != machine {
		t.Errorf("%s is for %v, want %v", dir, binary.Machine, machine)
	}
	if slices.ContainsFunc(binary.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }) {
		t.Errorf("%s is linked dynamically", dir)
	}
}

// startDecoy starts a server that stands for AWS, as an endpoint or a proxy, and forwards
// nothing. Any request fails the test, except SAM's own to STS in a region that AWS lacks.
func startDecoy(t *testing.T) (url string) {
	t.Helper()
	address, err := local.SAM{}.ListenAddress(t.Context())
	storetest.Check(t, err)
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", address)
	storetest.Check(t, err)
	decoy := httptest.Server{Listener: listener, Config: &http.Server{
		ReadHeaderTimeout: time.Minute,
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			isToNoRegion := r.Host == "sts.local.amazonaws.com:443" || strings.Contains(r.Header.Get("Authorization"), "/local/sts/")
			if !isToNoRegion {
				t.Errorf("the decoy got %s %s for %s", r.Method, r.URL, r.Host)
			}
			w.WriteHeader(http.StatusForbidden)
		}),
	}}
	decoy.Start()
	t.Cleanup(decoy.Close)
	return decoy.URL
}

func TestSAMCommandsAsTyped(t *testing.T) {
	project := proctest.CopyProject(t)
	decoy := startDecoy(t)
	// The shell is set up for an account.
	env := append(proctest.SAMEnvironment(t), "https_proxy="+decoy, "AWS_MAX_ATTEMPTS=1", "AWS_DEFAULT_REGION=eu-west-3",
		"AWS_ACCESS_KEY_ID=caller", "AWS_SECRET_ACCESS_KEY=caller", "AWS_SESSION_TOKEN=caller", "BASE_PREFIX=other/", "BUCKET=other")
	shell := func(line string) proctest.Result {
		t.Helper()
		cmd := proctest.NewCommand(t, "sh", "-c", line)
		cmd.Dir = project
		cmd.Env = env
		result := cmd.Finish()
		result.WantCode(t, 0)
		return result
	}
	shell("git init && git -c user.name=test -c user.email=test@example.com commit --allow-empty -m test && git tag v9.8.7")
	address, _ := proctest.MakeLocal(t)
	bucket := s3store.New(s3store.NewClient(local.AWSConfig("http://"+address)), "tempter", "")

	shell("sam build")
	wantOnlyAStaticBootstrap(t, filepath.Join(project, ".aws-sam", "build", "SolveFunction"), elf.EM_AARCH64)

	const invoke = "sam local invoke SolveFunction -e events/s3-put.json"
	got := shell("AWS_ENDPOINT_URL=" + decoy + " " + invoke)
	got.WantInStdout(t, `"current"`) // the stack's own function has answered it
	got.WantInStderr(t, `"version":"v9.8.7"`)
	readme, err := os.ReadFile("../../README.md")
	storetest.Check(t, err)
	if !strings.Contains(string(readme), "\n"+strings.TrimSpace(got.Stdout)+"\n") {
		t.Errorf("the README does not show the response %s", got.Stdout)
	}

	storetest.Check(t, bucket.Delete(t.Context(), "outputs/sample.out", ""))
	shell(invoke).WantInStdout(t, `"answered"`)
	storetest.Expect(t, bucket, "outputs/sample.out", "NO\nYES\n")

	shell("sam local invoke GradeFunction -e events/grade.json").WantInStdout(t, "report.html")
	storetest.ExpectPart(t, bucket, "reports/latest.json", "20260105T020000.000Z")
}
