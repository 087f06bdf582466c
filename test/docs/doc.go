// Package docs checks the manual against the product.
//
// It runs every block that is marked "console". A line that starts with "$ " is a
// command, and the lines after it are what it must print. There, "…" stands for any
// text, and a run's name for that of whichever run the command reports.
package docs
