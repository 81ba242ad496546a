package object

import "testing"

func TestTextHashesAsInCPythonWithSeedZero(t *testing.T) {
	defer func(key [2]uint64, fixed bool) { hashKey, hashKeyIsFixed = key, fixed }(hashKey, hashKeyIsFixed)
	hashKey, hashKeyIsFixed = [2]uint64{}, true
	for text, want := range map[string]int64{
		"":                    0,
		"abc":                 -4594863902769663758,
		"abcde":               2674923165546153122,
		"eight ch":            -8479752842159952208,
		"more than two words": 7755642583305497648,
		"é":                   6047309291227476195,
		"€x":                  -483395623852268653,
		"😀":                   -3536540696076613844,
	} {
		if got := hashText(text); got != want {
			t.Errorf("hash(%q) = %d, want %d", text, got, want)
		}
	}
}
