package metric

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-lambda-go/lambdacontext"
)

// logged calls Log, and returns the JSON of each field of the line.
func logged(ctx context.Context, t *testing.T, failure error, values ...Value) map[string]json.RawMessage {
	t.Helper()
	var line bytes.Buffer
	Log(ctx, slog.New(slog.NewJSONHandler(&line, nil)), "solved", failure, values, slog.String("key", "a.in"))
	var fields map[string]json.RawMessage
	err := json.Unmarshal(line.Bytes(), &fields)
	if err != nil {
		t.Fatalf("%q: %v", &line, err)
	}
	return fields
}

// expect compares fields with want, in which "" means an absent field.
func expect(t *testing.T, fields map[string]json.RawMessage, want map[string]string) {
	t.Helper()
	for name, value := range want {
		got := string(fields[name])
		if got != value {
			t.Errorf("%s:\n got %s\nwant %s", name, got, value)
		}
	}
}

func TestValuesAreInTheEmbeddedMetricFormat(t *testing.T) {
	original := lambdacontext.FunctionName
	t.Cleanup(func() { lambdacontext.FunctionName = original })
	lambdacontext.FunctionName = "solve"

	// synctest's clock starts at 2000-01-01, and moves only in Sleep.
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		time.Sleep(1500 * time.Millisecond)
		fields := logged(t.Context(), t, nil, Count("Cases", 7), Flag("Bad", true), Flag("Stale", false), Since("Time", start))
		expect(t, fields, map[string]string{
			"level":    `"INFO"`,
			"msg":      `"solved"`,
			"key":      `"a.in"`,
			"error":    "",
			"function": `"solve"`,
			"Cases":    "7",
			"Bad":      "1",
			"Stale":    "0",
			"Time":     "1500",
			"_aws": `{"Timestamp":946684801500,"CloudWatchMetrics":[{"Namespace":"Tempter","Dimensions":[["function"]],"Metrics":[` +
				`{"Name":"Cases","Unit":"Count"},{"Name":"Bad","Unit":"Count"},{"Name":"Stale","Unit":"Count"},{"Name":"Time","Unit":"Milliseconds"}]}]}`,
		})
	})
}

func TestAnErrorWithoutValuesIsAPlainLogLine(t *testing.T) {
	ctx := lambdacontext.NewContext(t.Context(), &lambdacontext.LambdaContext{AwsRequestID: "r1"})
	expect(t, logged(ctx, t, errors.New("denied")), map[string]string{
		"level":     `"ERROR"`,
		"error":     `"denied"`,
		"requestId": `"r1"`,
		"function":  "",
		"_aws":      "",
	})
}
