package grade

import (
	"testing"

	"example.com/tempter/internal/files/store"
	"example.com/tempter/test/storetest"
)

func TestARunSolvesWhatWasRefusedForItsSize(t *testing.T) {
	for name, s := range map[string]store.Store{"bucket": new(storetest.Memory), "folder": store.NewDir(t.TempDir())} {
		t.Run(name, func(t *testing.T) {
			storetest.WriteOldSizeRefusal(t, s, "a")
			storetest.Write(t, s, "submissions/ann/a.out", "YES\n")
			r := gradeAt(t, s, 2, "")
			expectEqual(t, "the cases", r.Inputs[0].Cases, 1)
			storetest.Expect(t, s, "outputs/a.out", "YES\n")
			storetest.Expect(t, s, "outputs/a.err", storetest.None)
			storetest.Expect(t, s, "outputs/a.err~", storetest.None)
		})
	}
}
