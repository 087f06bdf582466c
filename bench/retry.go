package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"

	"example.com/tempter/infra/cfn"
	"example.com/tempter/infra/local"
	"example.com/tempter/internal/setter/gen"
)

const retryFiles = 20_000

// retry times `tempter retry` on files that sent no event, and then the wait for their answers.
func (b *bench) retry() {
	var byFunction, listings, sends, others atomic.Int64
	s := must(local.Start(b.ctx, local.Options{Name: "retry", NoPolling: true, Middleware: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			byFunction.Add(1)
			next.ServeHTTP(w, r)
		})
	}}))
	defer s.Close()
	for i := range retryFiles {
		input, _ := b.generate(gen.Contest, 10, uint64(i))
		b.put(s.Bucket, fmt.Sprint("inputs/", i, ".in"), input+terminator)
		if i%100 == 0 { // the emulator's queues are slow when they are long
			check(s.Purge(b.ctx, "SolveQueue"))
		}
	}
	check(s.Purge(b.ctx, "SolveQueue"))

	proxy := httputil.NewSingleHostReverseProxy(must(url.Parse(s.URL)))
	counting := httptest.NewServer(local.BufferRequests(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Query().Has("list-type"):
			listings.Add(1)
		case r.Method == http.MethodPost:
			sends.Add(1)
		default:
			others.Add(1)
		}
		proxy.ServeHTTP(w, r)
	})))
	defer counting.Close()
	useDummyCredentials()
	var used usage
	b.measure(&used, "retry", "s3://"+s.Name, "--queue", cfn.QueueURL(s.Name+"-SolveQueue"), "--endpoint-url", counting.URL)
	check(s.StartPolling(b.ctx))
	solving := timed(func() { check(s.Drain(b.ctx, "SolveQueue")) })
	b.measure(new(usage), "status", "s3://"+s.Name, "--endpoint-url", s.URL) // which fails unless all are answered

	printHeader("Files", "`retry`", "Its pages listed", "Its requests to SQS", "Its other requests", "Until all are answered", "The function's requests")
	fmt.Printf("| %d | %v | %d | %d | %d | %v | %d |\n", retryFiles, round3(used.took), listings.Load(), sends.Load(), others.Load(), round3(solving), byFunction.Load())
}
