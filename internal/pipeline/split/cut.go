package split

const (
	// lastPartHop is the most invocations that may come before a part in its chain. Lambda stops a
	// chain at 16. After the part comes an update, and a grading run may have sent the upload.
	lastPartHop = 13
	// usualParts is the most parts of one cut, until the chain gets long. The speed was measured on
	// the first cases, and millions of easy ones may follow a few hard ones. Since each part reads
	// the file, that must not make thousands of parts.
	usualParts = 32
)

// fewestParts is how many parts a cut must make, if that many invocations come before them. No
// input has more than 2^30 cases, and 8 × 64 × 256 × 256 × 256 is more. So the last parts of a
// chain have one case each.
func fewestParts(hops int) int {
	byHopsLeft := []int{256, 256, 256, 64, 8, 1}
	return byHopsLeft[min(lastPartHop-hops, len(byHopsLeft)-1)]
}

// cut cuts ranges of cases into equal parts. Each should need three quarters of an invocation,
// if one has solved that many.
func cut(ranges []Range, solved, hops int) (parts []Range) {
	cases := casesIn(ranges)
	count := divideUp(cases, max(solved-solved/4, 1))
	size := divideUp(cases, max(min(count, usualParts), fewestParts(hops)))
	for _, r := range ranges {
		for from := r.From; from < r.To; from += size {
			parts = append(parts, Range{From: from, To: min(from+size, r.To)})
		}
	}
	return parts
}

func divideUp(a, b int) int { return (a + b - 1) / b }

func casesIn(ranges []Range) (cases int) {
	for _, r := range ranges {
		cases += r.Len()
	}
	return cases
}
