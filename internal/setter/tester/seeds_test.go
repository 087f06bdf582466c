//go:build mutants

package tester

import (
	"fmt"
	"testing"
)

func TestTwentySeedsCatchEveryBug(t *testing.T) {
	for seed := range uint64(20) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			checkSuite(t, seed)
		})
	}
}
