# `sam build` runs this from the root of the project, for Architecture=x86_64.
LAMBDA_ARCH := amd64
include Makefile
