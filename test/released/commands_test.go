package released_test

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/tempter/infra/local"
	"example.com/tempter/test/blackbox"
)

// wideInput has a side above 8, and only one path.
const wideInput = "2 9 9\nSXXXXXXXX\n........D\n0 0 0\n"

func TestFlags(t *testing.T) {
	t.Parallel()
	const aws = " --profile=p --region=r --endpoint-url=u"
	const bounds = " --max-side=8 --max-t=60 --max-cases=5"
	const mazes = " --cases=2 -n 2 --difficulty=tight --rows=3 --cols=3 --seed=18446744073709551615"
	// The arguments are parsed before --help takes effect, and then nothing runs.
	for _, commandLine := range []string{
		"--version",
		"-v",
		"completion bash",
		"man -h",
		"solve --output=d -o d",
		"validate --kattis --max-faults=3" + bounds,
		"explain --case=2 --json",
		"gen --output=a -o a --suite --hard" + mazes + bounds,
		"submit --bucket=b --prefix=p --output=d -o d --timeout=1m30s" + aws,
		"grade --inputs=i --submissions=s --prefix=p --strict --partial --roster=r --assignment=a" + aws,
		"assign --output=z -o z --roster=r" + mazes + bounds + aws,
		"status --json --prefix=p --wait --timeout=1m30s" + aws,
		"test --hard --inputs=i --json --output=f -o f --seed=7 --shrink-time=2s --time-limit=2s --time-limit=0.5" + bounds,
		"package --output=p -o p --hard --seed=7" + bounds,
	} {
		got := blackbox.Run(t, t.TempDir(), append(strings.Fields(commandLine), "--help")...)
		if got.Code != 0 {
			t.Errorf("%s: exit code %d: %s", commandLine, got.Code, got.Stderr)
		}
	}
}

// TestGenFiles pins the defaults of gen. A default that the help gives in words,
// such as "no limit", is wording and is not checked here.
func TestDefaults(t *testing.T) {
	t.Parallel()
	for command, defaults := range map[string]map[string]string{
		"validate": {"max-faults": "50", "max-side": "6", "max-t": "49"},
		"submit":   {"timeout": "5m0s"},
		"assign":   {"cases": "100", "difficulty": `"balanced"`, "seed": "1", "max-side": "6", "max-t": "49"},
		"test":     {"seed": "1", "time-limit": "1s", "max-side": "6", "max-t": "49"},
		"package":  {"seed": "1", "max-side": "6", "max-t": "49"},
	} {
		help := blackbox.Run(t, t.TempDir(), command, "--help").Stdout
		for flag, value := range defaults {
			if !regexp.MustCompile(`--` + flag + ` .*\(default ` + value + `\)`).MatchString(help) {
				t.Errorf("the default of %s --%s is not %s:\n%s", command, flag, value, help)
			}
		}
	}
}

func TestExitCodes(t *testing.T) {
	t.Parallel()
	stack := blackbox.StartStack(t, local.Options{NoPolling: true})
	files := blackbox.Files{
		"good.in":                            blackbox.Yes,
		"warned.in":                          blackbox.Unterminated,
		"bad.in":                             blackbox.Invalid,
		"wide.in":                            wideInput,
		"class/roster.csv":                   "id,name\ns1,Student One\n",
		"clean/inputs/a.in":                  blackbox.Yes,
		"clean/submissions/student1/a.out":   "NO\n",
		"flagged/inputs/a.in":                blackbox.Invalid,
		"flagged/submissions/student1/a.out": "NO\n",
	}
	placeholders := strings.NewReplacer("URL", stack.URL, "BUCKET", stack.Name)
	for code, commandLines := range map[int][]string{
		0: {
			"--version", "man pages", "gen", "gen -o new.in",
			"solve", "solve -", "solve good.in", "solve warned.in", "solve -o out good.in warned.in",
			"validate", "validate good.in", "explain", "explain good.in --case 1",
			"grade clean --strict", "grade flagged", "grade out --inputs clean/inputs --submissions clean/submissions",
			"solve wide.in", "validate --max-side 9 wide.in", "gen --suite -o tests",
			"assign class week1/a", "assign clean b --roster class/roster.csv -o b.zip",
			"test --inputs good.in -- /bin/echo YES", "package -o problem", "package -o problem.zip",
		},
		1: {
			"solve bad.in", "solve -o out good.in bad.in", "validate good.in warned.in", "explain bad.in", "grade flagged --strict",
			"validate wide.in", "validate --max-t 1 good.in",
			"test --inputs good.in --shrink-time 10ms -- /bin/echo NO",
		},
		2: {
			"no-such-command", "solve --no-such-flag", "man",
			"solve missing.in", "solve good.in bad.in", "solve -o out", "solve clean",
			"validate bad.in missing.in", "validate --max-faults 0 good.in",
			"explain missing.in", "explain good.in --case 0", "explain good.in --case 2",
			"gen --difficulty no-such-kind", "grade missing", "grade clean --prefix none/",
			"gen --suite", "gen --suite --hard -o tests", "grade clean --roster missing.csv",
			"assign class", "assign clean b", "package", "package -o clean",
			"test", "test --inputs good.in -- ./missing", "test --inputs missing -- /bin/echo YES",
			"status --endpoint-url URL", "status s3://missing --endpoint-url URL",
			"submit good.in --endpoint-url URL",
			"submit missing.in --bucket BUCKET --endpoint-url URL",
			"submit good.in --bucket missing --endpoint-url URL",
			"submit good.in --bucket BUCKET --endpoint-url URL --timeout 100ms", // no function is polling
		},
		42: {"validate --kattis", "validate --kattis good.in"},
		43: {"validate --kattis bad.in"},
	} {
		for _, commandLine := range commandLines {
			cmd := blackbox.NewCommand(t, blackbox.TempDir(t, files), strings.Fields(placeholders.Replace(commandLine))...)
			cmd.Stdin = strings.NewReader(blackbox.Yes)
			got := cmd.Finish()
			if got.Code != code {
				t.Errorf("%s: exit code %d, want %d: %s", commandLine, got.Code, code, got.Stderr)
			}
		}
	}
}

func TestExplainAsJSON(t *testing.T) {
	t.Parallel()
	got := blackbox.Run(t, "testdata/0da329f/course", "explain", "--json", "inputs/week1/a.in")
	wantJSON(t, got.Stdout, `{"version":1,"cases":[
		{"case":1,"line":1,"t":2,"maze":["S.",".D"],"answer":"YES","path":[[0,0],[0,1],[1,1]],"times":[2]},
		{"case":2,"line":4,"t":3,"maze":["S.",".D"],"answer":"NO","reason":"wrong-parity","why":"","times":[2]}]}`)
}

func TestExplainAWideMazeAsJSON(t *testing.T) {
	t.Parallel()
	got := blackbox.Run(t, blackbox.TempDir(t, blackbox.Files{"wide.in": wideInput}), "explain", "--json", "wide.in")
	wantJSON(t, got.Stdout, `{"version":1,"cases":[
		{"case":1,"line":1,"t":9,"maze":["SXXXXXXXX","........D"],"answer":"YES","times":[9],
		"path":[[0,0],[1,0],[1,1],[1,2],[1,3],[1,4],[1,5],[1,6],[1,7],[1,8]]}]}`)
}

func TestTestAsJSON(t *testing.T) {
	t.Parallel()
	dir := blackbox.TempDir(t, blackbox.Files{"data/a.in": blackbox.Yes, "data/b.in": blackbox.No})
	for _, c := range []struct{ inputs, script, want string }{
		{"data/a.in", "echo YES", `{"version":1,"verdict":"AC","files":[{"name":"a.in","verdict":"AC","seconds":0}]}`},
		{"data/a.in", "exit 3", `{"version":1,"verdict":"RTE","files":[{"name":"a.in","verdict":"RTE","seconds":0}],"input":""}`},
		{"data", "echo YES", `{"version":1,"verdict":"WA","input":"","output":"YES\n","files":[
			{"name":"a.in","verdict":"AC","seconds":0},
			{"name":"b.in","verdict":"WA","seconds":0,"case":1,"expected":"NO","found":"YES"}]}`},
	} {
		got := blackbox.Run(t, dir, "test", "--json", "--time-limit", "30s", "--inputs", c.inputs, "--", "/bin/sh", "-c", c.script)
		wantJSON(t, got.Stdout, c.want, "seconds", "input")
	}
}

func TestTestAsJSONAfterATimeout(t *testing.T) {
	t.Parallel()
	dir := blackbox.TempDir(t, blackbox.Files{"data/a.in": blackbox.Yes})
	got := blackbox.Run(t, dir, "test", "--json", "--time-limit", "10ms", "--shrink-time", "10ms", "--inputs", "data", "--", "/bin/sleep", "60")
	got.WantCode(t, 1)
	wantJSON(t, got.Stdout, `{"version":1,"verdict":"TLE","files":[{"name":"a.in","verdict":"TLE","seconds":0}]}`, "seconds")
}

func TestTheReportOfADownloadAsJSON(t *testing.T) {
	t.Parallel()
	download := blackbox.Files{"onestudent_101_9000_a.out": "YES\n", "twostudent_LATE_102_9001_a.out": "NO\n"}
	dir := blackbox.TempDir(t, blackbox.Files{"inputs/week1/a.in": blackbox.Yes, "submissions/week1.zip": download.Zip()})
	run := blackbox.Grade(t, dir).Run
	wantJSON(t, blackbox.ReadFiles(t, dir)["reports/"+run+"/report.json"], `{
		"downloads":[{"path":"submissions/week1/","platform":"Canvas","students":2,"answers":"week1/"}],
		"students":[
			{"name":"onestudent_101","score":1,"grades":[{"verdict":"AC","file":"submissions/week1.zip/onestudent_101_9000_a.out"}]},
			{"name":"twostudent_102","score":0,"grades":[{"verdict":"WA","late":true}]}]}`)
}

func TestStatusAsJSONAndItsExitCodes(t *testing.T) {
	t.Parallel()
	stack := blackbox.StartStack(t, local.Options{NoPolling: true})
	stack.Write(blackbox.Files{"inputs/good/a.in": blackbox.Yes, "inputs/good/b.in": blackbox.Unterminated, "inputs/bad/a.in": blackbox.Invalid})
	stack.Write(blackbox.Files{"submissions/s1/good/a.out": "YES\n"})
	stack.Write(blackbox.Files{"inputs/partial/p.zip": blackbox.Files{"a.in": blackbox.Yes, "b.in": blackbox.Invalid}.Zip()})
	stack.GradeWithCLI() // solves the inputs so far
	stack.Write(blackbox.Files{"inputs/new/a.in": blackbox.Yes, "inputs/clash/a.in": blackbox.Yes, "inputs/clash/a.in.gz": blackbox.Yes})
	for _, c := range []struct {
		prefix, inputs string
		code           int
	}{
		{"good/", `{"key":"inputs/good/a.in","state":"answered"},{"key":"inputs/good/b.in","state":"warned","message":""}`, 0},
		{"bad/", `{"key":"inputs/bad/a.in","state":"refused","message":""}`, 1},
		{"partial/", `{"key":"inputs/partial/p.zip","state":"partial","message":""}`, 1},
		{"clash/", `{"key":"inputs/clash/a.in","state":"clash"},{"key":"inputs/clash/a.in.gz","state":"clash"}`, 1},
		{"new/", `{"key":"inputs/new/a.in","state":"pending"}`, 3},
	} {
		got := stack.RunCLI(t.TempDir(), "status", "s3://"+stack.Name, "--json", "--prefix", c.prefix)
		got.WantCode(t, c.code)
		wantJSON(t, got.Stdout, `{"version":1,"inputs":[`+c.inputs+`]}`)
	}
}

func TestGenSuites(t *testing.T) {
	t.Parallel()
	// Each digest covers the name and content of every released .in and .ans. A .desc is prose.
	for flags, want := range map[string]string{
		"": "3e4217a30d5ec7f234f784b2b36749907071a58ce2839214916bfed75c9dd491",
		"--seed 7 --max-side 5 --max-t 20 --max-cases 30": "b44eeaa56f9e93fb04d6124b37687f5d7bdc321cec03810dec164835e4eba5c4",
		"--hard --max-side 8 --max-t 63":                  "40e6dc51c064b5221606ef437ee4248551b570e3f53e975aec505fa7e72b7c94",
	} {
		dir := t.TempDir()
		blackbox.Run(t, dir, strings.Fields("gen --suite -o tests "+flags)...).WantCode(t, 0)
		files := blackbox.ReadFiles(t, filepath.Join(dir, "tests"))
		digest := sha256.New()
		for _, name := range files.Names() {
			isReleased := !strings.Contains(name, "speed-count")
			if isReleased && slices.Contains([]string{".in", ".ans"}, filepath.Ext(name)) {
				fmt.Fprintf(digest, "%s\n%s", name, files[name])
			}
		}
		got := fmt.Sprintf("%x", digest.Sum(nil))
		if got != want {
			t.Errorf("gen --suite %s: the files' digest is %s, want %s", flags, got, want)
		}
	}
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

		"--max-side 12 --max-t 143 -n 20":                                      "44445d35c530d9a217e8cf6b7cba3b42a79c3d693cb27db3561b6479bbb316bd",
		"--max-side 8 --max-t 20 -n 20 --seed 7":                               "ff441384bb17c8c292e3d1f98e7eeda34c58b43619324b307cef2b9e0920e7ec",
		"--rows 9 --cols 10 --max-side 10 --max-t 99 -n 10 --difficulty tight": "d7de0bb14766954b7a123a4db102ff9a5c7117476205e323072dba996b36e069",
		"--max-cases 10": "37bc34d43781df1dddedeffe85eb35cc8b130f5aa7b20f6b6b9d1b6b0f8b0011",
		"--max-side 10 --max-t 99 -n 10 --difficulty uniform": "f12dc1e74777dd0b67fc7b71a34c83a5580d562c2cd290aa537b8e9aa15239cf",
		"--max-side 10 --max-t 99 -n 10 --difficulty contest": "18d262c978605f402a06e852bc417bf1f5f5880e78cbab44802d785448487a6e",
		"--max-side 10 --max-t 99 -n 10 --difficulty traps":   "4275be4035a7dabb2d257dea05fb169b0c13641d5e7761b89a865cf3730652e9",
	} {
		dir := t.TempDir()
		blackbox.Run(t, dir, strings.Fields("gen -o a.in "+flags)...).WantCode(t, 0)
		files := blackbox.ReadFiles(t, dir)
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
