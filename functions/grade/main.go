// Grade is the Lambda function that grades the course, and publishes the report.
package main

import (
	"context"
	"log"
	"os"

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
	"example.com/tempter/solver"
)

// gradesPerMB is how many grades fit into the memory, with the previous report beside them.
const gradesPerMB = 450

func main() {
	solver.SetMemoryLimit(int64(lambdacontext.MemoryLimitInMB) << 20 / 2)
	cfg, err := s3store.LoadConfig(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	base := layout.AsFolder(os.Getenv("BASE_PREFIX"))
	name := os.Getenv("BUCKET")
	bucket := s3store.New(s3store.NewClient(cfg), name, base).WaitOnSlowDown()
	h := handler.Handler{
		Grader: grade.Grader{Store: bucket, Workers: grade.RemoteWorkers, MaxGrades: gradesPerMB * lambdacontext.MemoryLimitInMB},
		Base:   base,
		Locate: bucket.URL,
		Log:    metric.NewLogger(),
	}
	h.QueueInputs = func(ctx context.Context, keys []string) error {
		return queue.SendUploads(ctx, sqs.NewFromConfig(cfg), os.Getenv("UPLOAD_QUEUE_URL"), name, base, keys)
	}
	h.Announce = func(ctx context.Context, subject, message string) error {
		_, err := sns.NewFromConfig(cfg).Publish(ctx, &sns.PublishInput{TopicArn: new(os.Getenv("REPORT_TOPIC_ARN")), Subject: &subject, Message: &message})
		return err
	}
	lambda.Start(h.Handle)
}
