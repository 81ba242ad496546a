// Package blake2 implements BLAKE2b and BLAKE2s (RFC 7693) with the salt,
// personalisation and tree parameters that hashlib offers and x/crypto lacks.
//
// It is part of the engine's insides and is not offered as an API.
package blake2

import (
	"encoding/binary"
	"hash"
)

// Params is the parameter block. The caller checks the ranges.
type Params struct {
	Size                 int
	Key, Salt, Person    []byte
	Fanout, Depth        byte
	LeafSize             uint32
	NodeOffset           uint64
	NodeDepth, InnerSize byte
	LastNode             bool
}

// NewB returns a BLAKE2b hash.
func NewB(p Params) hash.Cloner { return newDigest[uint64](p) }

// NewS returns a BLAKE2s hash.
func NewS(p Params) hash.Cloner { return newDigest[uint32](p) }

type word interface{ uint32 | uint64 }

// wordSize is a constant in each instantiation.
func wordSize[W word]() int {
	if uint64(^W(0))>>32 != 0 {
		return 8
	}
	return 4
}

// iv is BLAKE2b's initial value. BLAKE2s takes the upper half of each word.
var iv = [8]uint64{
	0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
	0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179,
}

// schedule gives each round's order of message words, a hex digit each.
var schedule = [10]uint64{
	0x0123456789abcdef, 0xea489fd61c02b753, 0xb8c052fdae367194, 0x7931dcbe265a40f8, 0x905724afe1bc683d,
	0x2c6a0b834d75fe19, 0xc51fed4a0763928b, 0xdb7ec13950f4862a, 0x6fe9b308c2d714a5, 0xa2847615fb9e3cd0,
}

type digest[W word] struct {
	params  Params
	h       [8]W
	length  uint64
	block   [128]byte
	pending int
}

func newDigest[W word](p Params) *digest[W] {
	d := &digest[W]{params: p}
	d.Reset()
	return d
}

func (d *digest[W]) Size() int      { return d.params.Size }
func (d *digest[W]) BlockSize() int { return 16 * wordSize[W]() }

func (d *digest[W]) Clone() (hash.Cloner, error) {
	c := *d
	return &c, nil
}

func initial[W word](i int) W { return W(iv[i] >> (64 - 8*wordSize[W]())) }

func load[W word](b []byte, i int) W {
	if wordSize[W]() == 8 {
		return W(binary.LittleEndian.Uint64(b[8*i:]))
	}
	return W(binary.LittleEndian.Uint32(b[4*i:]))
}

func (d *digest[W]) Reset() {
	p, size := d.params, wordSize[W]()
	block := [64]byte{byte(p.Size), byte(len(p.Key)), p.Fanout, p.Depth}
	binary.LittleEndian.PutUint32(block[4:], p.LeafSize)
	binary.LittleEndian.PutUint64(block[8:], p.NodeOffset)
	block[12+size/2], block[13+size/2] = p.NodeDepth, p.InnerSize
	copy(block[4*size:], p.Salt)
	copy(block[6*size:], p.Person)
	*d = digest[W]{params: p}
	for i := range d.h {
		d.h[i] = initial[W](i) ^ load[W](block[:], i)
	}
	if copy(d.block[:], p.Key) > 0 {
		d.pending = d.BlockSize()
	}
}

func (d *digest[W]) Write(data []byte) (int, error) {
	for rest := data; len(rest) > 0; {
		// A full block waits until more comes, since the last is compressed differently.
		if d.pending == d.BlockSize() {
			d.compress(false)
		}
		n := copy(d.block[d.pending:d.BlockSize()], rest)
		d.pending, rest = d.pending+n, rest[n:]
	}
	return len(data), nil
}

func (d *digest[W]) Sum(out []byte) []byte {
	c, size := *d, wordSize[W]()
	clear(c.block[c.pending:])
	c.compress(true)
	for i := range c.Size() {
		out = append(out, byte(c.h[i/size]>>(i%size*8)))
	}
	return out
}

func (d *digest[W]) compress(last bool) {
	var m, v [16]W
	for i := range m {
		m[i] = load[W](d.block[:], i)
	}
	for i, h := range d.h {
		v[i], v[i+8] = h, initial[W](i)
	}
	d.length, d.pending = d.length+uint64(d.pending), 0
	v[12] ^= W(d.length)
	v[13] ^= W(d.length >> (8 * wordSize[W]()))
	if last {
		v[14] = ^v[14]
		if d.params.LastNode {
			v[15] = ^v[15]
		}
	}
	for round := range 8 + wordSize[W]()/2 {
		order := schedule[round%10]
		for i := range 8 {
			// Four columns, then four diagonals.
			slant := i >> 2
			a, b, c, d := i&3, 4|(i+slant)&3, 8|(i+2*slant)&3, 12|(i+3*slant)&3
			v[a], v[b], v[c], v[d] = mix(v[a], v[b], v[c], v[d], m[order>>60], m[order>>56&15])
			order <<= 8
		}
	}
	for i := range d.h {
		d.h[i] ^= v[i] ^ v[i+8]
	}
}

func mix[W word](a, b, c, d, x, y W) (W, W, W, W) {
	width, turn1, turn2 := 8*wordSize[W](), 12, 7
	if width == 64 {
		turn1, turn2 = 24, 63
	}
	rotate := func(w W, n int) W { return w>>n | w<<(width-n) }
	a += b + x
	d = rotate(d^a, width/2)
	c += d
	b = rotate(b^c, turn1)
	a += b + y
	d = rotate(d^a, width/4)
	c += d
	return a, rotate(b^c, turn2), c, d
}
