package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"example.com/tempter/infra/local"
	"example.com/tempter/internal/pipeline/client"
	"example.com/tempter/internal/setter/gen"
)

const (
	clientFiles = 5000
	addedDelay  = 20 * time.Millisecond
)

// client times submit and status of a folder, and compares that with the time
// that their requests alone must take.
// The inputs are solved beforehand, so that the time is the command's own and not
// the local functions'.
func (b *bench) client() {
	s := must(local.Start(b.ctx, local.Options{Name: "client", NoPolling: true}))
	defer s.Close()
	folder := filepath.Join(b.tempDir, "week")
	check(os.Mkdir(folder, 0o700))
	defer os.RemoveAll(folder)
	var keys []string
	for i := range clientFiles {
		input, _ := b.generate(gen.Contest, 10, uint64(i))
		name := fmt.Sprint(i, ".in")
		check(os.WriteFile(filepath.Join(folder, name), []byte(input+terminator), 0o600))
		key := "inputs/week/" + name
		b.put(s.Bucket, key, input+terminator)
		keys = append(keys, key)
	}
	must(s.Functions["SolveFunction"].Invoke(b.ctx, local.PutEvent(s.Name, keys...)))

	var listings, others requestStats
	proxy := httputil.NewSingleHostReverseProxy(must(url.Parse(s.URL)))
	proxy.Transport = &http.Transport{MaxIdleConnsPerHost: 2 * client.Workers}
	slow := httptest.NewServer(local.BufferRequests(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		kind := &others
		if r.URL.Query().Has("list-type") {
			kind = &listings
		}
		kind.requests.Add(1)
		kind.served.Add(int64(timed(func() {
			time.Sleep(addedDelay)
			proxy.ServeHTTP(w, r)
		})))
	})))
	defer slow.Close()
	useDummyCredentials()
	printHeader("Command", "Pages listed", "Other requests", "Time", "The delays alone", "With the server's own time")
	for _, args := range [][]string{{"submit", folder, "--bucket", s.Name}, {"status", "s3://" + s.Name}} {
		best := time.Hour
		var served time.Duration
		for range 3 {
			listings = requestStats{}
			others = requestStats{}
			var used usage
			b.measure(&used, append(args, "--endpoint-url", slow.URL)...)
			if used.took < best {
				best = used.took
				served = time.Duration(criticalPath(listings.served.Load(), others.served.Load()))
			}
		}
		delays := addedDelay * time.Duration(criticalPath(listings.requests.Load(), others.requests.Load()))
		fmt.Printf("| %s | %d | %d | %v | %v, %.2f× | %v, %.2f× |\n", args[0], listings.requests.Load(), others.requests.Load(),
			round3(best), round3(delays), best.Seconds()/delays.Seconds(), round3(served), best.Seconds()/served.Seconds())
	}
}

// requestStats counts requests of one kind, and the nanoseconds that they took to serve.
type requestStats struct{ requests, served atomic.Int64 }

// criticalPath divides the cost of requests by how many run concurrently. The pages
// of a listing are sequential, and inputs/ and outputs/ are listed concurrently.
func criticalPath(listings, others int64) int64 { return listings/2 + others/client.Workers }

func useDummyCredentials() {
	for name, value := range map[string]string{"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test", "AWS_EC2_METADATA_DISABLED": "true"} {
		check(os.Setenv(name, value))
	}
}
