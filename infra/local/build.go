package local

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
)

// BuildFunction compiles the function with that logical ID for this machine, with
// the Makefile rule that `sam build` uses, and returns the binary's path.
func BuildFunction(ctx context.Context, root, function string) (string, error) {
	return buildOnce(ctx, root, "build-"+function, filepath.Join("bin", function, "bootstrap"))
}

// BuildCLI compiles the command line as `make build` does, and returns its path.
func BuildCLI(ctx context.Context, root string) (string, error) {
	return buildOnce(ctx, root, "build-cli", filepath.Join("bin", "tempter"))
}

var (
	buildMu sync.Mutex
	built   = map[string]bool{} // by the binary's absolute path
)

// buildOnce builds a binary unless this process already has. Even a build with
// nothing to do takes longer than most tests.
func buildOnce(ctx context.Context, root, target, name string) (string, error) {
	binary, err := filepath.Abs(filepath.Join(root, name))
	if err != nil {
		return "", err
	}
	buildMu.Lock()
	defer buildMu.Unlock()
	if built[binary] {
		return binary, nil
	}
	err = build(ctx, root, target, binary)
	if err != nil {
		return "", err
	}
	built[binary] = true
	return binary, nil
}

// build runs a Makefile target in a temporary directory, and renames its product to
// binary. So several processes can build and run the same binary at once.
func build(ctx context.Context, root, target, binary string) error {
	err := os.MkdirAll(filepath.Dir(binary), 0o755)
	if err != nil {
		return err
	}
	tempDir, err := os.MkdirTemp(filepath.Dir(binary), "build")
	if err != nil {
		return err
	}
	defer os.RemoveAll(tempDir)
	tempBinary := filepath.Join(tempDir, filepath.Base(binary))
	// Go skips the linker if it finds an up-to-date binary, and unlinks a stale one
	// before it writes. If this hard link fails, the build is only slower.
	_ = os.Link(binary, tempBinary)
	cmd := exec.CommandContext(ctx, "make", "-C", cmp.Or(root, "."), target,
		"ARTIFACTS_DIR="+tempDir, "LAMBDA_OS="+runtime.GOOS, "LAMBDA_ARCH="+runtime.GOARCH)
	output, err := cmd.CombinedOutput()
	if err != nil {
		return fmt.Errorf("make %s: %w\n%s", target, err, output)
	}
	return os.Rename(tempBinary, binary)
}
