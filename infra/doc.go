// Package infra holds what deploys or runs the stack of template.yaml. Start with
// package local, which runs it without AWS. Package cfn reads the template, the
// command stack is behind `make run`, and tools.mk pins the external tools.
//
// This directory's tests cover the template, the local stack and the Makefile. Those
// of the template check IAM, and values that must agree with each other or with the
// code. They do not repeat its literal settings.
package infra
