// Solve is the Lambda function that answers each file uploaded to inputs/.
package main

import (
	"context"
	"log"
	"os"

	"github.com/aws/aws-lambda-go/lambda"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/s3store"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/lambda/metric"
	"example.com/tempter/internal/lambda/solve"
)

func main() {
	cfg, err := s3store.LoadConfig(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	client := s3store.NewClient(cfg)
	base := layout.AsFolder(os.Getenv("BASE_PREFIX"))
	lambda.Start(solve.Handler{
		Bucket: func(name string) store.Store { return s3store.New(client, name, base) },
		Base:   base,
		Log:    metric.NewLogger(),
	}.Handle)
}
