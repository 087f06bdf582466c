//go:build aws

package peers_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"example.com/tempter/infra/local"
	"example.com/tempter/internal/store/s3store"
	"example.com/tempter/internal/store/storetest"
)

// cutter ends a response after so many bytes: at once, or by going silent.
type cutter struct {
	http.ResponseWriter
	left  int
	stall <-chan struct{}
}

func (c *cutter) Write(p []byte) (int, error) {
	n, err := c.ResponseWriter.Write(p[:min(len(p), c.left)])
	if c.left -= n; c.left == 0 {
		_ = http.NewResponseController(c.ResponseWriter).Flush()
		if c.stall != nil {
			<-c.stall
		}
		panic(http.ErrAbortHandler)
	}
	return n, err
}

func TestSeaweedFSBehindHTTPS(t *testing.T) {
	p, identities := freePorts(t, 8), filepath.Join(t.TempDir(), "s3.json")
	check(t, os.WriteFile(identities, []byte(`{"identities": [{"name": "test", "actions": ["Admin"], "credentials": [
		{"accessKey": "test", "secretKey": "test"}, {"accessKey": "SolveFunction", "secretKey": "test"}]}]}`), 0o600))
	seaweed := launch(t, "SEAWEED", p[0], nil, "server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-filer", "-s3", "-s3.config="+identities,
		"-s3.port="+p[0], "-s3.port.grpc="+p[1], "-master.port="+p[2], "-master.port.grpc="+p[3], "-volume.port="+p[4], "-volume.port.grpc="+p[5],
		"-filer.port="+p[6], "-filer.port.grpc="+p[7], "-s3.port.iceberg=0", "-master.telemetry=false", "-master.volumeSizeLimitMB=64", "-volume.max=20")
	client := s3store.NewClient(local.Config(seaweed.String()))
	eventually(t, "a bucket", func() bool {
		_, err := client.CreateBucket(t.Context(), &s3.CreateBucketInput{Bucket: aws.String("tempter")})
		return err == nil
	})
	bucket := s3store.New(client, "tempter")
	storetest.Contract(t, bucket)

	var chunked, ranged atomic.Int64
	var stalling atomic.Bool
	proxy := guarded(t, seaweed)
	endpoint := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.Header.Get("Content-Encoding"), "aws-chunked") {
			chunked.Add(1)
		}
		if r.Header.Get("Range") != "" {
			ranged.Add(1)
		}
		if r.Method == http.MethodGet && stalling.Load() {
			w = &cutter{w, 9000, r.Context().Done()}
		} else if r.Method == http.MethodGet {
			w = &cutter{w, 700_001, nil}
		}
		proxy.ServeHTTP(w, r)
	}))
	defer endpoint.Close()

	// Every connection breaks after 700 kB, so these are read in pieces.
	input, want := strings.Repeat("1 2 1\nSD\n1 2 3\nSD\n", 300_000)+"0 0 0\n", strings.Repeat("YES\nNO\n", 300_000)
	storetest.Write(t, bucket, "inputs/a.in", input)
	storetest.Write(t, bucket, "inputs/z.zip", storetest.Zip("m.in", input, "n.in", storetest.No))
	solve := emulate(t, "SolveFunction", endpoint, 60)
	_, err := solve(t.Context(), local.PutEvent("tempter", "inputs/a.in", "inputs/z.zip"))
	check(t, err)
	members := storetest.Unzip(t, storetest.Read(t, bucket, "outputs/z.zip"))
	if storetest.Read(t, bucket, "outputs/a.out") != want || members["m.out"] != want || members["n.out"] != "NO\n" || chunked.Load() != 2 || ranged.Load() < 14 {
		t.Errorf("wrong outputs, after %d chunked uploads and %d resumed reads", chunked.Load(), ranged.Load())
	}

	// A real deadline, met while the body stalls.
	storetest.Write(t, bucket, "inputs/a.in", "\n"+input)
	stalling.Store(true)
	_, err = emulate(t, "SolveFunction", endpoint, 6)(t.Context(), local.PutEvent("tempter", "inputs/a.in"))
	if got := storetest.Read(t, bucket, "outputs/a.err"); err == nil || !strings.Contains(got, "time ran out after") || storetest.Read(t, bucket, "outputs/a.out") != storetest.None {
		t.Errorf("out of time: %v, and the .err is %q", err, got)
	}
	stalling.Store(false)
	_, err = solve(t.Context(), local.PutEvent("tempter", "inputs/a.in"))
	if err != nil || storetest.Read(t, bucket, "outputs/a.out") != want || storetest.Read(t, bucket, "outputs/a.err") != storetest.None {
		t.Errorf("a later try: %v", err)
	}
}
