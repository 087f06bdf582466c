// Package deploy deploys template.yaml on MiniStack, with IAM enforced, and uses
// the stack as its users would. Start with `make test-deploy`, and deploy_test.go.
//
// The template is deployed unchanged, except for each function's CodeUri. Every
// workaround is applied to the emulator instead, in emulator.py.
//
// testdata has the template of each release, named after its commit. They represent
// the stacks that users already have, so they never change.
package deploy
