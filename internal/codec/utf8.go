package codec

import (
	"unicode/utf8"

	"github.com/krait/krait/internal/wtf8"
)

// EncodeUTF8 encodes s, which comes back unchanged unless it holds a surrogate.
func EncodeUTF8(s string, h Handler) (string, error) {
	if wtf8.IndexSurrogate(s) < 0 {
		return s, nil
	}
	e := encoder{"utf-8", "surrogates not allowed", 1, true, false, func(out []byte, r rune) ([]byte, bool, error) {
		return utf8.AppendRune(out, r), !wtf8.IsSurrogate(r), nil
	}}
	return e.encode(make([]byte, 0, len(s)), s, h)
}

// DecodeUTF8 decodes src and returns how much of it was used: unless final, a
// character cut short at the end is left for later. Valid input is not copied.
func DecodeUTF8(src string, h Handler, final bool) (text string, used int, err error) {
	if whole := src[:len(src)-cutShort(src)]; (!final || len(whole) == len(src)) && utf8.ValidString(whole) {
		return whole, len(whole), nil
	}
	d := newDecoder("utf-8", src, h)
	for d.copyASCII() {
		rest := d.src[d.pos:]
		if r, size := utf8.DecodeRuneInString(rest); size > 1 {
			d.put(r, size)
			continue
		}
		if !final && cutShort(rest) == len(rest) {
			break
		}
		size, reason := validPrefix(rest), "invalid continuation byte"
		switch size {
		case 0:
			size, reason = 1, "invalid start byte"
		case len(rest):
			reason = "unexpected end of data"
		}
		if err := d.fault(d.pos, d.pos+size, reason); err != nil {
			return "", 0, err
		}
	}
	return string(d.out), d.pos, nil
}

// validPrefix returns how many bytes of s, which does not begin with a whole
// character, could begin one.
func validPrefix(s string) int {
	n := 0
	for n < len(s) && !utf8.FullRuneInString(s[:n+1]) {
		n++
	}
	return n
}

// cutShort returns the size of the unfinished character at the end of s. The
// start of a surrogate counts, since a handler may accept the whole of it.
func cutShort(s string) int {
	for n := 1; n <= min(len(s), 3); n++ {
		if tail := s[len(s)-n:]; wtf8.IsStart(tail[0]) {
			if !utf8.FullRuneInString(tail) || n == 2 && tail[0] == 0xED {
				return n
			}
			break
		}
	}
	return 0
}
