# `sam build` runs this from the root of the project, for Architecture=x86_64.
LAMBDA_ARCH := amd64
SAM_MAKEFILE := $(strip $(MAKEFILE_LIST))
include infra/sam.mk
