package tester

import (
	"errors"
	"fmt"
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
	_, statErr := os.Stat(command)
	if errors.Is(err, exec.ErrNotFound) && statErr == nil {
		return fmt.Errorf("the program cannot start: %w; for the file in this folder, write ./%s", err, name)
	}
	return fmt.Errorf("the program cannot start: %w", err)
}
