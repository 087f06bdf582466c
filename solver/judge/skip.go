package judge

import "example.com/tempter/solver"

// Skip reads and checks up to n cases without returning them, which is faster than
// [Reader.ReadGrid]. It returns how many it read, and the error that ReadGrid would
// have returned if that is fewer than n.
func (r *Reader) Skip(n int) (skipped int, _ error) {
	var narrow [64]Case
	var wide GridCase
	for skipped < n {
		clean := r.readClean(narrow[:min(len(narrow), n-skipped)])
		if clean > 0 {
			skipped += clean
			continue
		}
		err := r.read(&wide, solver.MaxGridSide)
		if err != nil {
			return skipped, err
		}
		skipped++
	}
	return skipped, nil
}
