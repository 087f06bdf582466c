package results

import (
	"context"
	"testing"

	"example.com/tempter/internal/files/store"
	"example.com/tempter/test/storetest"
)

func unreadable(s store.Store, unreadableKey string, err error) store.Store {
	return storetest.Unreadable(s, func(key string) error {
		if key == unreadableKey {
			return err
		}
		return nil
	})
}

func TestAnInputThatCannotBeReadIsRefusedUntilItCan(t *testing.T) {
	for _, why := range []store.ObjectError{store.ErrArchived, store.ErrCustomerKey} {
		s := bucket(t, "inputs/a.in", storetest.Yes)
		update(t, unreadable(s, "inputs/a.in", why), "inputs/a.in", Refused)
		storetest.Expect(t, s, "outputs/a.err", "inputs/a.in: "+string(why)+"\n")

		update(t, s, "inputs/a.in", Answered)
		storetest.Expect(t, s, "outputs/a.err", storetest.None)

		update(t, unreadable(s, "inputs/a.in", why), "inputs/a.in", Current)
		storetest.Expect(t, s, "outputs/a.out", "YES\n")
	}
}

func TestANeighbourThatCannotBeReadStillConflicts(t *testing.T) {
	s := bucket(t, "inputs/a", storetest.Yes, "inputs/a.in", storetest.Yes)
	expectNeedsRename(t, unreadable(s, "inputs/a", store.ErrCustomerKey), "inputs/a.in")
}

// Equal answers have equal ETags, so the slow worker's condition does not keep it from
// deleting the answers to the restored input.
func TestASlowRefusalDoesNotOutlastARestore(t *testing.T) {
	s := bucket(t, "inputs/a.in", storetest.No)
	update(t, s, "inputs/a.in", Answered)
	storetest.Write(t, s, "inputs/a.in", "\n"+storetest.No)

	isRestored := false
	slow := storetest.Hooked{Store: s, Hook: func(_ context.Context, verb, key string, call func() error) error {
		if verb == "GET" && key == "inputs/a.in" && !isRestored {
			return store.ErrArchived
		}
		if (verb == "PUT" || verb == "DELETE") && !isRestored {
			isRestored = true
			update(t, s, "inputs/a.in", Answered)
		}
		return call()
	}}
	update(t, slow, "inputs/a.in", Answered)
	storetest.Expect(t, s, "outputs/a.out", "NO\n")
	storetest.Expect(t, s, "outputs/a.err", storetest.None)
}
