// Grade is the Lambda function that plans grading runs, grades their shards, and publishes their reports.
package main

import (
	"context"
	"log"
	"os"
	"time"

	"github.com/aws/aws-lambda-go/lambda"
	"github.com/aws/aws-lambda-go/lambdacontext"
	"github.com/aws/aws-sdk-go-v2/service/sns"
	"github.com/aws/aws-sdk-go-v2/service/sqs"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/s3store"
	"example.com/tempter/internal/grading/grade"
	handler "example.com/tempter/internal/lambda/grade"
	"example.com/tempter/internal/lambda/metric"
	"example.com/tempter/internal/lambda/queue"
	"example.com/tempter/internal/pipeline/split"
	"example.com/tempter/solver"
)

func main() {
	solver.SetMemoryLimit(int64(lambdacontext.MemoryLimitInMB) << 20 / 2)
	cfg, err := s3store.LoadConfig(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	base := layout.AsFolder(os.Getenv("BASE_PREFIX"))
	bucket := s3store.New(s3store.NewClient(cfg), os.Getenv("BUCKET"), base)
	client := sqs.NewFromConfig(cfg)
	h := handler.Handler{
		Grader: grade.Grader{Store: bucket, Workers: grade.RemoteWorkers},
		Base:   base,
		Send:   queue.Queue[handler.Task]{Client: client, URL: os.Getenv("QUEUE_URL")}.Send,
		Log:    metric.NewLogger(),
	}
	parts := queue.Queue[split.Task]{Client: client, URL: os.Getenv("PART_QUEUE_URL")}
	if parts.URL != "" {
		h.SolveTimeout, err = time.ParseDuration(os.Getenv("SOLVE_TIMEOUT") + "s")
		if err != nil {
			log.Fatal("SOLVE_TIMEOUT: ", err)
		}
		h.QueueSlowInput = split.Worker{Store: bucket, Bucket: os.Getenv("BUCKET"), Send: parts.Send}.Start
	}
	arn := os.Getenv("REPORT_TOPIC_ARN")
	if arn != "" {
		h.Announce = handler.Topic{Client: sns.NewFromConfig(cfg), ARN: arn, Locate: bucket.URL}.Announce
	}
	lambda.Start(h.Handle)
}
