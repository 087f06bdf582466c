// Package released holds the promises of the first release, commit 0da329f, for
// every later one. A release may add flags, parameters, JSON fields and report
// files, so these tests ask only that what was there is still there and the same.
//
// The testdata stands for what users already have, so it is never recorded again:
//
//	course/              graded by that release's command line, whole and then with
//	                     --prefix week1/; only the two runs' times were then
//	                     changed, to January 2026
//	bucket/              the same course, as that release's functions solved and
//	                     graded it, without the working files in runs/
//	bucket-headers.json  the content type and metadata of the bucket's results
//	events/              that release's sample events, and the objects they name
//	api/                 a program that uses all of that release's Go API
package released
