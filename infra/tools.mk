# The pinned tools of the slower checks and the release. They live outside the
# project, because `sam build` copies all of it.
TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/tempter

SAM_VERSION := 1.170.0
MOTO_VERSION := 5.2.5
MINISTACK_VERSION := 1.5.33
SAM_TRANSLATOR_VERSION := 1.115.0
PROBLEMTOOLS_VERSION := 1.20260907
ORTOOLS_VERSION := 9.15.6755
GRAPHILLION_VERSION := 2.1
SEAWEED_VERSION := 4.18
RIE_VERSION := v0.0.0-20261030222936-bef5c4ba774d
LINT_VERSION := v2.15.0
ACTIONLINT_VERSION := v1.7.12
GORELEASER_VERSION := 2.11.2
GOVULNCHECK_VERSION := v1.11.0

SAM := $(TOOLS)/sam-$(SAM_VERSION)/bin/sam
MOTO := $(TOOLS)/moto-$(MOTO_VERSION)/bin/moto_server
MINISTACK := $(TOOLS)/ministack-$(MINISTACK_VERSION)-$(SAM_TRANSLATOR_VERSION)/bin/ministack
VERIFYPROBLEM := $(TOOLS)/problemtools-$(PROBLEMTOOLS_VERSION)/bin/verifyproblem
SOLVERS := $(TOOLS)/solvers-$(ORTOOLS_VERSION)-$(GRAPHILLION_VERSION)/bin/installed
SEAWEED := $(TOOLS)/seaweedfs-$(SEAWEED_VERSION)/bin/weed
RIE := $(TOOLS)/rie-$(RIE_VERSION)/aws-lambda-rie
LINT := $(TOOLS)/lint-$(LINT_VERSION)/golangci-lint
ACTIONLINT := $(TOOLS)/actionlint-$(ACTIONLINT_VERSION)/actionlint
GORELEASER := $(TOOLS)/goreleaser-$(GORELEASER_VERSION)/bin/goreleaser
GOVULNCHECK := $(TOOLS)/govulncheck-$(GOVULNCHECK_VERSION)/govulncheck

# A SAM CLI that the user has installed comes first.
export PATH := $(PATH):$(dir $(SAM))

.PHONY: tools
tools: $(SAM) $(MOTO) $(MINISTACK) $(VERIFYPROBLEM) $(SOLVERS) $(SEAWEED) $(RIE) $(LINT) $(ACTIONLINT) $(GORELEASER) $(GOVULNCHECK) ## Install the pinned tools

pip-install = python3 -m venv $(dir $(@D)) && $(@D)/pip install --quiet --disable-pip-version-check

define conda-install
@command -v micromamba >/dev/null || { echo '$(1) comes from conda-forge: install micromamba' >&2; exit 1; }
micromamba create --quiet --yes --prefix $(dir $(@D)) --override-channels -c conda-forge $(1)=$(2)
endef

$(SAM):
	$(pip-install) aws-sam-cli==$(SAM_VERSION)

$(MOTO):
	$(pip-install) 'moto[server]==$(MOTO_VERSION)'

# Start it only through test/deploy/emulator.py, which keeps it on loopback.
$(MINISTACK):
	$(pip-install) ministack==$(MINISTACK_VERSION) aws-sam-translator==$(SAM_TRANSLATOR_VERSION)

$(VERIFYPROBLEM):
	$(pip-install) problemtools==$(PROBLEMTOOLS_VERSION)

# Both are libraries, so no program of theirs shows that they are there.
$(SOLVERS):
	$(pip-install) ortools==$(ORTOOLS_VERSION) graphillion==$(GRAPHILLION_VERSION)
	touch $@

$(SEAWEED):
	$(call conda-install,seaweedfs,$(SEAWEED_VERSION))

$(GORELEASER):
	$(call conda-install,goreleaser,$(GORELEASER_VERSION))

$(RIE):
	GOBIN=$(@D) go install github.com/aws/aws-lambda-runtime-interface-emulator/cmd/aws-lambda-rie@$(RIE_VERSION)

$(LINT):
	GOBIN=$(@D) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

$(ACTIONLINT):
	GOBIN=$(@D) go install github.com/rhysd/actionlint/cmd/actionlint@$(ACTIONLINT_VERSION)

$(GOVULNCHECK):
	GOBIN=$(@D) go install golang.org/x/vuln/cmd/govulncheck@$(GOVULNCHECK_VERSION)
