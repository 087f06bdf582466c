// Grade is the Lambda function that plans, works on and closes grading runs.
package main

import (
	"context"
	"log"
	"os"
	"time"

	"github.com/aws/aws-lambda-go/lambda"
	"github.com/aws/aws-sdk-go-v2/service/sqs"

	"example.com/tempter/internal/awsenv"
	"example.com/tempter/internal/grade"
	"example.com/tempter/internal/metric"
	"example.com/tempter/internal/run"
	"example.com/tempter/internal/store"
)

func main() {
	cfg, err := awsenv.Load(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	runner := run.Runner{
		Course:    grade.Course{Store: store.NewS3(store.NewS3Client(cfg), os.Getenv("BUCKET")), Workers: grade.RemoteWorkers},
		ShardSize: run.ShardSize,
		Send:      run.Queue{Client: sqs.NewFromConfig(cfg), URL: os.Getenv("QUEUE_URL")}.Send,
		Now:       time.Now,
		Log:       metric.NewLogger(),
	}
	lambda.Start(runner.Handle)
}
