package grade

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/tempter/internal/grading/course"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/test/archivetest"
	"example.com/tempter/test/gradetest"
	"example.com/tempter/test/storetest"
)

func moodle(name string, id int) string { return fmt.Sprintf("%s_%d_assignsubmission_file/", name, id) }

func TestDownloads(t *testing.T) {
	one := func(more ...string) []string { return append([]string{"inputs/a.in", yes}, more...) }
	term := func(more ...string) []string {
		return append([]string{"inputs/week1/a.in", yes, "inputs/week2/a.in", no}, more...)
	}
	runScenarios(t, map[string]scenario{
		"a term, with an id for each assignment": {
			files: term("submissions/week1.zip", zipOf(moodle("S", 9)+"a.out", "YES", moodle("T", 8)+"a.out", "NO"),
				"submissions/Week2/", "", "submissions/Week2/HW-2.zip", zipOf(moodle("S", 10)+"a.out", "NO")),
			grades: "S_9 AC AC T_8 WA MISSING",
		},
		"namesakes stay apart": {
			files: term("submissions/week1.zip", zipOf(moodle("S", 1)+"a.out", "YES", moodle("S", 2)+"a.out", "NO"),
				"submissions/week2.zip", zipOf(moodle("S", 3)+"a.out", "NO")),
			grades: "S_1 AC MISSING S_2 WA MISSING S_3 MISSING AC",
		},
		"namesakes in two groups of one assignment": {
			files:  one("submissions/g1.zip", zipOf(moodle("S", 1)+"a.out", "YES"), "submissions/g2.zip", zipOf(moodle("S", 2)+"a.out", "NO")),
			grades: "S_1 AC S_2 WA",
		},
		"blind marking joins nobody": {
			files:  term("submissions/week1/"+moodle("Participant", 1)+"a.out", "YES", "submissions/week2/"+moodle("Participant", 2)+"a.out", "NO"),
			grades: "Participant_1 AC MISSING Participant_2 MISSING AC",
		},
		"a download that comes before its inputs": {
			files: []string{
				"inputs/week1/a.in", yes, "submissions/week2.zip", zipOf("s_101_951_a.out", "NO", "t_102_952_a.out", "NO"),
				"submissions/week3.zip", zipOf("u/a.out", "NO"),
			},
			notes: []string{"warning submissions/week2.zip", "warning submissions/week3.zip"},
		},
		"a download named after no inputs, beside one that is": {
			files: []string{
				"inputs/week1/a.in", yes, "submissions/week1/s_101_901_a.out", "YES",
				"submissions/exam.zip", zipOf("s_101_951_a.out", "NO", "t_102_952_a.out", "NO"),
			},
			grades: "s_101 AC", notes: []string{"warning submissions/exam.zip"},
		},
		"Moodle's own names for its zips": {
			files:  term("submissions/CS-Week 1-7.zip", zipOf(moodle("S", 1)+"a.out", "YES"), "submissions/CS-Week 2-8.zip", zipOf(moodle("S", 2)+"a.out", "NO")),
			grades: "S_1 AC AC",
		},
		"namesakes in two groups, of whom one answers nothing": {
			files:  one("submissions/CS-HW-A-7.zip", zipOf(moodle("S", 1)+"a.out", "YES"), "submissions/CS-HW-B-7.zip", zipOf(moodle("S", 2)+"a.cpp", "")),
			grades: "S_1 AC S_2 MISSING",
		},
		"a download that is cut off": {
			files:  term("submissions/week1/s/a.out", "YES", "submissions/week2.zip", "PK"),
			grades: "s AC MISSING", notes: []string{"class submissions/week2.zip"},
		},
		"numbered folders and zips are not Canvas's": {
			files:  one("submissions/cs_101_1_s/a.out", "YES", "submissions/cs_101_2_t/a.out", "NO", "submissions/u_2026_03_02.zip", zipOf("a.out", "YES")),
			grades: "cs_101_1_s AC cs_101_2_t WA u_2026_03_02 AC",
		},
		"nor are a student's logs": {
			files:  one("submissions/s/result", "YES", "submissions/s/run_1_2_x.log", "", "submissions/s/test_3_4_y.log", ""),
			grades: "s AC",
		},
		"Canvas with one student": {files: one("submissions/late.zip", zipOf("s_4101_90011_a.out", "YES")), grades: "s_4101 AC"},
		"a later attempt under another name, and one typed into Blackboard": {
			files: one("submissions/HW_s_attempt_2026-03-02-10-15-00_a.out", "NO", "submissions/HW_s_attempt_2026-03-03-10-15-00_fixed.txt", "YES",
				"submissions/HW_t_attempt_2026-03-02-10-15-00.txt", "Name: T (t)\nAssignment: HW\n\nSubmission Field:\n<p>YES</p>\n\nComments:\nNO\n"),
			grades: "s AC t AC",
		},
		"Gradescope's namesakes with one id, and a submission with no folder": {
			files: one("submissions/submission_1/a.out", "YES", "submissions/submission_metadata.yml",
				"submission_1: {':submitters': [{':name': S, ':sid': none, ':email': a}]}\nsubmission_2: {':submitters': [{':name': S, ':sid': none, ':email': b}]}"),
			grades: "S_a AC S_b MISSING", notes: []string{"unreadable S_b submissions/submission_2"},
		},
		"plain folders for one week": {
			files:  term("submissions/week2.zip", zipOf("s/a.out", "NO", "t.zip", zipOf("a.out", "YES"))),
			grades: "s MISSING AC t MISSING WA",
		},
		"Canvas": {
			files: one("submissions/x_y_LATE_101_901_a.out", "NO", "submissions/x_y_LATE_101_902_a-1.out", "YES",
				"submissions/学生_102_903_a.out", "NO", "submissions/学生_102_904_a (1).out", "YES",
				"submissions/LATE_anon_k3Zq_905_hw.tar-1.gz", archivetest.TarGz("a.out", "YES"),
				"submissions/t_103_text.html", "<title>HW: T</title><h1>HW: T</h1><div><p>Y<b>ES</b>&nbsp;</p></div>"),
			grades: "anon_k3Zq AC t_103 AC x_y_101 AC 学生_102 WA", notes: []string{"conflict 学生_102 submissions/学生_102_903_a.out"},
		},
		"a student's own numbered files are not Canvas's": {
			files:  []string{"inputs/a.in", yes, "inputs/b.in", no, "submissions/s/run_1_2_a.out", "YES", "submissions/s/run_2_3_b.out", "NO"},
			grades: "s MISSING MISSING", notes: []string{"unmatched s submissions/s/run_1_2_a.out"},
		},
		"typed text with two inputs in question": {
			files:  one("inputs/b.in", no, "submissions/S_1_assignsubmission_onlinetext/onlinetext.html", "<p>YES</p>"),
			grades: "S_1 MISSING MISSING", notes: []string{"unmatched S_1 submissions/S_1_assignsubmission_onlinetext/onlinetext.html"},
		},
		"Blackboard's user names with underscores": {
			files: one("submissions/HW_1_a_x_attempt_2026-03-02-10-15-00.txt", "Nom : A (B) X (a_x)\r\n", "submissions/HW_1_a_x_attempt_2026-03-02-10-15-00_a.out", "YES",
				"submissions/HW_1_b_x_attempt_2026-03-02-10-15-00_a.out", "NO", "submissions/HW_1_c_attempt_2026-03-02-10-15-00.txt", "Name: C (c)"),
			grades: "a_x AC b_x WA c MISSING",
		},
		"Blackboard without receipts": {
			files:  one("submissions/HW_1_a_x_attempt_2026-03-02-10-15-00_a.out", "YES", "submissions/HW_1_b_x_attempt_2026-03-02-10-15-00_a.out", "NO"),
			grades: "a_x AC b_x WA",
		},
		"a later attempt that cannot be read": {
			files:  one("submissions/HW_s_attempt_2026-03-02-10-15-00_a.out", "NO", "submissions/HW_s_attempt_2026-03-03-10-15-00_hw.7z", ""),
			grades: "s WA", notes: []string{"unreadable s submissions/HW_s_attempt_2026-03-03-10-15-00_hw.7z"},
		},
		"Brightspace's times": {
			files: one("submissions/index.html", "",
				"submissions/7-5 - S - T - Sep 9, 2025 12_05 AM/a.out", "NO", "submissions/7-5 - S - T - Sep 9, 2025 1:05 AM - a.out", "YES",
				"submissions/8-5 - U - 9 juin 2025 1305/a.out", "NO", "submissions/8-5 - U - 9 juin 2025 1405/a.out", "YES"),
			grades: "S - T_7 AC U_8 WA", notes: []string{"conflict U_8 submissions/8-5 - U - 9 juin 2025 1305/a.out"},
		},
		"a Gradescope group, and people without an id": {
			files: one("submissions/x/submission_1/a.out", "YES", "submissions/x/submission_2/a.out", "NO", "submissions/x/submission_metadata.yml",
				"submission_1:\n  :submitters:\n  - {':name': S, ':sid': 001}\n  - {':name': T}\nsubmission_2:\n  :submitters:\n  - {':name': T, ':sid': }\n"),
			grades: "S_001 AC T_submission_1 AC T_submission_2 WA",
		},
		"a file that staff add, in a folder named by the id": {
			files:  term("submissions/week1.zip", zipOf("s_101_901_a.out", "NO", "t_102_902_a.out", "NO"), "submissions/week1/101/a.out", "YES"),
			grades: "s_101 AC MISSING t_102 WA MISSING",
		},
		"a student cannot hand in for another": {
			files: one("submissions/s/a.out", "YES", "submissions/t/a.out", "YES", "submissions/t/HW_s_attempt_2030-01-01-00-00-00_a.out", "NO",
				"submissions/"+moodle("U", 1)+"a.out", "YES", "submissions/"+moodle("V", 2)+"x.zip", zipOf(moodle("U", 1)+"a.out", "NO")),
			grades: "U_1 AC V_2 WA s AC t AC",
		},
	})
}

func TestTheReportSaysWhichAttemptCountedAndWhoWasLate(t *testing.T) {
	r := gradeAt(t, courseOf(t, "inputs/a.in", yes,
		"submissions/b.zip", zipOf("HW_s_attempt_2026-03-02-09-00-00_a.out", "NO", "HW_s_attempt_2026-03-02-21-30-00_a.out", "YES"),
		"submissions/t_LATE_101_901_a.out", "YES"), 1, "")
	expectEqual(t, "the attempt", r.Students[0].Grades[0].Attempt, "2026-03-02 21:30:00, the latest of several")
	expectEqual(t, "late", r.Students[1].Grades[0].Late, true)
	expectEqual(t, "the download", r.Downloads[1], gradebook.Download{Path: "submissions/b/", StoredAt: "submissions/b.zip", Platform: "Blackboard", Students: 1})
}

// A planted class has, for each student and input, a right file, a wrong one or none.
func plantClass(rng *rand.Rand, inputs int) (class []gradetest.Work, verdicts [][]gradebook.Verdict) {
	for range 2 + rng.IntN(5) {
		work := gradetest.Work{"notes.md": "Every student hands in something."}
		row := slices.Repeat([]gradebook.Verdict{gradebook.Missing}, inputs)
		for input := range row {
			name := fmt.Sprintf([]string{"p%d.out", "p%d.txt", "P%d.OUT", "p%d (1).out"}[rng.IntN(4)], input)
			switch rng.IntN(3) {
			case 0:
				work[name] = "YES\n"
				row[input] = gradebook.AC
			case 1:
				work[name] = "NO\n"
				row[input] = gradebook.WA
			}
		}
		class = append(class, work)
		verdicts = append(verdicts, row)
	}
	return class, verdicts
}

func TestAClassGetsTheSameGradesHoweverItIsDressed(t *testing.T) {
	for seed := range uint64(40) {
		rng := rand.New(rand.NewPCG(seed, 0))
		inputs := 1 + rng.IntN(4)
		class, verdicts := plantClass(rng, inputs)
		for _, naming := range gradetest.Layouts {
			g := Grader{Store: new(storetest.Memory), Workers: 2}
			for input := range inputs {
				storetest.Write(t, g.Store, fmt.Sprintf("inputs/week1/p%d.in", input), yes)
			}
			files := naming.Download(rng, class)
			wrapper := []string{"", "wrapper/", "a/b/"}[rng.IntN(3)]
			for i := 0; i < len(files); i += 2 {
				files[i] = wrapper + files[i]
			}
			place := []string{"submissions/", "week1/", "week1.zip", "any/Week 1/it is.tar.gz", "given.zip"}[rng.IntN(5)]
			if place == "given.zip" {
				g.Submissions = course.Root{Name: place, IsArchive: true}
			}
			gradetest.Put(t, g.Store, "submissions/"+place, files)

			var want []string
			for student, row := range verdicts {
				want = append(want, naming.Row(student))
				for _, verdict := range row {
					want = append(want, string(verdict))
				}
			}
			r := runAt(t, g, 1, "")
			expectGrades(t, r, strings.Join(want, " "))
			expectNotes(t, r)
			if t.Failed() {
				t.Fatalf("seed %d, as %s in %q", seed, naming.Name, place+" "+wrapper)
			}
		}
	}
}
