package assign

import (
	"fmt"
	"strings"
	"testing"

	"example.com/tempter/internal/files/store"
	"example.com/tempter/test/storetest"
)

// worksheet returns a Moodle worksheet of rows such as "7,S One,s@x".
func worksheet(rows ...string) string {
	return "Identifier,Full name,Email address,Grade\nParticipant " + strings.Join(rows, ",\nParticipant ") + ",\n"
}

// expectFolders assigns to a class, and checks the folder of each person's input.
func expectFolders(t *testing.T, s store.Store, list, want string, wantWritten int) {
	t.Helper()
	a := assignment(t, s, list, 10)
	counts, _ := write(t, a)
	var folders []string
	for _, key := range a.keys {
		folders = append(folders, strings.Split(key, "/")[2])
	}
	if strings.Join(folders, " ") != want || counts.Written != wantWritten {
		t.Errorf("the folders are %q with %d written, want %q with %d", folders, counts.Written, want, wantWritten)
	}
}

func TestAnInputStaysWithItsPersonWhenTheIDsChange(t *testing.T) {
	s := new(storetest.Memory)
	expectFolders(t, s, worksheet("1,S Same,a@x", "2,S Same,b@x", "3,U Three,u@x"), "1 2 3", 3)
	expectFolders(t, s, worksheet("1,S Same,b@x", "2,S Renamed,a@x", "3,V Joiner,v@x"), "2 1 3+2", 1)
	expectFolders(t, s, "id,name,email\nu,U Three,U@X\nv,V Joiner,v@x\n", "3 3+2", 0)
}

func TestAnInputWithoutARecordIsFoundByAnOlderList(t *testing.T) {
	first := worksheet("1,S One,s@x", "2,T Two,t@x")
	for _, kept := range []string{"roster.csv", "submissions/week1.csv", "handouts/w/a_1.zip"} {
		t.Run(kept, func(t *testing.T) {
			s := new(storetest.Memory)
			old := assignment(t, s, first, 10)
			write(t, old)
			storetest.Check(t, s.Delete(t.Context(), "inputs/.owners/w/a_1/1.json", ""))
			if strings.HasSuffix(kept, ".zip") {
				_, err := old.PutHandout(t.Context(), nil)
				storetest.Check(t, err)
			} else {
				storetest.Write(t, s, kept, first)
			}
			expectFolders(t, s, worksheet("21,T Two,t@x", "22,S One,s@x", "23,U Three,u@x"), "2 1 23", 1)
		})
	}
}

func TestARecordFromALaterReleaseIsRefused(t *testing.T) {
	s := new(storetest.Memory)
	storetest.Write(t, s, "inputs/.owners/w/a_1/1.json", `{"version":2}`)
	_, err := assignment(t, s, class(0, 1), 10).Write(t.Context())
	if !strings.Contains(fmt.Sprint(err), "a later release") {
		t.Errorf("the error is %v", err)
	}
}

func TestANewFileThatMayBeASecondOneIsCounted(t *testing.T) {
	first := worksheet("1,S One,s@x", "2,T Two,t@x")
	for second, want := range map[string]int{
		worksheet("11,S One,new@x", "12,T Two,t@x"): 1, // a changed address
		worksheet("11,S Married,", "12,T Two,"):     1, // a changed name
		worksheet("11,U Three,u@x", "12,T Two,t@x"): 1, // one has left, and one has joined, or all has changed
		worksheet("3,S One,new@x", "2,T Two,t@x"):   0, // a namesake has, in the same worksheet
	} {
		s := new(storetest.Memory)
		write(t, assignment(t, s, first, 10))
		counts, _ := write(t, assignment(t, s, second, 10))
		if counts != (Counts{Written: 1, Existing: 1, MayHaveAnother: want}) {
			t.Errorf("with %q, the counts are %+v", second, counts)
		}
	}
}

func TestAnInputStaysWithAnIDWhoseAddressChanges(t *testing.T) {
	s := new(storetest.Memory)
	expectFolders(t, s, worksheet("1,S One,s@x"), "1", 1)
	expectFolders(t, s, worksheet("11,S One,s@x"), "1", 0)
	expectFolders(t, s, worksheet("11,S One,new@x"), "1", 0)
}
