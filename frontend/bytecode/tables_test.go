package bytecode

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestPositionsReadBackAsWritten(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	w := LineWriter{Line: 500}
	var want []Position
	for range 500 {
		line, col := 500+random.IntN(1<<random.IntN(8)), random.IntN(1<<random.IntN(9))
		p := []Position{NoPosition, {line, line, -1, -1}, {line, line + 2, col, 3}, {line, line, col, col + random.IntN(30)}}[min(random.IntN(8), 3)]
		units := 1 + random.IntN(12)
		w.Add(p, units)
		want = append(want, slices.Repeat([]Position{p}, units)...)
	}
	code := Code{FirstLine: 500, LineTable: w.Table}
	for unit, p := range append(want, NoPosition) {
		if got := code.PositionAt(2 * unit); got != p {
			t.Fatalf("unit %d: got %v, want %v", unit, got, p)
		}
	}
}

func TestHandlersReadBackAsWritten(t *testing.T) {
	want := []Handler{{0, 2, 4, 0, false}, {126, 130, 9000, 70, true}}
	code := Code{Code: make([]byte, 9002), ExceptionTable: AppendHandler(AppendHandler(nil, want[0]), want[1])}
	if got, err := code.Handlers(); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestMalformedInstructionsAreRefused(t *testing.T) {
	const ext = byte(ExtendedArg)
	for why, instructions := range map[string][]byte{
		"unknown opcode":     {3, 0},
		"pseudo-instruction": {byte(Jump), 0},
		"missing caches":     {byte(Call), 0},
		"lone prefix":        {ext, 1},
		"huge argument":      {ext, 255, ext, 0, ext, 0, byte(Copy), 0},
		"no such constant":   {byte(LoadConst), 0},
		"jump past the end":  {byte(JumpForward), 0},
		"jump past a prefix": {byte(JumpForward), 1, ext, 0, byte(Nop), 0},
	} {
		if _, err := (&Code{Code: instructions}).Instructions(); err == nil {
			t.Errorf("%s: accepted", why)
		}
	}
}
