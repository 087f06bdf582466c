//go:build aws

package emulators_test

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
	"example.com/tempter/internal/files/s3store"
	"example.com/tempter/test/archivetest"
	"example.com/tempter/test/proctest"
	"example.com/tempter/test/storetest"
)

// A truncatingWriter aborts a response after a number of bytes. If stall is set, it first
// waits for that channel.
type truncatingWriter struct {
	http.ResponseWriter
	remaining int
	stall     <-chan struct{}
}

func (c *truncatingWriter) Write(p []byte) (int, error) {
	n, err := c.ResponseWriter.Write(p[:min(len(p), c.remaining)])
	c.remaining -= n
	if c.remaining == 0 {
		_ = http.NewResponseController(c.ResponseWriter).Flush()
		if c.stall != nil {
			<-c.stall
		}
		panic(http.ErrAbortHandler)
	}
	return n, err
}

func TestSeaweedFSBehindHTTPS(t *testing.T) {
	ports := proctest.FreePorts(t, 8)
	identities := filepath.Join(t.TempDir(), "s3.json")
	storetest.Check(t, os.WriteFile(identities, []byte(`{"identities": [{"name": "test", "actions": ["Admin"], "credentials": [
		{"accessKey": "test", "secretKey": "test"}, {"accessKey": "SolveFunction", "secretKey": "test"}]}]}`), 0o600))
	seaweed := startEmulator(t, "SEAWEED", ports[0], nil, "server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-filer", "-s3", "-s3.config="+identities,
		"-s3.port="+ports[0], "-s3.port.grpc="+ports[1], "-master.port="+ports[2], "-master.port.grpc="+ports[3], "-volume.port="+ports[4], "-volume.port.grpc="+ports[5],
		"-filer.port="+ports[6], "-filer.port.grpc="+ports[7], "-s3.port.iceberg=0", "-master.telemetry=false", "-master.volumeSizeLimitMB=64", "-volume.max=20")
	client := s3store.NewClient(local.AWSConfig(seaweed.String()))
	proctest.WaitFor(t, "a bucket", func() bool {
		_, err := client.CreateBucket(t.Context(), &s3.CreateBucketInput{Bucket: aws.String("tempter")})
		return err == nil
	})
	bucket := s3store.New(client, "tempter", "")
	storetest.Contract(t, bucket)

	var chunked, ranged atomic.Int64
	var stalling atomic.Bool
	proxy := iamProxy(t, seaweed)
	endpoint := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.Header.Get("Content-Encoding"), "aws-chunked") {
			chunked.Add(1)
		}
		if r.Header.Get("Range") != "" {
			ranged.Add(1)
		}
		if r.Method == http.MethodGet && stalling.Load() {
			w = &truncatingWriter{ResponseWriter: w, remaining: 9000, stall: r.Context().Done()}
		} else if r.Method == http.MethodGet {
			w = &truncatingWriter{ResponseWriter: w, remaining: 700_001}
		}
		proxy.ServeHTTP(w, r)
	}))
	defer endpoint.Close()

	// Every connection breaks after 700 kB, so these are read in pieces.
	input := strings.Repeat("1 2 1\nSD\n1 2 3\nSD\n", 300_000) + "0 0 0\n"
	want := strings.Repeat("YES\nNO\n", 300_000)
	storetest.Write(t, bucket, "inputs/a.in", input)
	storetest.Write(t, bucket, "inputs/z.zip", archivetest.Zip("m.in", input, "n.in", storetest.No))
	solve := startFunction(t, "SolveFunction", endpoint, 60)
	_, err := solve(t.Context(), local.PutEvent("tempter", "inputs/a.in", "inputs/z.zip"))
	storetest.Check(t, err)
	members := archivetest.Unzip(t, storetest.Read(t, bucket, "outputs/z.zip"))
	if storetest.Read(t, bucket, "outputs/a.out") != want {
		t.Error("a.out is wrong")
	}
	if members["m.out"] != want {
		t.Error("m.out in the zip is wrong")
	}
	if members["n.out"] != "NO\n" {
		t.Errorf("n.out in the zip holds %q", members["n.out"])
	}
	if chunked.Load() != 2 {
		t.Errorf("%d chunked uploads, want 2", chunked.Load())
	}
	if ranged.Load() < 14 {
		t.Errorf("%d resumed reads, want at least 14", ranged.Load())
	}

	// The function's deadline passes while the body stalls, and SeaweedFS has no queue for the parts.
	storetest.Write(t, bucket, "inputs/a.in", "\n"+input)
	stalling.Store(true)
	shortTimeout := startFunction(t, "SolveFunction", endpoint, 6)
	_, err = shortTimeout(t.Context(), local.PutEvent("tempter", "inputs/a.in"))
	if err == nil {
		t.Error("the function ran out of time, and did not fail")
	}
	if storetest.Keys(t, bucket, "runs/split/") == nil {
		t.Error("the answers so far were not stored")
	}

	stalling.Store(false)
	_, err = solve(t.Context(), local.PutEvent("tempter", "inputs/a.in"))
	storetest.Check(t, err)
	if storetest.Read(t, bucket, "outputs/a.out") != want {
		t.Error("a.out is wrong after a retry")
	}
	storetest.Expect(t, bucket, "outputs/a.err", storetest.None)
}
