// Package deploy deploys template.yaml on MiniStack, with IAM enforced, and uses
// the stack as its users would. `make test-deploy` runs it.
//
// The template goes in as it is written, but for where each function's code lies.
// Whatever the emulator needs is done to the emulator, and emulator.py lists it.
//
// testdata/first-release.yaml is the template of commit 0da329f. It stands for the
// stacks that users already have, so it never changes.
package deploy
