package ring

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestRingActsAsASlice(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	var ring Ring[int]
	var model []int
	for round := range 12000 {
		n := len(model)
		switch op, growing := r.IntN(4), n == 0 || round < 5000 == (r.IntN(8) > 0); {
		case op == 0 && growing:
			ring.PushBack(round)
			model = append(model, round)
		case op == 1 && growing:
			ring.PushFront(round)
			model = slices.Insert(model, 0, round)
		case growing:
			i := r.IntN(n + 1)
			ring.Insert(i, round)
			model = slices.Insert(model, i, round)
		case op == 0:
			by := r.IntN(4*n) - 2*n
			ring.Rotate(by)
			cut := (n - by%n) % n
			model = slices.Concat(model[cut:], model[:cut])
		default:
			i := r.IntN(n)
			ring.Delete(i)
			model = slices.Delete(model, i, i+1)
		}
		if ring.Len() != len(model) {
			t.Fatalf("round %d: length %d, want %d", round, ring.Len(), len(model))
		}
		for i := 0; i < len(model); i += 1 + r.IntN(64) {
			if *ring.At(i) != model[i] {
				t.Fatalf("round %d: item %d is %d, want %d", round, i, *ring.At(i), model[i])
			}
		}
	}
}
