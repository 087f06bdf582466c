package icpc

import (
	_ "embed"
	"path"
	"strings"

	"example.com/tempter/internal/setter/statement"
	"example.com/tempter/internal/setter/suite"
)

//go:embed programs/search.cpp
var search string

// A submission is the accepted search, or that with one change.
type submission struct{ path, about, from, to string }

var submissions = []submission{
	{path: "accepted/search.cpp", about: "A depth-first search, pruned by parity, distance and the count of open cells."},
	{
		path: "wrong_answer/arrives_early.cpp", about: "It lets the dog wait at the door.",
		from: "if (left == 0) escaped = true;", to: "escaped = true;",
	},
	{
		path: "wrong_answer/never_unmarks.cpp", about: "It keeps a cell marked after it has backed out of it.",
		from: "    maze[row][col] = '.';\n", to: "",
	},
	{
		path: "wrong_answer/miscounts.cpp", about: "It refuses a walk through every open cell.",
		from: "t < open)", to: "t < open - 1)",
	},
	{
		path: "time_limit_exceeded/no_parity.cpp", about: "It searches mazes that parity would settle.",
		from: "bool parityFits = (t - distanceToDoor(startRow, startCol)) % 2 == 0;", to: "bool parityFits = true;",
	},
	{
		path: "time_limit_exceeded/searches_on.cpp", about: "It goes on searching after it has found a path.",
		from: "    if (escaped) return;\n", to: "",
	},
}

// holdsWithin reports whether the suite for those bounds gives the submission the
// verdict that its folder names.
func (s submission) holdsWithin(bounds statement.Bounds) bool {
	switch path.Dir(s.path) {
	case "wrong_answer":
		return suite.CatchesWrong(bounds)
	case "time_limit_exceeded":
		return suite.CatchesSlow(bounds)
	}
	return true
}

func (s submission) source() string {
	return strings.Replace(strings.Replace(search, s.from, s.to, 1), "@ABOUT@", s.about, 1)
}
