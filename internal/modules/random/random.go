// Package random is the module _random: the Mersenne Twister MT19937, seeded as CPython
// seeds it so that programs get the same sequences.
//
// It is part of the engine's insides and is not offered as an API.
package random

import (
	"math"
	"math/big"
	"math/rand/v2"

	"github.com/krait/krait/internal/object"
)

const (
	stateWords = 624
	middleWord = 397
)

type twister struct {
	object.Header
	index int
	state *[stateWords]uint32
}

var twisterType = object.NewType[twister]("_random.Random", object.ObjectType, object.Subclassable)

// Init fills the module.
func Init(_ *object.Thread, m *object.Module) error {
	m.Types(twisterType)
	return nil
}

func init() {
	twisterType.Doc = "Random() -> a random number generator with its own state."
	twisterType.New = func(_ *object.Thread, cls object.Value, _ []object.Value, _ *object.Tuple) (object.Value, error) {
		g := object.New[twister](cls.AsType())
		g.state = new([stateWords]uint32)
		return g.Value(), nil
	}
	twisterType.Init = object.Fn2("Random($self, n=None, /)", seed).Call
	twisterType.Define(func(d *object.Definition) {
		d.Methods(
			object.Raw("random($self, /)", random).WithDoc("Return a float from 0 up to but not including 1.").
				WithDirect(func(_ *object.Thread, g *twister) float64 { return g.fraction() }),
			object.Fn2("getrandbits($self, k, /)", getRandBits).WithDoc("Return an int of k random bits.").
				WithDirect(func(_ *object.Thread, g *twister, k int) (int, bool) {
					if k < 1 || k > 63 {
						return 0, false
					}
					return int(g.bits(k)), true
				}),
			object.Fn2("seed($self, n=None, /)", seed).WithDoc("Start a sequence: the one for n, or an unpredictable one."),
			object.Fn1("getstate($self, /)", getState).WithDoc("Return the state as a tuple."),
			object.Fn2("setstate($self, state, /)", setState).WithDoc("Restore a state that getstate gave."),
		)
	})
}

func (g *twister) next() uint32 {
	if g.index >= stateWords {
		g.twist()
	}
	y := g.state[g.index]
	g.index++
	y ^= y >> 11
	y ^= y << 7 & 0x9d2c5680
	y ^= y << 15 & 0xefc60000
	return y ^ y>>18
}

func (g *twister) twist() {
	s := g.state
	step := func(this, following, far uint32) uint32 {
		return far ^ (this&(1<<31)|following&^(1<<31))>>1 ^ -(following&1)&0x9908b0df
	}
	for i := range stateWords - middleWord {
		s[i] = step(s[i], s[i+1], s[i+middleWord])
	}
	for i := stateWords - middleWord; i < stateWords-1; i++ {
		s[i] = step(s[i], s[i+1], s[i+middleWord-stateWords])
	}
	s[stateWords-1] = step(s[stateWords-1], s[0], s[middleWord-1])
	g.index = 0
}

// absorb sets the state from a key, as the generator's authors specify.
func (g *twister) absorb(key []uint32) {
	s, i := g.state, 1
	previous := func() uint32 { return s[i-1] ^ s[i-1]>>30 }
	for s[0] = 19650218; i < stateWords; i++ {
		s[i] = 1812433253*previous() + uint32(i)
	}
	i = 1
	store := func(word uint32) {
		s[i] = word
		if i++; i == stateWords {
			s[0], i = word, 1
		}
	}
	for n := range max(stateWords, len(key)) {
		j := n % len(key)
		store((s[i] ^ previous()*1664525) + key[j] + uint32(j))
	}
	for range stateWords - 1 {
		store((s[i] ^ previous()*1566083941) - uint32(i))
	}
	s[0], g.index = 1<<31, stateWords
}

func seed(t *object.Thread, g *twister, n object.Value) (object.Value, error) {
	if n.IsNone() {
		for i := range g.state {
			g.state[i] = rand.Uint32()
		}
		g.index = stateWords
		return object.None, nil
	}
	if !n.IsInt() {
		hash, err := t.Hash(n)
		if err != nil {
			return object.Nil, err
		}
		n = object.Uint(uint64(hash))
	}
	x := n.Big()
	key := make([]uint32, max((x.BitLen()+31)/32, 1))
	for i := range min(len(key), 2*len(x.Bits())) {
		key[i] = uint32(x.Bits()[i/2] >> (i % 2 * 32))
	}
	g.absorb(key)
	return object.None, nil
}

func random(_ *object.Thread, self object.Value, args []object.Value, _ *object.Tuple) (object.Value, error) {
	if len(args) > 0 {
		return object.Nil, object.TypeError.Errorf("Random.random() takes no arguments (%d given)", len(args))
	}
	return object.Float(object.As[twister](self).fraction()), nil
}

func (g *twister) fraction() float64 {
	high := int64(g.next() >> 5)
	return float64(high<<26|int64(g.next()>>6)) / (1 << 53)
}

// bits returns from 1 to 64 random bits.
func (g *twister) bits(k int) uint64 {
	low := uint64(g.next())
	if k <= 32 {
		return low >> (32 - k)
	}
	return uint64(g.next())>>(64-k)<<32 | low
}

func getRandBits(t *object.Thread, g *twister, k int) (object.Value, error) {
	switch {
	case k > math.MaxInt32 || k < math.MinInt32:
		return object.Nil, object.OverflowError.Exception("Python int too large to convert to C int")
	case k < 0:
		return object.Nil, object.ValueError.Exception("number of bits must be non-negative")
	case k == 0:
		return object.Int(0), nil
	case k <= 64:
		return object.Uint(g.bits(k)), nil
	}
	if err := t.CheckSize(k/8+1, 1); err != nil {
		return object.Nil, err
	}
	words := make([]big.Word, (k+63)/64)
	for i := range words {
		words[i] = big.Word(g.bits(min(k-64*i, 64)))
	}
	return object.Big(new(big.Int).SetBits(words)), nil
}

func getState(_ *object.Thread, g *twister) (object.Value, error) {
	state := object.MakeTuple(stateWords + 1)
	for i, word := range g.state {
		state.Items()[i] = object.Int(word)
	}
	state.Items()[stateWords] = object.Int(g.index)
	return state.Value(), nil
}

func setState(t *object.Thread, g *twister, v object.Value) (object.Value, error) {
	switch {
	case v.Tuple() == nil:
		return object.Nil, object.TypeError.Exception("state vector must be a tuple")
	case v.Tuple().Len() != stateWords+1:
		return object.Nil, object.ValueError.Exception("state vector is the wrong size")
	}
	items := v.Tuple().Items()
	var state [stateWords]uint32
	for i := range state {
		switch item := items[i]; {
		case !item.IsInt():
			return object.Nil, object.TypeError.Exception("an integer is required")
		case item.Sign() < 0:
			return object.Nil, object.OverflowError.Exception("can't convert negative value to unsigned int")
		case item.ExactInt().BigInt() != nil:
			return object.Nil, object.OverflowError.Exception("Python int too large to convert to C unsigned long")
		default:
			state[i] = uint32(item.ExactInt().Payload())
		}
	}
	index, err := t.AsInt(items[stateWords])
	switch {
	case err != nil:
		return object.Nil, err
	case index < 0 || index > stateWords:
		return object.Nil, object.ValueError.Exception("invalid state")
	}
	*g.state, g.index = state, index
	return object.None, nil
}
