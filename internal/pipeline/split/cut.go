package split

const (
	// After at most maxPerSize parts, the next ones are sizeGrowth times as large. The speed
	// was measured on the first cases, and millions of easy ones may follow a few hard ones.
	// Since each part reads the file, that must not make thousands of parts.
	maxPerSize = 32
	sizeGrowth = 16
)

// fewestParts is how many parts the cases are cut into at least, by the depth of those parts.
// It bounds the chain of invocations, which Lambda stops at about 16. No input has more than
// 2^30 cases, and 8 × 64 × 256 × 256 × 256 is more. So a part of depth 7 has one case, and a
// chain has at most 11 invocations: the upload, two updates, and parts of depths 0 to 7.
func fewestParts(depth int) int {
	byDepth := []int{1, 1, 1, 8, 64, 256}
	return byDepth[min(depth, len(byDepth)-1)]
}

// cut cuts ranges of cases into parts of that depth, the first of which have size cases.
// Each will spend readingShare of an invocation on reading up to its cases.
func cut(ranges []Range, size int, readingShare float64, depth int) (parts []Range) {
	fewest := fewestParts(depth)
	largest := (casesIn(ranges) + fewest - 1) / fewest
	size = min(max(size, 1), largest)
	perSize := maxPerSize
	if casesIn(ranges) > maxPerSize*size {
		// If the cases prove easy, the parts of one size waste half an invocation at most.
		perSize = max(int(min(0.5/readingShare, maxPerSize)), 2)
	}
	for _, r := range ranges {
		for r.Len() > 0 {
			part := Range{From: r.From, To: min(r.From+size, r.To)}
			parts = append(parts, part)
			r.From = part.To
			if len(parts)%perSize == 0 {
				size = min(size*sizeGrowth, largest)
			}
		}
	}
	return parts
}

func casesIn(ranges []Range) (cases int) {
	for _, r := range ranges {
		cases += r.Len()
	}
	return cases
}
