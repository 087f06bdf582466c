package client

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"example.com/tempter/test/storetest"
)

// The same content has the same ETag, so the old refusal has the new upload's stamp.
func TestAnUploadWaitsPastARefusalByTheOldSizeLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := new(storetest.Memory)
		storetest.WriteOldSizeRefusal(t, s, "a")
		input, err := s.Head(t.Context(), "inputs/a.in")
		storetest.Check(t, err)
		var answers strings.Builder
		awaited := make(chan error)
		go func() {
			w := Waiter{Store: s, IdleTimeout: time.Minute, Done: func(_ Receipt, r Results, failure error) error {
				return errors.Join(failure, r.Print(&answers, io.Discard))
			}}
			_, err := w.Wait(t.Context(), []Receipt{{Upload: Upload{Key: "inputs/a.in"}, ETag: input.ETag}})
			awaited <- err
		}()
		synctest.Wait()
		solve(t, s, "inputs/a.in")
		storetest.Check(t, <-awaited)
		if answers.String() != "YES\n" {
			t.Errorf("got %q", &answers)
		}
	})
}
