package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"example.com/tempter/infra/local"
	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/pipeline/client"
)

// invoke leaves the stack idle and runs every function through SAM, so that all
// the results that it shows come from SAM.
func invoke(ctx context.Context, eventPath, file string) error {
	if eventPath != "" && file != "" {
		return errors.New("give EVENT or FILE, not both")
	}
	sam := local.SAM{Logs: os.Stderr}
	address, err := sam.Address(ctx)
	if err != nil {
		return err
	}
	s, err := local.Start(ctx, local.Options{Address: address, Idle: true})
	if err != nil {
		return err
	}
	defer s.Close()
	payload, err := prepare(ctx, s, eventPath, file)
	if err != nil {
		return err
	}
	fmt.Fprintln(os.Stderr, "Running sam build…")
	build, err := local.SAM{Logs: io.Discard}.Build(ctx, local.HostArchitecture())
	if err != nil {
		return err
	}
	bySAM := func(ctx context.Context, payload []byte) ([]byte, error) {
		response, err := sam.Invoke(ctx, s, build, payload)
		fmt.Fprintf(os.Stderr, "Response: %s\n", response)
		return response, err
	}
	if _, err := bySAM(ctx, payload); err != nil {
		return err
	}
	if err := s.Feed(ctx, bySAM); err != nil {
		return err
	}
	refused, err := showWritten(ctx, s)
	if refused && file != "" {
		return errRefused
	}
	return err
}

// prepare fills the bucket, and returns the event.
func prepare(ctx context.Context, s *local.Stack, eventPath, file string) ([]byte, error) {
	if file == "" {
		payload, err := os.ReadFile(cmp.Or(eventPath, "events/s3-put.json"))
		if err != nil {
			return nil, err
		}
		return payload, s.Seed(ctx, fixtures)
	}
	key, err := client.Key("", file)
	if err != nil {
		return nil, err
	}
	if _, err := client.UploadFile(ctx, s.Bucket, key, file, time.Minute); err != nil {
		return nil, err
	}
	return local.PutEvent(s.Name, key), nil
}

// showWritten prints the answers on stdout, and all else on stderr.
func showWritten(ctx context.Context, s *local.Stack) (refused bool, _ error) {
	keys, err := store.Keys(ctx, s.Bucket, "")
	if err != nil {
		return false, err
	}
	refused = true
	for _, key := range keys {
		if strings.HasPrefix(key, layout.Inputs) || strings.HasPrefix(key, layout.Submissions) || strings.HasPrefix(key, layout.Runs) {
			continue
		}
		fmt.Fprintf(os.Stderr, "\ns3://%s/%s\n", s.Name, key)
		to := os.Stdout
		if strings.HasSuffix(key, ".err") {
			to = os.Stderr
		} else {
			refused = false
		}
		_, ext := layout.CutExt(key, ".out", ".err", ".csv")
		if ext == "" {
			continue
		}
		if err := printObject(ctx, s, key, to); err != nil {
			return false, err
		}
	}
	return refused, nil
}

func printObject(ctx context.Context, s *local.Stack, key string, to io.Writer) error {
	object, err := s.Bucket.Get(ctx, key)
	if err != nil {
		return err
	}
	defer object.Close()
	_, err = io.Copy(to, object.Body)
	return err
}
