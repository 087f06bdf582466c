// Package gradetest makes a course whose every verdict is known.
package gradetest

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/setter/gen"
	"example.com/tempter/test/archivetest"
	"example.com/tempter/test/storetest"
)

// Gradebook is the grades.csv of the planted course.
const Gradebook = "\ufeffstudent,score,max_score,w1/a.in,w1/b.in,w2/bad.in,w2/c.in,w2/disputed.in\r\n" +
	"long,2,3,AC,AC,JE,WA,JE\r\n" +
	"misnamed,2,3,AC,MISSING,JE,AC,JE\r\n" +
	"missing,1,3,MISSING,AC,JE,MISSING,JE\r\n" +
	"right,3,3,AC,AC,JE,AC,JE\r\n" +
	"short,2,3,AC,WA,JE,AC,JE\r\n" +
	"utf16,3,3,AC,AC,JE,AC,JE\r\n" +
	"wrong,2,3,WA,AC,JE,AC,JE\r\n" +
	"zipped,3,3,AC,AC,JE,AC,JE\r\n"

// Widest is a case of the largest size, whose path takes in every cell.
var Widest = "16 16 255\nS..............D\n" + strings.Repeat("................\n", 15)

// Plant writes the course, and returns its files.
func Plant(t *testing.T, s store.Store) map[string]string {
	t.Helper()
	files := map[string]string{"inputs/w2/bad.in": storetest.Bad}
	var zipped []string
	for seed, stem := range []string{"w1/a", "w1/b", "w2/c", "w2/disputed"} {
		var input, answers strings.Builder
		options := gen.Options{Difficulty: gen.Balanced, Cases: 10, Seed: uint64(seed)}
		storetest.Check(t, gen.Write(t.Context(), &input, &answers, options))
		files["inputs/"+stem+".in"] = input.String()
		files["inputs/"+stem+".ans"] = answers.String()
		for _, student := range []string{"right", "wrong", "short", "long", "missing", "misnamed"} {
			files["submissions/"+student+"/"+stem+".out"] = answers.String()
		}
		encoder := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
		fromWindows, err := encoder.String(strings.ReplaceAll(answers.String(), "\n", "\r\n"))
		storetest.Check(t, err)
		files["submissions/utf16/"+stem+".TXT"] = fromWindows
		zipped = append(zipped, "zipped/"+stem+".ans", strings.ToLower(answers.String()))
	}
	files["submissions/zipped.zip"] = archivetest.Zip(zipped...)
	files["inputs/w2/disputed.ans"] = strings.Replace(files["inputs/w2/disputed.ans"], "NO", "YES", 1)
	files["submissions/wrong/w1/a.out"] = strings.Replace(files["inputs/w1/a.ans"], "YES", "NO", 1)
	files["submissions/short/w1/b.out"] = strings.Join(strings.Fields(files["inputs/w1/b.ans"])[:9], "\n")
	files["submissions/long/w2/c.out"] += "NO\n"
	files["submissions/misnamed/a.out"] = files["inputs/w1/a.ans"]
	files["submissions/misnamed/w1/bb.out"] = files["inputs/w1/b.ans"]
	for _, gone := range []string{"missing/w1/a", "missing/w2/c", "misnamed/w1/a", "misnamed/w1/b"} {
		delete(files, "submissions/"+gone+".out")
	}
	for _, key := range slices.Sorted(maps.Keys(files)) {
		storetest.Write(t, s, key, files[key])
	}
	return files
}
