// Package released checks that today's binaries keep the promises of each earlier
// release: what its manual and its Go examples showed, and what users stored with it.
// A release may add flags, parameters, JSON fields and report files, so these tests
// ask only that what was there is still there and the same.
// They pin no wording. Start with commands_test.go for the command line, and
// bucket_test.go for stored files.
//
// Each folder of testdata is named after a release's commit. It represents what
// users already have, so it is never recorded again. To pin a release, add a folder.
//
//	examples/            its Go examples
//	events/              the sample events that it added, and the objects they name
//	course/              a course that its command line graded; only the times of
//	                     the runs were then changed, to January 2026
//	bucket/              the same course, as its functions solved and graded it,
//	                     without the working files in runs/
//	bucket-headers.json  the content type and metadata of the bucket's objects
//	solved/              the folders of `tempter solve -o out in`
//
// The course of 0da329f was graded whole, and then with --prefix week1/. That of
// a03327e got personal inputs from `assign week1/own -n 8 --max-side 4`, and was
// graded with --assignment "Week 1". That of 0314b56 got the same personal inputs.
package released
