package released_test

import (
	"testing"

	"example.com/tempter/infra/blackbox"
)

func TestMain(m *testing.M) { blackbox.Main(m) }
