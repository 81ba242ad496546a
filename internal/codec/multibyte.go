package codec

import (
	"bufio"
	"compress/zlib"
	"embed"
	"encoding/binary"
	"io"
	"math/bits"
	"unicode/utf8"
)

//go:generate python3.13 multibyte/generate.py

//go:embed multibyte/*.bin
var multibyteTables embed.FS

// Multibyte is an East Asian encoding with no shift states. It holds a sequence of bytes as a
// big-endian number.
type Multibyte struct {
	name      string
	runes     map[uint64]rune // and isPrefix for the start of a longer sequence
	sequences map[rune]uint64
}

const isPrefix = -1

// LoadMultibyte reads the table of an encoding, whose format multibyte/generate.py describes.
func LoadMultibyte(name string) (*Multibyte, error) {
	file, err := multibyteTables.Open("multibyte/" + name + ".bin")
	if err != nil {
		return nil, err
	}
	plain, err := zlib.NewReader(file)
	if err != nil {
		return nil, err
	}
	m := &Multibyte{name, map[uint64]rune{}, map[rune]uint64{}}
	in := bufio.NewReader(plain)
	for sequence, r := uint64(0), rune(0); ; {
		gap, err := binary.ReadUvarint(in)
		if err == io.EOF {
			return m, nil
		}
		step, err := binary.ReadVarint(in)
		if err != nil {
			return nil, err
		}
		if sequence, r = sequence+gap, r+rune(step>>2); step&1 != 0 {
			m.runes[sequence] = r
			for prefix := sequence >> 8; prefix != 0; prefix >>= 8 {
				m.runes[prefix] = isPrefix
			}
		}
		if step&2 != 0 {
			m.sequences[r] = sequence
		}
	}
}

// Beyond the basic plane, GB 18030 counts in four bytes whose ranges are these.
var supplementaryDigits = [4]struct{ first, count rune }{{0x90, 0x54}, {'0', 10}, {0x81, 126}, {'0', 10}}

func (m *Multibyte) hasAllPlanes() bool { return m.name == "gb18030" }

// lookUp returns the character that s starts with and its size. The size is zero if there is
// none, and then r is isPrefix if more bytes could make one.
func (m *Multibyte) lookUp(s string) (r rune, size int) {
	var sequence uint64
	for size < len(s) {
		sequence, size = sequence<<8|uint64(s[size]), size+1
		switch r = m.runes[sequence]; {
		case r > 0:
			return r, size
		case r == 0 && size == 2 && m.hasAllPlanes():
			return supplementary(s)
		case r == 0 && len(s) > 1:
			return 0, 0
		}
	}
	return isPrefix, 0
}

func supplementary(s string) (r rune, size int) {
	for i, digit := range supplementaryDigits {
		if i == len(s) {
			return isPrefix, 0
		}
		value := rune(s[i]) - digit.first
		if value < 0 || value >= digit.count {
			return 0, 0
		}
		r = r*digit.count + value
	}
	if r += 0x10000; r > utf8.MaxRune {
		return 0, 0
	}
	return r, len(supplementaryDigits)
}

// Decode returns the text and how much of src it took, which unless final leaves out an
// unfinished character.
func (m *Multibyte) Decode(src string, h Handler, final bool) (string, int, error) {
	d := newDecoder(m.name, src, h)
	for d.copyASCII() {
		var err error
		switch r, size := m.lookUp(d.src[d.pos:]); {
		case size > 0:
			d.put(r, size)
		case r != isPrefix:
			err = d.fault(d.pos, d.pos+1, "illegal multibyte sequence")
		case final:
			err = d.fault(d.pos, len(d.src), "incomplete multibyte sequence")
		default:
			return string(d.out), d.pos, nil
		}
		if err != nil {
			return "", 0, err
		}
	}
	return string(d.out), d.pos, nil
}

// Encode returns the bytes of s.
func (m *Multibyte) Encode(s string, h Handler) (string, error) {
	e := encoder{name: m.name, reason: "illegal multibyte sequence", unit: 1, singleFaults: true, put: m.put}
	return e.encode(make([]byte, 0, len(s)), s, h)
}

func (m *Multibyte) put(out []byte, r rune) ([]byte, bool, error) {
	if r < utf8.RuneSelf {
		return append(out, byte(r)), true, nil
	}
	sequence, ok := m.sequences[r]
	if r -= 0x10000; r >= 0 && m.hasAllPlanes() {
		for i := range supplementaryDigits {
			digit := supplementaryDigits[3-i]
			sequence, r, ok = sequence|uint64(digit.first+r%digit.count)<<(8*i), r/digit.count, true
		}
	}
	for shift := (bits.Len64(sequence) - 1) &^ 7; shift >= 0; shift -= 8 {
		out = append(out, byte(sequence>>shift))
	}
	return out, ok, nil
}
