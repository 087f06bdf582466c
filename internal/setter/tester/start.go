package tester

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"example.com/tempter/internal/files/layout"
)

// startError says why a command cannot start, and what to type instead if that is clear.
func startError(command string, err error) error {
	name := layout.Printable(command)
	switch strings.ToLower(filepath.Ext(command)) {
	case ".c", ".cc", ".cpp", ".cxx", ".cs", ".go", ".java", ".kt", ".pas", ".rs":
		return fmt.Errorf("the program cannot start: %s is source code; compile it first, and test the program that this makes", name)
	case ".py", ".js", ".rb":
		return fmt.Errorf("the program cannot start: %w; put its interpreter before %s", err, name)
	}
	stat, statErr := os.Stat(command)
	isFile := statErr == nil && stat.Mode().IsRegular()
	switch {
	case isFile && errors.Is(err, exec.ErrNotFound):
		return fmt.Errorf("the program cannot start: %w; for the file in this folder, write ./%s", err, name)
	case isFile && errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("the program cannot start: %w; make it executable, or put its interpreter before it", err)
	}
	return fmt.Errorf("the program cannot start: %w", err)
}
