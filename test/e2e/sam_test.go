//go:build sam

package e2e_test

import (
	"context"
	"debug/elf"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/tempter/infra/cfn"
	"example.com/tempter/infra/local"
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
	_, err = sam.Run(t.Context(), "test", "validate", "--lint")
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
			binary, err := elf.Open(filepath.Join(sam.Root, builds[architecture], function, "bootstrap"))
			storetest.Check(t, err)
			static := !slices.ContainsFunc(binary.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP })
			if binary.Machine != machine || !static {
				t.Errorf("%s for %s: machine %v, static %v", function, architecture, binary.Machine, static)
			}
			storetest.Check(t, binary.Close())
		}
	}

	s := blackbox.StartStack(t, local.Options{Name: "tempter", Address: address, NoPolling: true})
	invoke := func(ctx context.Context, payload []byte) ([]byte, error) {
		return sam.Invoke(ctx, s.Stack, builds[local.HostArchitecture()], payload)
	}
	checkSampleEvents(t, s, invoke)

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
