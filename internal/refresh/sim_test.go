package refresh

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"example.com/tempter/internal/layout"
	"example.com/tempter/internal/store"
	"example.com/tempter/internal/store/storetest"
)

// version is an input's content, and the results that it must end up with.
type version struct{ content, out, err string }

var versions = []version{
	{storetest.Yes, "YES\n", storetest.None},
	{"\n" + storetest.Yes, "YES\n", storetest.None}, // another input, but an equal output
	{storetest.No, "NO\n", storetest.None},
	{storetest.Unended, "YES\n", "without 0 0 0"},
	{"Title\n" + storetest.No, "NO\n", "skipped as a title"},
	{storetest.Bad, storetest.None, `"#" is none of`},
	{"", storetest.None, "the file is empty"},
}

// A schedule is one seeded story of uploads, duplicates, faults and crashes.
type schedule struct {
	storetest.Sim
	t       *testing.T
	live    map[string]version
	dead    map[string]bool // keys with a message in the dead-letter queue
	queue   []message
	history []string
}

type message struct {
	key   string
	tries int
}

func (s *schedule) upload(key string, v version) {
	storetest.Write(s.t, s.Store, key, v.content)
	s.live[key], s.history = v, append(s.history, fmt.Sprintf("upload %s %q", key, v.content))
	for range 1 + s.Rand.IntN(3)/2 {
		s.queue = append(s.queue, message{key: key})
	}
}

func (s *schedule) deliver() {
	i := s.Rand.IntN(len(s.queue))
	m := s.queue[i]
	s.queue = append(s.queue[:i], s.queue[i+1:]...)
	s.Start(func(bucket store.Store) error {
		_, err := Update(s.t.Context(), bucket, m.key)
		return err
	}, func(err error) {
		if m.tries++; err != nil && m.tries < 5 {
			s.queue = append(s.queue, m)
		} else if err != nil {
			// Four faults cannot fail five tries, so only a rival explains this.
			s.dead[m.key] = errors.Is(err, ErrNoPlace) || len(s.live) > 1
		}
	})
}

func (s *schedule) play() {
	keys := []string{"inputs/a.in"}
	if s.Rand.IntN(5) == 0 {
		keys = append(keys, "inputs/a.IN")
	}
	favourites := s.Rand.Perm(len(versions))[:2+s.Rand.IntN(2)] // few, so that A, B, A is common
	for uploads := 2 + s.Rand.IntN(4); uploads > 0 || len(s.queue) > 0 || s.Step(); {
		switch dice := s.Rand.IntN(12); {
		case dice == 0 && uploads > 0:
			uploads--
			s.upload(keys[s.Rand.IntN(len(keys))], versions[favourites[s.Rand.IntN(len(favourites))]])
		case dice == 1 && len(keys) == 1 && uploads > 0 && s.Rand.IntN(8) == 0:
			_ = s.Store.Delete(s.t.Context(), keys[0], "")
			delete(s.live, keys[0])
		case dice <= 4 && len(s.queue) > 0:
			s.deliver()
		default:
			s.Step()
		}
	}
}

// broken says how the promise fails, if it does.
func (s *schedule) broken() string {
	out, err := storetest.Read(s.t, s.Store, "outputs/a.out"), storetest.Read(s.t, s.Store, "outputs/a.err")
	for key, v := range s.live {
		if storetest.Read(s.t, s.Store, key) != v.content {
			return "an input was touched"
		}
		// Two inputs that begin at once can end with a result each, one an .err.
		rival := len(s.live) > 1
		outFits := out == v.out || rival && v.out == storetest.None
		errFits := strings.Contains(err, v.err) || rival && v.err == storetest.None && !strings.Contains(err, key)
		if (!outFits || !errFits) && !s.dead[key] {
			return fmt.Sprintf("%s is stale: .out is %q and .err is %q", key, out, err)
		}
	}
	return ""
}

func TestThePromiseHoldsInEverySchedule(t *testing.T) {
	schedules := uint64(10_000)
	if testing.Short() {
		schedules = 1000
	}
	for seed := range schedules {
		s := schedule{t: t, live: map[string]version{}, dead: map[string]bool{}}
		s.Sim = storetest.Sim{Rand: rand.New(rand.NewPCG(seed, 0)), Store: new(storetest.Memory), Faults: int(seed % 5)}
		s.Watch = func(verb, key string) {
			s.history = append(s.history, verb+" "+key)
			if (verb == "PUT" || verb == "DELETE") && !strings.HasPrefix(key, layout.Outputs) {
				t.Errorf("seed %d: %s %s", seed, verb, key)
			}
		}
		if s.play(); s.broken() != "" {
			t.Fatalf("seed %d: %s, after\n%s", seed, s.broken(), strings.Join(s.history, "\n"))
		}
	}
}
