// Package ucd answers questions about Unicode 15.1 characters, as Python asks
// them. The tables are read in place from embedded files, so they cost nothing
// at start-up; names and decompositions are unpacked at first use. The data is
// the Unicode Character Database, © Unicode, Inc.
//
// It is part of the engine's insides and is not offered as an API.
package ucd

//go:generate python3.13 generate.py

import (
	_ "embed"
	"math"
)

// Version is the version of Unicode that the package-level functions follow.
const Version = "15.1.0"

// A code point's properties are found in three steps: an index gives the number
// of its block of 128, the block gives the number of its record, and records
// holds the distinct records. All numbers are little-endian.
var (
	//go:embed data/index.bin
	index string
	//go:embed data/index_3_2.bin
	index32 string
	//go:embed data/blocks.bin
	blocks string
	//go:embed data/records.bin
	records string
	//go:embed data/numbers.bin
	numbers string
)

// The offsets of a record's fields.
const (
	flagsField     = 0
	categoryField  = 2
	bidiField      = 3
	widthField     = 4
	combiningField = 5
	digitField     = 6
	numberField    = 7
	upperField     = 8
	lowerField     = 12
	titleField     = 16
	foldField      = 20
	recordSize     = 24
)

// Class is a set of yes-or-no properties.
type Class uint16

// The properties, with the meanings that str's methods give them.
const (
	Alpha Class = 1 << iota
	Decimal
	Digit
	Numeric
	Lower
	Upper
	Title
	CaseIgnorable
	Space
	Printable
	XIDStart
	XIDContinue
	Mirrored
	decomposes
	combinesBackward

	Alnum = Alpha | Decimal | Digit | Numeric
	Cased = Lower | Upper | Title
)

// Database is one version of the character database.
type Database uint8

const (
	// Current is Unicode 15.1.
	Current Database = iota
	// Legacy is Unicode 3.2, on which IDNA is defined.
	Legacy
)

func u16(s string, i int) int { return int(s[i]) | int(s[i+1])<<8 }
func u32(s string, i int) int { return u16(s, i) | u16(s, i+2)<<16 }

// record returns the offset of r's record. Anything out of range counts as unassigned.
func (db Database) record(r rune) int {
	c, table := int(min(uint32(r), 0x10FFFF)), index
	if db == Legacy {
		table = index32
	}
	return recordSize * u16(blocks, u16(table, c>>7*2)<<8|c&127*2)
}

// Classes returns all the properties that r has.
func (db Database) Classes(r rune) Class { return Class(u16(records, db.record(r)+flagsField)) }

// Is reports whether r has any of the properties in c.
func Is(r rune, c Class) bool { return Current.Classes(r)&c != 0 }

// IsXIDStart reports whether r has XID_Start, which the underscore has not.
func IsXIDStart(r rune) bool { return Is(r, XIDStart) }

// IsXIDContinue reports whether r has XID_Continue.
func IsXIDContinue(r rune) bool { return Is(r, XIDContinue) }

// IsPrintable reports whether repr shows r as itself.
func IsPrintable(r rune) bool { return Is(r, Printable) }

// IsSpace reports whether str.split splits at r.
func IsSpace(r rune) bool { return Is(r, Space) }

// IsLineBreak reports whether str.splitlines splits at r.
func IsLineBreak(r rune) bool {
	return '\n' <= r && r <= '\r' || 0x1C <= r && r <= 0x1E || r == 0x85 || r == 0x2028 || r == 0x2029
}

// DecimalValue returns the value of a decimal digit of any script, or -1.
func DecimalValue(r rune) int { return Current.DecimalValue(r) }

// DecimalValue returns the value of a decimal digit of any script, or -1.
func (db Database) DecimalValue(r rune) int { return db.digit(r, Decimal) }

// DigitValue is like DecimalValue but also knows superscripts and the like.
func (db Database) DigitValue(r rune) int { return db.digit(r, Digit) }

func (db Database) digit(r rune, kind Class) int {
	if db.Classes(r)&kind == 0 {
		return -1
	}
	return int(records[db.record(r)+digitField])
}

// NumericValue returns the number that r stands for, if any.
func (db Database) NumericValue(r rune) (float64, bool) {
	at := 8 * int(records[db.record(r)+numberField])
	return math.Float64frombits(uint64(u32(numbers, at)) | uint64(u32(numbers, at+4))<<32), db.Classes(r)&Numeric != 0
}

// Category returns r's general category, such as "Lu".
func (db Database) Category(r rune) string {
	const names = "CnLuLlLtLmLoMnMcMeNdNlNoPcPdPsPePiPfPoSmScSkSoZsZlZpCcCfCsCo"
	return names[2*records[db.record(r)+categoryField]:][:2]
}

var bidiNames = [...]string{
	"", "L", "LRE", "LRO", "R", "AL", "RLE", "RLO", "PDF", "EN", "ES", "ET",
	"AN", "CS", "B", "S", "WS", "ON", "NSM", "BN", "LRI", "RLI", "FSI", "PDI",
}

// Bidirectional returns r's bidirectional class, which is empty if r is unassigned.
func (db Database) Bidirectional(r rune) string { return bidiNames[records[db.record(r)+bidiField]] }

var widthNames = [...]string{"N", "Na", "A", "H", "F", "W"}

// EastAsianWidth returns r's width class, such as "W".
func (db Database) EastAsianWidth(r rune) string { return widthNames[records[db.record(r)+widthField]] }

// IsWide reports whether r takes two columns of a terminal.
func IsWide(r rune) bool {
	width := Current.EastAsianWidth(r)
	return width == "W" || width == "F"
}

// Combining returns r's canonical combining class.
func (db Database) Combining(r rune) int { return int(records[db.record(r)+combiningField]) }
