// Package deploy deploys template.yaml on MiniStack, with IAM enforced, and uses
// the stack as its users would. Start with `make test-deploy`, and deploy_test.go.
//
// The template is deployed unchanged, except for each function's CodeUri. Every
// workaround is applied to the emulator instead, in emulator.py.
//
// testdata/first-release.yaml is the template of commit 0da329f. It represents the
// stacks that users already have, so it never changes.
package deploy
