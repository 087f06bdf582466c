package main

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"example.com/tempter/infra/local"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/report"
	"example.com/tempter/test/proctest"
)

const (
	// courseSize is the number of inputs, and of students.
	courseSize = 1000
	million    = courseSize * courseSize
	pageSize   = 1000

	// These are generous estimates for S3.
	requestTime = 50 * time.Millisecond
	pageTime    = 250 * time.Millisecond // on top of that

	lambdaDescriptors = 1024
)

// A generatedFolder is a part of a bucket that is made up as it is asked for.
type generatedFolder struct {
	size int
	key  func(i int) string // in sorted order
}

// A generatedBucket delays and counts the function's requests. It serves its own folders,
// which are too large for the emulator, and passes all else on.
type generatedBucket struct {
	course
	folders              map[string]generatedFolder
	lists, reads, writes atomic.Int64
}

func (g *generatedBucket) middleware(emulator http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(requestTime)
		query := r.URL.Query()
		switch {
		case query.Has("list-type"):
			time.Sleep(pageTime)
			g.lists.Add(1)
		case r.Method == http.MethodGet || r.Method == http.MethodHead:
			g.reads.Add(1)
		default:
			g.writes.Add(1)
		}
		_, key, _ := strings.Cut(r.URL.Path[1:], "/")
		if folder, isGenerated := g.folders[query.Get("prefix")]; isGenerated {
			from, _ := strconv.Atoi(query.Get("continuation-token"))
			folder.writePage(w, from)
		} else if content, isGenerated := g.content(key); isGenerated {
			w.Header().Set("ETag", fmt.Sprintf(`"%.16x"`, sha256.Sum256([]byte(content))))
			w.Header().Set("Content-Length", strconv.Itoa(len(content)))
			_, _ = io.WriteString(w, content)
		} else {
			emulator.ServeHTTP(w, r)
		}
	})
}

func (f generatedFolder) writePage(w io.Writer, from int) {
	to := min(from+pageSize, f.size)
	page := fmt.Appendf(nil, "<ListBucketResult><IsTruncated>%v</IsTruncated><NextContinuationToken>%d</NextContinuationToken>", to < f.size, to)
	for i := from; i < to; i++ {
		page = fmt.Appendf(page, "<Contents><Key>%s</Key><LastModified>2026-01-01T00:00:00.000Z</LastModified>"+
			"<ETag>&quot;%032x&quot;</ETag><Size>350</Size><StorageClass>STANDARD</StorageClass></Contents>", f.key(i), i)
	}
	_, _ = w.Write(append(page, "</ListBucketResult>"...))
}

func (g *generatedBucket) content(key string) (_ string, ok bool) {
	var student, input int
	if _, err := fmt.Sscanf(key, "submissions/student-%d/week/%d.out", &student, &input); err == nil {
		return g.submission(student, input), true
	}
	if _, err := fmt.Sscanf(key, "inputs/week/%d.in", &input); err == nil {
		return g.inputs[input], true
	}
	return "", false
}

func numberedFolder(format string, size int) generatedFolder {
	return generatedFolder{size: size, key: func(i int) string { return fmt.Sprintf(format, i) }}
}

// million runs the grade function's binary on two nights, since the second also reads the
// first's report. It does so for a million students' files, and for a million answered inputs.
func (b *bench) million() {
	printHeader("Bucket", "Night", "LIST", "GET, HEAD", "Writes", "Time", "The function's CPU", "Peak memory", "Open files")
	b.gradeTwoNights("1,000 inputs × 1,000 students", gradebook.Totals{Inputs: courseSize, Students: courseSize}, &generatedBucket{
		course: b.course(courseSize),
		folders: map[string]generatedFolder{
			"inputs/": numberedFolder("inputs/week/%04d.in", courseSize),
			"submissions/": {size: million, key: func(i int) string {
				return fmt.Sprintf("submissions/student-%04d/week/%04d.out", i/courseSize, i%courseSize)
			}},
		},
	})
	b.gradeTwoNights("1,000,000 answered inputs", gradebook.Totals{Inputs: million}, &generatedBucket{
		folders: map[string]generatedFolder{
			"inputs/":  numberedFolder("inputs/uploads/%07d.in", million),
			"outputs/": numberedFolder("outputs/uploads/%07d.out", million),
		},
	})
}

func (b *bench) gradeTwoNights(name string, want gradebook.Totals, bucket *generatedBucket) {
	var logs local.LogBuffer
	s := must(local.Start(b.ctx, local.Options{Name: fmt.Sprint("million", want.Inputs), NoPolling: true, Middleware: bucket.middleware, Logs: &logs}))
	defer s.Close()
	function := s.Functions["GradeFunction"]
	for night := 1; night <= 2; night++ {
		_, _ = function.Invoke(b.ctx, []byte("[]")) // which is refused, but starts the process
		pid := function.PIDs()[0]
		check(unix.Prlimit(pid, unix.RLIMIT_NOFILE, &unix.Rlimit{Cur: lambdaDescriptors, Max: lambdaDescriptors}, nil))
		descriptors := make(chan int)
		go func() { descriptors <- peakDescriptors(pid) }()
		var run string
		took := timed(func() { run = must(s.RunSchedule(b.ctx, time.Date(2026, 1, night, 2, 0, 0, 0, time.UTC))) })
		cpu := must(proctest.CPU(pid))
		peak := must(proctest.PeakMB(pid))
		function.Kill()
		fmt.Printf("| %s | %d | %d | %d | %d | %.0f s | %.0f s | %.0f MB | %d |\n",
			name, night, bucket.lists.Swap(0), bucket.reads.Swap(0), bucket.writes.Swap(0), took.Seconds(), cpu.Seconds(), peak, <-descriptors)

		object := must(s.Bucket.Get(b.ctx, report.Key(run, report.JSON)))
		var got struct{ Totals gradebook.Totals }
		check(cmp.Or(json.NewDecoder(object.Body).Decode(&got), object.Close()))
		tenth := want.Inputs * want.Students / 10
		if got.Totals.Inputs != want.Inputs || got.Totals.Verdicts[gradebook.AC] != 9*tenth || got.Totals.Verdicts[gradebook.WA] != tenth {
			check(fmt.Errorf("the totals are %v\n%s", got.Totals, &logs))
		}
	}
}

// peakDescriptors returns the most files that a process was seen to have open, once it has ended.
func peakDescriptors(pid int) (peak int) {
	for {
		open, err := os.ReadDir(fmt.Sprintf("/proc/%d/fd", pid))
		if err != nil {
			return peak
		}
		peak = max(peak, len(open))
		time.Sleep(200 * time.Millisecond)
	}
}
