package ucd

import (
	_ "embed"

	"github.com/krait/krait/internal/wtf8"
)

// A record's case field is the distance to the mapped character or, from
// expands up, the number of an expansion: three 16-bit code points, zero-padded.
const expands = 1 << 30

//go:embed data/expansions.bin
var expansions string

// Case names one of the four case mappings.
type Case uint8

// The case mappings.
const (
	UpperCase Case = upperField
	LowerCase Case = lowerField
	TitleCase Case = titleField
	FoldCase  Case = foldField
)

func (c Case) field(r rune) int32 { return int32(u32(records, Current.record(r)+int(c))) }

// Append appends the full mapping of r, which is one to three characters, to b.
func (c Case) Append(b []byte, r rune) []byte {
	field := c.field(r)
	if field < expands {
		return wtf8.Append(b, r+field)
	}
	for i := range 3 {
		if mapped := u16(expansions, 6*int(field-expands)+2*i); mapped != 0 {
			b = wtf8.Append(b, rune(mapped))
		}
	}
	return b
}

// First returns the first character of the mapping of r. Regular expressions compare by it.
func (c Case) First(r rune) rune {
	field := c.field(r)
	if field < expands {
		return r + field
	}
	return rune(u16(expansions, 6*int(field-expands)))
}
