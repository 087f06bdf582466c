//go:build aws

package peers_test

import (
	"context"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/sqs"

	"example.com/tempter/infra/local"
	"example.com/tempter/internal/grade/gradetest"
	"example.com/tempter/internal/store/s3store"
	"example.com/tempter/internal/store/storetest"
)

func TestMoto(t *testing.T) {
	port := freePorts(t, 1)[0]
	moto := launch(t, "MOTO", port, []string{"MOTO_ACCOUNT_ID=000000000000", "AWS_EC2_METADATA_DISABLED=true"}, "-H", "127.0.0.1", "-p", port)
	cfg := local.Config(moto.String())
	check(t, local.Provision(t.Context(), cfg, template(t)))
	check(t, local.ProvisionNotifications(t.Context(), cfg, template(t)))
	bucket, queues := s3store.New(s3store.NewClient(cfg), "tempter"), sqs.NewFromConfig(cfg)
	storetest.Contract(t, bucket, storetest.OddKeys...)

	endpoint := httptest.NewServer(guarded(t, moto))
	defer endpoint.Close()
	solve, grade := emulate(t, "SolveFunction", endpoint, 60), emulate(t, "GradeFunction", endpoint, 60)
	var sawTestEvent atomic.Bool
	polling, stop := context.WithCancel(t.Context())
	var pollers sync.WaitGroup
	defer pollers.Wait()
	defer stop()
	feed := func(function, event string, invoke local.Invoker) {
		pollers.Go(func() {
			local.Poll(polling, queues, template(t).Resources[function].Properties.Events[event].Properties, invoke)
		})
	}
	feed("SolveFunction", "Uploads", func(ctx context.Context, payload []byte) ([]byte, error) {
		if strings.Contains(string(payload), "s3:TestEvent") {
			sawTestEvent.Store(true)
		}
		return solve(ctx, payload)
	})

	for _, step := range [][3]string{{storetest.Yes, ".out", ".err"}, {storetest.Bad, ".err", ".out"}, {storetest.Yes, ".out", ".err"}} {
		for _, stem := range []string{"a b+c", "100%", "迷路/a"} {
			storetest.Write(t, bucket, "inputs/"+stem+".in", step[0])
			eventually(t, stem+step[1], func() bool {
				return storetest.Read(t, bucket, "outputs/"+stem+step[1]) != storetest.None && storetest.Read(t, bucket, "outputs/"+stem+step[2]) == storetest.None
			})
		}
	}
	for _, stem := range []string{"a b+c", "100%", "迷路/a"} {
		check(t, bucket.Delete(t.Context(), "inputs/"+stem+".in", ""))
	}

	gradetest.Plant(t, bucket)
	_, err := grade(t.Context(), []byte(`{"time":"2026-01-05T02:00:00Z"}`))
	check(t, err)
	feed("GradeFunction", "Shards", grade) // only now: the emulator takes one call at a time
	for _, queue := range []string{"SolveQueue", "GradeQueue", "SolveDeadLetterQueue", "GradeDeadLetterQueue"} {
		eventually(t, queue+" to be empty", func() bool {
			depth, err := (&local.Stack{Options: local.Options{Name: "tempter"}, SQS: queues}).Depth(t.Context(), queue)
			return err == nil && depth == 0
		})
	}
	if got := storetest.Read(t, bucket, "reports/20260105T020000.000Z/grades.csv"); got != gradetest.Gradebook || !sawTestEvent.Load() {
		t.Errorf("the test event came: %v; the gradebook is\n%s", sawTestEvent.Load(), got)
	}
}
