package faults_test

import (
	"flag"
	"log"
	"testing"

	"example.com/tempter/test/blackbox"
)

func TestMain(m *testing.M) {
	// Several tests only wait, for a stall or a retry, so all start at once and
	// their waits overlap. A -parallel flag still overrides this.
	err := flag.Set("test.parallel", "32")
	if err != nil {
		log.Fatal(err)
	}
	blackbox.Main(m)
}
