// Solve is the Lambda function that answers each file uploaded to inputs/.
package main

import (
	"context"
	"log"

	"github.com/aws/aws-lambda-go/lambda"

	"example.com/tempter/internal/awsenv"
	"example.com/tempter/internal/metric"
	"example.com/tempter/internal/store"
	"example.com/tempter/internal/upload"
)

func main() {
	cfg, err := awsenv.Load(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	client := store.NewS3Client(cfg)
	lambda.Start(upload.Handler{
		Bucket: func(name string) store.Store { return store.NewS3(client, name) },
		Log:    metric.NewLogger(),
	}.Handle)
}
