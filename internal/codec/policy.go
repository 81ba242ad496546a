package codec

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/krait/krait/internal/strs"
	"github.com/krait/krait/internal/ucd"
	"github.com/krait/krait/internal/wtf8"
)

// Policy is one of Python's standard error handlers. Where it gives up, its error is the Fault.
type Policy uint8

// The standard error handlers.
const (
	Strict Policy = iota
	Ignore
	Replace
	BackslashReplace
	XMLCharRefReplace
	NameReplace
	SurrogateEscape
	SurrogatePass
	PolicyCount
)

var policyNames = [PolicyCount]string{
	"strict", "ignore", "replace", "backslashreplace", "xmlcharrefreplace", "namereplace", "surrogateescape", "surrogatepass",
}

func (p Policy) String() string { return policyNames[p] }

// PolicyNamed returns the policy that Python calls name.
func PolicyNamed(name string) (Policy, bool) {
	i := slices.Index(policyNames[:], name)
	return Policy(i), i >= 0
}

// ErrEncodesOnly is the error of a policy that has no meaning when decoding.
var ErrEncodesOnly = errors.New("don't know how to handle UnicodeDecodeError in error callback")

func isEscapedByte(r rune) bool { return 0xDC80 <= r && r <= 0xDCFF }

// Undecodable implements Handler.
func (p Policy) Undecodable(f *Fault) (Patch, error) {
	var out []byte
	switch p {
	case Ignore:
		return Patch{Resume: f.End}, nil
	case Replace:
		return Patch{Text: "\uFFFD", Resume: f.End}, nil
	case BackslashReplace:
		for _, b := range []byte(f.Span) {
			out = strs.AppendEscape(out, rune(b))
		}
		return Patch{Text: string(out), Resume: f.End}, nil
	case XMLCharRefReplace, NameReplace:
		return Patch{}, ErrEncodesOnly
	case SurrogateEscape:
		n := 0
		for ; n < min(len(f.Span), 4) && f.Span[n] >= 0x80; n++ {
			out = wtf8.Append(out, 0xDC00+rune(f.Span[n]))
		}
		if n > 0 {
			return Patch{Text: string(out), Resume: f.Start + n}, nil
		}
	case SurrogatePass:
		if r, size := passedSurrogate(f.Encoding, f.Input[f.Start:]); wtf8.IsSurrogate(r) {
			return Patch{Text: wtf8.FromRune(r), Resume: f.Start + size}, nil
		}
	}
	return Patch{}, f
}

// Unencodable implements Handler.
func (p Policy) Unencodable(f *Fault) (Patch, error) {
	if p == Strict {
		return Patch{}, f
	}
	var out []byte
	for _, r := range wtf8.All(f.Span) {
		switch p {
		case Replace:
			out = append(out, '?')
		case XMLCharRefReplace:
			out = append(strconv.AppendInt(append(out, "&#"...), int64(r), 10), ';')
		case NameReplace, BackslashReplace:
			if p == NameReplace && ucd.Name(r) != "" {
				out = append(out, `\N{`+ucd.Name(r)+"}"...)
			} else {
				out = strs.AppendEscape(out, r)
			}
		case SurrogateEscape:
			if !isEscapedByte(r) {
				return Patch{}, f
			}
			out = append(out, byte(r))
		case SurrogatePass:
			switch size, order := utfNamed(f.Encoding); {
			case size == 0 || !wtf8.IsSurrogate(r):
				return Patch{}, f
			case size == 1:
				out = wtf8.Append(out, r)
			default:
				out = order.append(out, r, size)
			}
		}
	}
	return Patch{string(out), p == SurrogateEscape || p == SurrogatePass, f.End}, nil
}

// passedSurrogate reads the first code point of src without refusing surrogates.
func passedSurrogate(encoding, src string) (rune, int) {
	switch size, order := utfNamed(encoding); {
	case size == 1 && len(src) >= 3 && !wtf8.IsStart(src[1]) && !wtf8.IsStart(src[2]) && src[0] == 0xED:
		return wtf8.Decode(src)
	case size > 1 && len(src) >= size:
		return order.read(src, size), size
	}
	return 0, 0
}

// utfNamed returns the size of the named UTF's code unit, or 0, and its byte order.
func utfNamed(encoding string) (int, ByteOrder) {
	name := strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(encoding), "-", ""), "_", "")
	switch name {
	case "utf8", "cp65001":
		return 1, Marked
	case "utf16", "utf16le":
		return 2, LittleEndian
	case "utf16be":
		return 2, BigEndian
	case "utf32", "utf32le":
		return 4, LittleEndian
	case "utf32be":
		return 4, BigEndian
	}
	return 0, Marked
}
