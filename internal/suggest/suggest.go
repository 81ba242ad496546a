// Package suggest finds the name that a user probably meant, for "Did you mean" messages.
// It is part of the engine's insides and is not offered as an API.
package suggest

// The costs and limits are those that give CPython's suggestions.
const (
	editCost      = 2
	caseCost      = 1
	maxCandidates = 750
	maxDifference = 40 // bytes, once the common ends are cut off
)

// Closest returns the first of the candidates nearest to name, if about a third of it or less differs.
func Closest(name string, candidates []string) (string, bool) {
	if len(candidates) >= maxCandidates {
		return "", false
	}
	best, bestCost := "", -1
	for _, candidate := range candidates {
		cost, ok := distance(name, candidate)
		if ok && candidate != name && cost <= (len(name)+len(candidate)+3)*editCost/6 && (bestCost < 0 || cost < bestCost) {
			best, bestCost = candidate, cost
		}
	}
	return best, bestCost >= 0
}

// distance is the edit distance, in which a change of case is cheap.
func distance(a, b string) (int, bool) {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	if a == "" || b == "" {
		return (len(a) + len(b)) * editCost, true
	}
	if max(len(a), len(b)) > maxDifference {
		return 0, false
	}
	var row [maxDifference + 1]int
	for j := range row {
		row[j] = j * editCost
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] += editCost
		for j := range len(b) {
			replaced := diagonal + replaceCost(a[i], b[j])
			diagonal = row[j+1]
			row[j+1] = min(replaced, row[j]+editCost, row[j+1]+editCost)
		}
	}
	return row[len(b)], true
}

func replaceCost(a, b byte) int {
	switch {
	case a == b:
		return 0
	case a^b == 0x20 && (a|0x20)-'a' < 26:
		return caseCost
	}
	return editCost
}
