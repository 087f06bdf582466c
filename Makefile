.DEFAULT_GOAL := help
include infra/tools.mk infra/deploy.mk

export SAM_CLI_TELEMETRY := 0

PORT ?= 4566
LAMBDA_OS ?= linux
LAMBDA_ARCH ?= arm64
# `sam build` runs make in a copy without .git, but names the original's makefile.
VERSION ?= $(shell git -C "$$(dirname '$(SAM_MAKEFILE)')" describe --tags --always --dirty 2>/dev/null)
# GOAMD64=v2, which every x86 processor since 2011 meets, lets the solver use POPCNT
# without a check at run time. .goreleaser.yml repeats the build flags.
GO_BUILD := CGO_ENABLED=0 GOAMD64=v2 go build -trimpath -buildvcs=false

.PHONY: help build run local invoke run-grading dist test test-race test-mutants test-long test-aws test-deploy test-sam test-browser test-package cover lint vuln fuzz bench clean bin/stack

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-13s %s\n", $$1, $$2 }' Makefile infra/deploy.mk infra/tools.mk

build: build-cli ## Build the command line, bin/tempter

# FILE and EVENT reach the shell as variables, so that any name stays one word.
run: bin/stack ## Send a file through the local stack, and print its answers [FILE=path] [PARAMS='Name=value …']
	@exec bin/stack run "$${FILE:-examples/sample.in}" "$$PARAMS"

local: bin/stack ## Keep the local stack running [PORT=4566] [PARAMS='Name=value …']
	@exec bin/stack local $(PORT) "$$PARAMS"

invoke: bin/stack ## Run `sam local invoke` against the local stack [EVENT=events/….json | FILE=path]
	@exec bin/stack invoke "$$EVENT" "$$FILE"

run-grading: bin/stack ## Grade the example course on the local stack, as the schedule would
	@exec bin/stack grading

# --snapshot needs no tag or remote, and publishes nothing. A zip holds local times,
# so TZ keeps the machine's zone out of it.
dist: $(GORELEASER) ## Build the release archives into dist/
	TZ=UTC VERSION='$(VERSION)' $(GORELEASER) release --snapshot --clean
	rm -rf dist
	mkdir dist
	cp bin/goreleaser/*.tar.gz bin/goreleaser/*.zip bin/goreleaser/checksums.txt dist/

# -count=1: Go's test cache cannot see the binaries that tests build and run.
# -short: the fault simulations run a tenth of their seeds; test-mutants runs them all.
# GOGC: the linker and the tests otherwise spend much of their time collecting garbage.
# test/faults starts first, so that its wait for a real timeout overlaps other packages.
test: ## Run the tests that need only Go and make
	GOGC=400 go test -count=1 -short ./test/faults ./...

test-race: ## Run them under the race detector
	go test -count=1 -race -short ./...

test-mutants: ## Run the mutation tests, and the slow tests: exhaustive, many-seed and of heavy files
	go test -count=1 -timeout 30m -tags mutants ./test/mutants ./solver/... ./internal/...
	go test -count=1 -timeout 30m -tags mutants -run Split ./test/e2e

test-long: ## Run a million fault schedules against the code that writes results, and grade 100,000 damaged classes
	go test -count=1 -timeout 60m ./internal/pipeline/split -run Promise -schedules 1000000
	GOGC=400 go test -count=1 -timeout 60m ./test/marks -classes 100000

test-aws: $(MOTO) $(SEAWEED) $(RIE) ## Test the real binary against moto, SeaweedFS and AWS's runtime emulator
	MOTO=$(MOTO) SEAWEED=$(SEAWEED) RIE=$(RIE) go test -count=1 -tags aws ./test/emulators

test-deploy: $(MINISTACK) $(SAM) ## Deploy the template on MiniStack, with IAM enforced, and use the stack
	PATH="$(dir $(SAM)):$$PATH" MINISTACK_PYTHON=$(dir $(MINISTACK))python go test -count=1 -tags deploy ./test/deploy

test-sam: $(SAM) ## Validate, build and invoke with the real SAM CLI; needs Docker [DOCKER_WRAPPER=program]
	go mod download
	PATH="$(dir $(SAM)):$$PATH" $(DOCKER_WRAPPER) go test -count=1 -timeout 30m -tags sam -run SAM ./test/e2e

test-browser: ## Test the HTML report in Chromium; needs poppler-utils too [CHROMIUM=path]
	go test -count=1 -timeout 30m -tags browser ./test/browser

test-package: $(VERIFYPROBLEM) ## Check problem packages with the real verifyproblem; needs g++
	VERIFYPROBLEM=$(VERIFYPROBLEM) go test -count=1 -timeout 30m -tags icpc ./internal/setter/icpc

cover: ## Write bin/cover.out, and print the share of statements that the tests run
	@mkdir -p bin
	go test -count=1 -coverpkg=./cmd/...,./internal/...,./solver/... -coverprofile=bin/cover.out ./cmd/... ./internal/... ./solver/...
	@go tool cover -func=bin/cover.out | awk '/^total:/ { print "total:", $$NF }'

lint: $(LINT) $(ACTIONLINT) $(GORELEASER) ## Run go vet and golangci-lint, and check the workflow and the release settings
	go vet -tags aws,sam,browser,deploy,icpc,mutants ./...
	$(LINT) run
	$(ACTIONLINT) .github/workflows/*.yml
	$(GORELEASER) check

vuln: $(GOVULNCHECK) ## Look for known vulnerabilities; needs the network
	$(GOVULNCHECK) ./...

fuzz: ## Fuzz the reader [FUZZTIME=10m]
	go test ./solver/judge -run '^$$' -fuzz FuzzReader -fuzzminimizetime 100x -fuzztime $(or $(FUZZTIME),10m)

# Only the part `wide` needs the baseline solvers.
bench: build $(if $(findstring wide,$(or $(ONLY),wide)),$(SOLVERS)) ## Measure speed, memory and scale [PEER=path] [MAZES=folder] [SAMPLE=50] [SEED=1] [CLIMB=1m] [ONLY=solver,wide,climb,stream,pipeline,split,soak,client,retry,grading,downloads,personal,million]
	@GOAMD64=v2 go run ./bench -peer "$$PEER" -python '$(dir $(SOLVERS))python' -mazes "$$MAZES" -sample "$${SAMPLE:-50}" -seed "$${SEED:-1}" -climb-for "$${CLIMB:-1m}" -only "$$ONLY"

clean: ## Remove what was built
	rm -rf bin dist .aws-sam

bin/stack:
	@$(GO_BUILD) -o $@ ./infra/stack

# `sam build` and the local stack call the rules of the two functions.
build-cli:
	$(GO_BUILD) -ldflags '-s -w -X main.version=$(VERSION)' -o '$(or $(ARTIFACTS_DIR),bin)/' ./cmd/tempter

lambda = GOOS=$(LAMBDA_OS) GOARCH=$(LAMBDA_ARCH) $(GO_BUILD) -tags lambda.norpc -ldflags '-s -w -X example.com/tempter/internal/lambda/metric.version=$(VERSION)' -o '$(ARTIFACTS_DIR)/bootstrap'

build-SolveFunction:
	$(lambda) ./functions/solve

build-GradeFunction:
	$(lambda) ./functions/grade
