package layout

import (
	"slices"
	"strings"
)

// Some judges use separate folders, and pair in/X.in with out/X.out, and so on.
var (
	outFolders = map[string]string{"out": "in", "output": "input", "outputs": "inputs"}
	inFolders  = map[string]string{"in": "out", "input": "output", "inputs": "outputs"}
)

// IsOfficial reports whether a path among the inputs holds official answers.
func IsOfficial(path string, exists Exists) bool {
	if hasOfficialExt(path) {
		return !isOutsideTests(path, exists)
	}
	canPair := !IsFolder(path) && !HasExt(path, inputExts...) && !IsErrFile(path)
	return canPair && slices.ContainsFunc(StemsAnsweredBy(path), exists)
}

func hasOfficialExt(path string) bool {
	_, ext := CutOfficial(path)
	return ext != ""
}

// CutAnswerExt cuts off an extension that a student's answers may have: .txt, or one
// that [CutOfficial] knows.
func CutAnswerExt(path string) (stem string, ok bool) {
	stem, ext := CutOfficial(path)
	if ext == "" {
		stem, ext = CutExt(path, ".txt")
	}
	return stem, ext != ""
}

// CutOfficial cuts off an extension that only answers have: .ans, .out, or the
// .a that follows a number in Polygon.
func CutOfficial(path string) (stem, ext string) {
	stem, ext = CutExt(path, ".a")
	if ext != "" && Base(stem) != "" && strings.Trim(Base(stem), digits) == "" {
		return stem, ext
	}
	return CutExt(path, ".ans", ".out")
}

// StemsAnsweredBy returns the stems, as [CutInputExt] gives them, of the inputs whose
// official answers may be in path, the most likely first.
func StemsAnsweredBy(path string) (stems []string) {
	stem, ext := CutOfficial(path)
	names := []string{Base(stem)}
	number, isNumbered := cutNumbered(path, "output")
	if isNumbered {
		names = nil
		for _, word := range []string{"input", "Input", "INPUT"} {
			names = append(names, word+number+".txt", word+number+".TXT")
		}
	}
	folder := Folder(path)
	folders := []string{folder}
	in, isOutFolder := swapWord(Base(strings.TrimSuffix(folder, "/")), outFolders)
	if isOutFolder {
		folders = append(folders, Parent(folder)+in+"/")
	}
	for _, folder := range folders {
		for _, name := range names {
			if ext != "" || folder+name != path {
				stems = append(stems, folder+name)
			}
		}
	}
	return stems
}

// NumberedOutput returns output0 for input0.txt, the name by which Hydro and
// HackerRank know its answers.
func NumberedOutput(path string) (stem string, ok bool) {
	number, ok := cutNumbered(path, "input")
	return Folder(path) + "output" + number, ok
}

const digits = "0123456789"

// cutNumbered returns the number, perhaps empty, of a file named WORD0.txt.
func cutNumbered(path, word string) (number string, ok bool) {
	name, ext := CutExt(Base(path), ".txt")
	letters := strings.TrimRight(name, digits)
	return name[len(letters):], ext != "" && strings.EqualFold(letters, word)
}

// swapWord looks a word up in any letter case, and gives the result that case.
func swapWord(word string, swaps map[string]string) (string, bool) {
	swapped, ok := swaps[strings.ToLower(word)]
	switch {
	case !ok || word == strings.ToLower(word):
		return swapped, ok
	case word == strings.ToUpper(word):
		return strings.ToUpper(swapped), true
	}
	return strings.ToUpper(swapped[:1]) + swapped[1:], true
}
