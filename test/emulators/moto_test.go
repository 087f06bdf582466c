//go:build aws

package emulators_test

import (
	"context"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/sqs"

	"example.com/tempter/infra/local"
	"example.com/tempter/internal/files/s3store"
	"example.com/tempter/test/gradetest"
	"example.com/tempter/test/proctest"
	"example.com/tempter/test/storetest"
)

func TestMoto(t *testing.T) {
	port := proctest.FreePorts(t, 1)[0]
	moto := startEmulator(t, "MOTO", port, []string{"MOTO_ACCOUNT_ID=000000000000", "AWS_EC2_METADATA_DISABLED=true"}, "-H", "127.0.0.1", "-p", port)
	cfg := local.AWSConfig(moto.String())
	storetest.Check(t, local.Provision(t.Context(), cfg, loadTemplate(t)))
	storetest.Check(t, local.ProvisionNotifications(t.Context(), cfg, loadTemplate(t)))
	bucket := s3store.New(s3store.NewClient(cfg), "tempter", "")
	queues := sqs.NewFromConfig(cfg)
	storetest.Contract(t, bucket, storetest.OddKeys...)

	endpoint := httptest.NewServer(iamProxy(t, moto))
	defer endpoint.Close()
	solve := startFunction(t, "SolveFunction", endpoint, 60)
	grade := startFunction(t, "GradeFunction", endpoint, 60)
	var sawTestEvent atomic.Bool
	polling, stop := context.WithCancel(t.Context())
	var pollers sync.WaitGroup
	defer pollers.Wait()
	defer stop()
	trigger := loadTemplate(t).Resources["SolveFunction"].Properties.Events["Uploads"].Properties
	invoke := func(ctx context.Context, payload []byte) ([]byte, error) {
		if strings.Contains(string(payload), "s3:TestEvent") {
			sawTestEvent.Store(true)
		}
		return solve(ctx, payload)
	}
	pollers.Go(func() { local.PollQueue(polling, queues, trigger, invoke) })

	stems := []string{"a b+c", "100%", "迷路/a"}
	for _, step := range []struct{ input, appears, disappears string }{
		{input: storetest.Yes, appears: ".out", disappears: ".err"},
		{input: storetest.Bad, appears: ".err", disappears: ".out"},
		{input: storetest.Yes, appears: ".out", disappears: ".err"},
	} {
		for _, stem := range stems {
			storetest.Write(t, bucket, "inputs/"+stem+".in", step.input)
			exists := func(ext string) bool { return storetest.Read(t, bucket, "outputs/"+stem+ext) != storetest.None }
			proctest.WaitFor(t, stem+step.appears+" to appear", func() bool { return exists(step.appears) })
			proctest.WaitFor(t, stem+step.disappears+" to disappear", func() bool { return !exists(step.disappears) })
		}
	}
	for _, stem := range stems {
		storetest.Check(t, bucket.Delete(t.Context(), "inputs/"+stem+".in", ""))
	}

	gradetest.Plant(t, bucket)
	_, err := grade(t.Context(), []byte(`{"time":"2026-01-05T02:00:00Z"}`))
	storetest.Check(t, err)
	stack := &local.Stack{Options: local.Options{Name: "tempter"}, SQS: queues}
	for _, queue := range []string{"SolveQueue", "SolveDeadLetterQueue"} {
		proctest.WaitFor(t, queue+" to be empty", func() bool {
			depth, err := stack.QueueDepth(t.Context(), queue)
			return err == nil && depth == 0
		})
	}
	storetest.Expect(t, bucket, "reports/20260105T020000.000Z/grades.csv", gradetest.Gradebook)
	if !sawTestEvent.Load() {
		t.Error("S3's test event never arrived")
	}
}
