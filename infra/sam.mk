# The rules of `sam build`, which runs make in a copy of the project.
include Makefile

# `sam local invoke` runs an x86_64 copy of each function, whatever is to be deployed:
# Docker on a Mac emulates x86_64, but Docker on Linux does not emulate arm64.
# The copy lies beside the function's folder, so `sam deploy` does not upload it.
build-SolveFunction build-GradeFunction: build-%: local-%

local-%:
	$(MAKE) build-$* LAMBDA_ARCH=amd64 VERSION='$(VERSION)' ARTIFACTS_DIR='$(ARTIFACTS_DIR)/../local/$*'
