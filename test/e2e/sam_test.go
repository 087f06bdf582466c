//go:build sam

package e2e_test

import (
	"context"
	"debug/elf"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/tempter/infra/cfn"
	"example.com/tempter/infra/local"
	"example.com/tempter/test/storetest"
)

func TestSAM(t *testing.T) {
	logs := new(local.Log)
	sam := local.SAM{Root: "../..", Logs: logs}
	address, err := sam.Address(t.Context())
	if err != nil {
		t.Fatal(err, logs)
	}
	_, err = sam.Run(t.Context(), "test", "validate", "--lint")
	if err != nil {
		t.Fatal(err, logs)
	}

	template, err := cfn.Load("../../template.yaml", "stack", nil)
	storetest.Check(t, err)
	builds := map[string]string{}
	for architecture, machine := range map[string]elf.Machine{"arm64": elf.EM_AARCH64, "x86_64": elf.EM_X86_64} {
		builds[architecture], err = sam.Build(t.Context(), architecture)
		if err != nil {
			t.Fatal(err, logs)
		}
		for _, function := range template.OfType(cfn.FunctionType) {
			binary, err := elf.Open(filepath.Join("../..", builds[architecture], function, "bootstrap"))
			storetest.Check(t, err)
			static := !slices.ContainsFunc(binary.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP })
			if binary.Machine != machine || !static {
				t.Errorf("%s for %s: machine %v, static %v", function, architecture, binary.Machine, static)
			}
			storetest.Check(t, binary.Close())
		}
	}

	s, _ := start(t, local.Options{Name: "tempter", Address: address, Idle: true})
	invoke := func(ctx context.Context, payload []byte) ([]byte, error) {
		return sam.Invoke(ctx, s, builds[local.HostArchitecture()], payload)
	}
	checkFixtures(t, s, invoke)

	generated, err := exec.CommandContext(t.Context(), "sam", "local", "generate-event", "s3", "put", "--bucket", "tempter", "--key", "inputs/week 1/a+b.in").Output()
	storetest.Check(t, err)
	response, err := invoke(t.Context(), generated)
	storetest.Check(t, err)
	if !strings.Contains(string(response), "answered") {
		t.Errorf("the response to SAM's own event is %s", response)
	}

	o := finish(t, makeCommand(t, "invoke", "FILE=examples/sample.in"))
	o.wantCode(0)
	o.want(o.stdout, equals, "NO\nYES\n")
}
