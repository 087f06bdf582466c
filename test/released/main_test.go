package released_test

import (
	"testing"

	"example.com/tempter/test/blackbox"
)

func TestMain(m *testing.M) { blackbox.Main(m) }
