package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"example.com/tempter/infra/local"
	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/pipeline/client"
)

// invoke runs `sam local invoke` on an event or on the upload of a file. The stack's
// own pollers are off, so every result that it prints comes from SAM.
func invoke(ctx context.Context, eventPath, file string) error {
	if eventPath != "" && file != "" {
		return errors.New("give EVENT or FILE, not both")
	}
	sam := local.SAM{Logs: os.Stderr}
	address, err := sam.ListenAddress(ctx)
	if err != nil {
		return err
	}
	s, err := local.Start(ctx, local.Options{Address: address, NoPolling: true})
	if err != nil {
		return err
	}
	defer s.Close()
	payload, err := prepareEvent(ctx, s, eventPath, file)
	if err != nil {
		return err
	}
	fmt.Fprintln(os.Stderr, "Running sam build…")
	build, err := local.SAM{Logs: io.Discard}.Build(ctx, local.HostArchitecture())
	if err != nil {
		return err
	}
	response, err := sam.Invoke(ctx, s, build, payload)
	fmt.Fprintf(os.Stderr, "Response: %s\n", response)
	if err != nil {
		return err
	}
	refused, err := printWrittenObjects(ctx, s)
	if refused && file != "" {
		return errInputRefused
	}
	return err
}

// prepareEvent uploads the file, or else the fixtures, and returns the event to invoke with.
func prepareEvent(ctx context.Context, s *local.Stack, eventPath, file string) ([]byte, error) {
	if file == "" {
		payload, err := os.ReadFile(cmp.Or(eventPath, "events/s3-put.json"))
		if err != nil {
			return nil, err
		}
		return payload, s.Seed(ctx, fixtureDir)
	}
	key, err := client.Key("", file)
	if err != nil {
		return nil, err
	}
	_, err = s.Upload(ctx, key, file)
	if err != nil {
		return nil, err
	}
	return local.PutEvent(s.Name, key), nil
}

// printWrittenObjects prints the answers and grades on stdout, and the keys and errors
// on stderr. It reports whether the functions wrote nothing but errors.
func printWrittenObjects(ctx context.Context, s *local.Stack) (refused bool, _ error) {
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
		w := os.Stdout
		if strings.HasSuffix(key, ".err") {
			w = os.Stderr
		} else {
			refused = false
		}
		_, ext := layout.CutExt(key, ".out", ".err", ".csv")
		if ext == "" {
			continue
		}
		err := printObject(ctx, s, key, w)
		if err != nil {
			return false, err
		}
	}
	return refused, nil
}

func printObject(ctx context.Context, s *local.Stack, key string, w io.Writer) error {
	object, err := s.Bucket.Get(ctx, key)
	if err != nil {
		return err
	}
	defer object.Close()
	_, err = io.Copy(w, object.Body)
	return err
}
