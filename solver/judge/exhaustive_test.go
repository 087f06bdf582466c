//go:build mutants

package judge

import "testing"

func TestManyReformattedInputs(t *testing.T) { checkReformattedInputs(t, 4000) }

func TestManyCorruptInputs(t *testing.T) { checkCorruptInputs(t, 600) }
