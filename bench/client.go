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

// client times submit and status of a folder, against what their requests need.
// The inputs are solved beforehand, so that the time is the command's own and not
// the local functions'.
func (b *bench) client() {
	s := must(local.Start(b.ctx, local.Options{Name: "client", Idle: true}))
	defer s.Close()
	folder := filepath.Join(b.scratch, "week")
	check(os.Mkdir(folder, 0o700))
	defer os.RemoveAll(folder)
	var keys []string
	for i := range clientFiles {
		input, _ := b.generate(gen.Contest, 10, uint64(i))
		name := fmt.Sprint(i, ".in")
		check(os.WriteFile(filepath.Join(folder, name), []byte(input+terminator), 0o600))
		keys = append(keys, b.put(s.Bucket, "inputs/week/"+name, input+terminator).Key)
	}
	must(s.Functions["SolveFunction"].Invoke(b.ctx, local.PutEvent(s.Name, keys...)))

	var listings, others traffic
	proxy := httputil.NewSingleHostReverseProxy(must(url.Parse(s.URL)))
	proxy.Transport = &http.Transport{MaxIdleConnsPerHost: 2 * client.Workers}
	slow := httptest.NewServer(local.Buffered(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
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
	for name, value := range map[string]string{"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test", "AWS_EC2_METADATA_DISABLED": "true"} {
		check(os.Setenv(name, value))
	}
	heading("Command", "Pages listed", "Other requests", "Time", "The delays alone", "With the server's own time")
	for _, args := range [][]string{{"submit", folder, "--bucket", s.Name}, {"status", "s3://" + s.Name}} {
		best := time.Hour
		var served time.Duration
		for range 3 {
			listings = traffic{}
			others = traffic{}
			var spent cost
			b.measure(&spent, append(args, "--endpoint-url", slow.URL)...)
			if spent.took < best {
				best = spent.took
				served = time.Duration(inTurn(listings.served.Load(), others.served.Load()))
			}
		}
		delays := addedDelay * time.Duration(inTurn(listings.requests.Load(), others.requests.Load()))
		fmt.Printf("| %s | %d | %d | %v | %v, %.2f× | %v, %.2f× |\n", args[0], listings.requests.Load(), others.requests.Load(),
			short(best), short(delays), best.Seconds()/delays.Seconds(), short(served), best.Seconds()/served.Seconds())
	}
}

// A traffic counts requests of one kind, and the nanoseconds that they took to serve.
type traffic struct{ requests, served atomic.Int64 }

// inTurn divides what requests cost by how many are under way at once. The pages
// of a listing come one after another, and inputs/ and outputs/ are listed together.
func inTurn(listings, others int64) int64 { return listings/2 + others/client.Workers }
