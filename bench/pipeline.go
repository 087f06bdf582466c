package main

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"example.com/tempter/infra/local"
	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/pipeline/client"
	"example.com/tempter/internal/setter/gen"
	"example.com/tempter/test/proctest"
)

func (b *bench) put(s store.Store, key, content string) (etag string) {
	return must(s.Put(b.ctx, key, store.PutInput{Body: strings.NewReader(content)}))
}

// hasOutput reports whether an input's output equals want.
func (b *bench) hasOutput(s store.Store, key, want string) bool {
	outKey, _ := layout.ResultKeys(key)
	object, err := s.Get(b.ctx, outKey)
	if errors.Is(err, store.ErrNotFound) {
		return false
	}
	check(err)
	defer object.Close()
	return string(must(io.ReadAll(object.Body))) == want
}

// pipeline measures the solve function on the local stack.
func (b *bench) pipeline() {
	var requests, delay atomic.Int64
	countAndDelay := func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			requests.Add(1)
			time.Sleep(time.Duration(delay.Load()))
			next.ServeHTTP(w, r)
		})
	}
	s := must(local.Start(b.ctx, local.Options{Name: "direct", NoPolling: true, Middleware: countAndDelay}))
	defer s.Close()
	solve := s.Functions["SolveFunction"]
	invoke := func(keys ...string) time.Duration {
		return timed(func() { must(solve.Invoke(b.ctx, local.PutEvent(s.Name, keys...))) })
	}
	printHeader("What", "Measured")
	for _, function := range []string{"SolveFunction", "GradeFunction"} {
		binary := must(local.BuildFunction(b.ctx, "", function))
		size := must(os.Stat(binary)).Size()
		fmt.Printf("| %s's binary | %.1f MB |\n", function, float64(size)/1e6)
	}
	coldStart := median(21, func(int) time.Duration {
		solve.Kill()
		return invoke("not-an-input")
	})
	fmt.Printf("| From starting the process to its first response | %v |\n", round3(coldStart))

	small, _ := b.generate(gen.Contest, 100, 0)
	small += terminator
	b.put(s.Bucket, "inputs/new.in", small)
	for _, what := range []string{"a new small file", "its duplicate"} {
		requests.Store(0)
		invoke("inputs/new.in")
		fmt.Printf("| S3 requests for %s | %d |\n", what, requests.Load())
	}

	delay.Store(int64(20 * time.Millisecond))
	for _, size := range []int{1, 10} {
		took := median(9, func(try int) time.Duration {
			var keys []string
			for i := range size {
				key := fmt.Sprintf("inputs/%d/%d/%d.in", size, try, i)
				b.put(s.Bucket, key, small)
				keys = append(keys, key)
			}
			return invoke(keys...)
		})
		fmt.Printf("| A batch of %d, with 20 ms added to each request | %v |\n", size, round3(took))
	}
	delay.Store(0)
	b.latency(small)

	block, answers := b.generate(gen.Contest, 50_000, 0)
	repeats := 1e9/len(block) + 1
	b.put(s.Bucket, "inputs/large.in", strings.Repeat(block, repeats)+terminator)
	solve.Kill()
	took := invoke("inputs/large.in")
	if !b.hasOutput(s.Bucket, "inputs/large.in", strings.Repeat(answers, repeats)) {
		check(errors.New("the large file's output is wrong"))
	}
	fmt.Printf("| A 1 GB input | %v, in %.0f MB |\n", round3(took), must(proctest.PeakMB(solve.PIDs()[0])))
	check(s.Bucket.Delete(b.ctx, "inputs/large.in", ""))
}

// latency prints the time from an upload to its answer, through the queue.
func (b *bench) latency(input string) {
	s := must(local.Start(b.ctx, local.Options{Name: "live"}))
	defer s.Close()
	took := median(51, func(i int) time.Duration {
		return timed(func() {
			key := fmt.Sprint("inputs/", i)
			etag := b.put(s.Bucket, key, input)
			check(s.WaitForResults(b.ctx, key, etag, func(client.Results) error { return nil }))
		})
	})
	fmt.Printf("| From upload to answer, by the queue | %v |\n", round3(took))
}

// soak overwrites inputs while they are in flight, and kills the function.
func (b *bench) soak() {
	const uploads = 5000
	s := must(local.Start(b.ctx, local.Options{Name: "soak"}))
	defer s.Close()
	rng := rand.New(rand.NewPCG(b.seed, 0))
	want := map[string]string{}
	var overwritten, kills int
	upload := func(i int, variant uint64) {
		input, answers := b.generate(gen.Contest, 64, variant)
		key := fmt.Sprintf("inputs/%d.in", i)
		b.put(s.Bucket, key, input+terminator)
		want[key] = answers
	}
	took := timed(func() {
		for i := range uploads {
			upload(i, uint64(i))
			if i%10 == 9 {
				overwritten++
				upload(i-rng.IntN(3), uint64(uploads+i))
			}
			// With many more kills, some message would be killed on all its tries.
			if i%200 == 100 {
				kills++
				s.Functions["SolveFunction"].Kill()
			}
		}
		check(s.Drain(b.ctx, "SolveQueue"))
	})
	right := 0
	for key, answers := range want {
		if b.hasOutput(s.Bucket, key, answers) {
			right++
		}
	}
	dead := must(s.QueueDepth(b.ctx, "SolveDeadLetterQueue"))
	printHeader("Uploads", "Overwritten", "Kills", "Right", "Dead letters", "Time")
	fmt.Printf("| %d | %d | %d | %d | %d | %v |\n", uploads, overwritten, kills, right, dead, round3(took))
	if right != uploads {
		check(errors.New("an output is wrong or missing"))
	}
	if dead > 0 {
		check(errors.New("a message went to the dead-letter queue"))
	}
}
