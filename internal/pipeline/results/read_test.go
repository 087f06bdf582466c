package results

import (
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
