package report

import (
	"cmp"
	"strings"
)

// compareNaturally orders paths as people do: p2 before p10, and a before B.
func compareNaturally(a, b string) int {
	restA := strings.ToLower(a)
	restB := strings.ToLower(b)
	for restA != "" && restB != "" {
		numberA, afterA := cutNumber(restA)
		numberB, afterB := cutNumber(restB)
		order := cmp.Compare(restA[0], restB[0])
		if afterA != restA && afterB != restB {
			order = cmp.Or(cmp.Compare(len(numberA), len(numberB)), strings.Compare(numberA, numberB))
		} else {
			afterA = restA[1:]
			afterB = restB[1:]
		}
		if order != 0 {
			return order
		}
		restA = afterA
		restB = afterB
	}
	return cmp.Or(cmp.Compare(len(restA), len(restB)), strings.Compare(a, b))
}

// cutNumber cuts off the digits that text starts with, and returns them without leading zeros.
func cutNumber(text string) (number, rest string) {
	end := 0
	for end < len(text) && text[end] >= '0' && text[end] <= '9' {
		end++
	}
	return strings.TrimLeft(text[:end], "0"), text[end:]
}
