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
	"example.com/tempter/internal/client"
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

	var listings, others atomic.Int64
	proxy := httputil.NewSingleHostReverseProxy(must(url.Parse(s.URL)))
	proxy.Transport = &http.Transport{MaxIdleConnsPerHost: 2 * client.Workers}
	slow := httptest.NewServer(local.Buffered(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Has("list-type") {
			listings.Add(1)
		} else {
			others.Add(1)
		}
		time.Sleep(addedDelay)
		proxy.ServeHTTP(w, r)
	})))
	defer slow.Close()
	for name, value := range map[string]string{"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test", "AWS_EC2_METADATA_DISABLED": "true"} {
		check(os.Setenv(name, value))
	}
	heading("Command", "Pages listed", "Other requests", "They need", "Time", "Ratio")
	for _, args := range [][]string{{"submit", folder, "--bucket", s.Name}, {"status", "s3://" + s.Name}} {
		best := time.Hour
		for range 3 {
			listings.Store(0)
			others.Store(0)
			var spent cost
			b.measure(&spent, append(args, "--endpoint-url", slow.URL)...)
			best = min(best, spent.took)
		}
		// The pages of a listing come one after another, and inputs/ and outputs/ are listed together.
		need := addedDelay * time.Duration(listings.Load()/2+others.Load()/client.Workers)
		fmt.Printf("| %s | %d | %d | %v | %v | %.2f× |\n", args[0], listings.Load(), others.Load(), need, short(best), best.Seconds()/need.Seconds())
	}
}
