package docs

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/tempter/test/blackbox"
)

const bucketURL = "s3://tempter/"

// awsS3 does what the guide asks of `aws s3`, so that `make test` needs no AWS CLI.
func (s *shell) awsS3(args []string) {
	isRecursive := slices.Contains(args, "--recursive")
	args = slices.DeleteFunc(args, func(arg string) bool { return arg == "--recursive" || arg == "--quiet" })
	from, isFromBucket := strings.CutPrefix(args[1], bucketURL)
	to, isToBucket := strings.CutPrefix(args[len(args)-1], bucketURL)
	files := blackbox.Files{}
	switch {
	case args[0] == "rm" && isFromBucket && isRecursive:
		for key := range s.stack.Read(from) {
			s.stack.Delete(key)
		}
	case args[0] == "cp" && isFromBucket && isRecursive:
		for key, content := range s.stack.Read(from) {
			files[to+strings.TrimPrefix(key, from)] = content
		}
		blackbox.WriteFiles(s.t, s.dir, files)
	case args[0] == "cp" && isToBucket && isRecursive:
		for path, content := range blackbox.ReadFiles(s.t, filepath.Join(s.dir, from)) {
			files[to+path] = content
		}
		s.stack.Write(files)
	case args[0] == "cp" && isToBucket:
		content, err := os.ReadFile(filepath.Join(s.dir, from))
		blackbox.Must(s.t, err)
		s.stack.Write(blackbox.Files{to: string(content)})
	default:
		s.t.Fatalf("the test cannot run aws s3 %v", args)
	}
}
