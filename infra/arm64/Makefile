# `sam build` runs this from the root of the project, for Architecture=arm64.
LAMBDA_ARCH := arm64
SAM_MAKEFILE := $(strip $(MAKEFILE_LIST))
include infra/sam.mk
