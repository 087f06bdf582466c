package released_test

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"example.com/tempter/infra/blackbox"
	"example.com/tempter/infra/local"
)

func TestFlags(t *testing.T) {
	t.Parallel()
	const aws = " --profile=p --region=r --endpoint-url=u"
	// The arguments are parsed before --help is heeded, and then nothing runs.
	for _, call := range []string{
		"--version",
		"-v",
		"completion bash",
		"man -h",
		"solve --output=d -o d",
		"validate --kattis --max-faults=3",
		"explain --case=2 --json",
		"gen --output=a -o a --cases=2 -n 2 --difficulty=tight --rows=3 --cols=3 --seed=18446744073709551615",
		"submit --bucket=b --prefix=p --output=d -o d --timeout=1m30s" + aws,
		"grade --inputs=i --submissions=s --prefix=p --strict" + aws,
	} {
		got := blackbox.Run(t, t.TempDir(), append(strings.Fields(call), "--help")...)
		if got.Code != 0 {
			t.Errorf("%s: exit code %d: %s", call, got.Code, got.Stderr)
		}
	}
}

// The defaults of gen are held by TestGenFiles.
func TestDefaults(t *testing.T) {
	t.Parallel()
	for command, pattern := range map[string]string{
		"validate": `--max-faults .*\(default 50\)`,
		"submit":   `--timeout .*\(default 5m0s\)`,
	} {
		help := blackbox.Run(t, t.TempDir(), command, "--help").Stdout
		if !regexp.MustCompile(pattern).MatchString(help) {
			t.Errorf("the help of %s does not match %s:\n%s", command, pattern, help)
		}
	}
}

func TestExitCodes(t *testing.T) {
	t.Parallel()
	cloud := blackbox.Start(t, local.Options{Idle: true})
	files := blackbox.Files{
		"good.in":                           blackbox.Yes,
		"warned.in":                         blackbox.Unended,
		"bad.in":                            blackbox.Bad,
		"calm/inputs/a.in":                  blackbox.Yes,
		"calm/submissions/student1/a.out":   "NO\n",
		"uneasy/inputs/a.in":                blackbox.Bad,
		"uneasy/submissions/student1/a.out": "NO\n",
	}
	places := strings.NewReplacer("URL", cloud.URL, "BUCKET", cloud.Name)
	for code, calls := range map[int][]string{
		0: {
			"--version", "man pages", "gen", "gen -o new.in",
			"solve", "solve -", "solve good.in", "solve warned.in", "solve -o out good.in warned.in",
			"validate", "validate good.in", "explain", "explain good.in --case 1",
			"grade calm --strict", "grade uneasy", "grade out --inputs calm/inputs --submissions calm/submissions",
		},
		1: {
			"solve bad.in", "solve -o out good.in bad.in", "validate good.in warned.in", "explain bad.in", "grade uneasy --strict",
		},
		2: {
			"no-such-command", "solve --no-such-flag", "man",
			"solve missing.in", "solve good.in bad.in", "solve -o out", "solve calm",
			"validate bad.in missing.in", "validate --max-faults 0 good.in",
			"explain missing.in", "explain good.in --case 0", "explain good.in --case 2",
			"gen --difficulty no-such-kind", "grade missing", "grade calm --prefix none/",
			"submit good.in --endpoint-url URL",
			"submit missing.in --bucket BUCKET --endpoint-url URL",
			"submit good.in --bucket missing --endpoint-url URL",
			"submit good.in --bucket BUCKET --endpoint-url URL --timeout 100ms", // nothing solves on an idle stack
		},
		42: {"validate --kattis", "validate --kattis good.in"},
		43: {"validate --kattis bad.in"},
	} {
		for _, call := range calls {
			cmd := blackbox.NewCommand(t, blackbox.Folder(t, files), strings.Fields(places.Replace(call))...)
			cmd.Stdin = strings.NewReader(blackbox.Yes)
			got := cmd.Finish()
			if got.Code != code {
				t.Errorf("%s: exit code %d, want %d: %s", call, got.Code, code, got.Stderr)
			}
		}
	}
}

func TestExplainAsJSON(t *testing.T) {
	t.Parallel()
	got := blackbox.Run(t, "testdata/course", "explain", "--json", "inputs/week1/a.in")
	wantJSON(t, got.Stdout, `{"version":1,"cases":[
		{"case":1,"line":1,"t":2,"maze":["S.",".D"],"answer":"YES","path":[[0,0],[0,1],[1,1]],"times":[2]},
		{"case":2,"line":4,"t":3,"maze":["S.",".D"],"answer":"NO","reason":"wrong-parity","why":"","times":[2]}]}`)
}

func TestGenFiles(t *testing.T) {
	t.Parallel()
	// Each digest is the SHA-256 of the input followed by its answers.
	for flags, want := range map[string]string{
		"":                                     "c337d0e5db7dbd27ccdd7698875847f74c52489ef1e7ebea6c10cafd7f2817ea",
		"--rows 4 --cols 5 --cases 10":         "437eb066967e3caa5857646a650c5aa55e44568d161238f916fb4fafd542bcc7",
		"--seed 7 -n 40 --difficulty balanced": "1587ab71c72edc511fe885512d1f01bd75a989ae730d966e0acb0f0b885a43b2",
		"--seed 7 -n 40 --difficulty uniform":  "a1e7a1946e53c4b1fb923039b6db3c3b150382231bc3a13158c73640bf4193b2",
		"--seed 7 -n 40 --difficulty contest":  "f8b1a83c380d02d4136e9fae3d4a2e7f02a7a8c39657c497bede7a22ae7d7cbf",
		"--seed 7 -n 40 --difficulty tight":    "5fb8a2cf8fcfa43c03ac06b67d654e24fefb0db7162877587b0f8c8659236aed",
		"--seed 7 -n 40 --difficulty traps":    "008373b289e108a6c7cbe4f678ffbeeef8a14d2e005e6a759c4982bcff651e7b",
	} {
		dir := t.TempDir()
		blackbox.Run(t, dir, strings.Fields("gen -o a.in "+flags)...).WantCode(t, 0)
		files := blackbox.Read(t, dir)
		got := fmt.Sprintf("%x", sha256.Sum256([]byte(files["a.in"]+files["a.ans"])))
		if got != want {
			t.Errorf("gen %s: the files' digest is %s, want %s", flags, got, want)
		}
		printed := blackbox.Run(t, dir, strings.Fields("gen "+flags)...).Stdout
		if printed != files["a.in"] {
			t.Errorf("gen %s prints another input than it saves", flags)
		}
	}
}
