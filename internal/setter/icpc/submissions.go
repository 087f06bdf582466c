package icpc

import (
	_ "embed"
	"strings"

	"example.com/tempter/internal/setter/suite"
)

//go:embed programs/search.cpp
var searchCode string

// A submission is the textbook search, or that with one change.
type submission struct{ path, about, from, to string }

const aboutSearch = "A depth-first search, pruned by parity, distance and the count of open cells."

var wrongSubmissions = []submission{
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
}

var slowSubmissions = []submission{
	{
		path: "time_limit_exceeded/no_parity.cpp", about: "It searches mazes that parity would settle.",
		from: "bool parityFits = (t - distanceToDoor(startRow, startCol)) % 2 == 0;", to: "bool parityFits = true;",
	},
	{
		path: "time_limit_exceeded/searches_on.cpp", about: "It goes on searching after it has found a path.",
		from: "    if (escaped) return;\n", to: "",
	},
}

var uncountedSubmission = submission{
	path: "time_limit_exceeded/no_count.cpp", about: "It searches mazes that have too few open cells for T.",
	from: " && t < open)", to: ")",
}

// submissionsFor returns those that get the verdict of their folder on that suite.
func submissionsFor(spec suite.Spec) []submission {
	chosen := []submission{{path: "accepted/search.cpp", about: aboutSearch}}
	if spec.Hard {
		chosen[0].path = "time_limit_exceeded/search.cpp"
	}
	if suite.CatchesWrong(spec.Bounds) {
		chosen = append(chosen, wrongSubmissions...)
	}
	if suite.CatchesSlow(spec.Bounds) {
		chosen = append(chosen, slowSubmissions...)
	}
	if suite.CatchesUncounted(spec.Bounds) {
		chosen = append(chosen, uncountedSubmission)
	}
	return chosen
}

func (s submission) code() string {
	return strings.Replace(strings.Replace(searchCode, s.from, s.to, 1), "@ABOUT@", s.about, 1)
}
