// Solve is the Lambda function that answers each file uploaded to inputs/.
package main

import (
	"context"
	"log"
	"os"
	"time"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-lambda-go/lambda"
	"github.com/aws/aws-lambda-go/lambdacontext"
	"github.com/aws/aws-sdk-go-v2/service/sqs"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/s3store"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/lambda/metric"
	"example.com/tempter/internal/lambda/queue"
	"example.com/tempter/internal/lambda/solve"
	"example.com/tempter/internal/pipeline/split"
	"example.com/tempter/solver"
)

func main() {
	solver.SetMemoryLimit(int64(lambdacontext.MemoryLimitInMB) << 20 / 2)
	cfg, err := s3store.LoadConfig(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	client := s3store.NewClient(cfg)
	base := layout.AsFolder(os.Getenv("BASE_PREFIX"))
	parts := queue.Queue[split.Task]{Client: sqs.NewFromConfig(cfg), URL: os.Getenv("PART_QUEUE_URL")}
	uploads := queue.Queue[events.S3Event]{Client: parts.Client, URL: os.Getenv("UPLOAD_QUEUE_URL")}
	maxSolveTime, _ := time.ParseDuration(os.Getenv("MAX_SOLVE_MINUTES") + "m") // the template allows only a number
	h := solve.Handler{
		Bucket:          func(name string) store.Store { return s3store.New(client, name, base) },
		Base:            base,
		Log:             metric.NewLogger(),
		Send:            parts.Send,
		MaxSolveTime:    maxSolveTime,
		RedeliverTask:   parts.Redeliver,
		RedeliverUpload: uploads.Redeliver,
	}
	lambda.Start(h.Handle)
}
