// Package codec converts between bytes and Python strings. Both are Go strings
// here, the second in WTF-8, so that text that needs no change is not copied.
// What cannot be converted is put to a Handler, as Python's codecs do.
//
// It is part of the engine's insides and is not offered as an API.
package codec

import (
	"fmt"

	"github.com/krait/krait/internal/wtf8"
)

// Fault describes input that cannot be converted. As an error it stands for
// UnicodeEncodeError or UnicodeDecodeError.
type Fault struct {
	Encoding   string
	Input      string
	Start, End int    // in bytes when decoding, in code points when encoding
	Span       string // the part of Input from Start to End
	Reason     string
}

func (f *Fault) Error() string {
	return fmt.Sprintf("'%s' codec can't convert position %d: %s", f.Encoding, f.Start, f.Reason)
}

// Patch is what stands in for the input of a Fault.
type Patch struct {
	Text    string
	IsBytes bool // when encoding: Text goes to the output as it is
	Resume  int  // where to go on, in the units of Fault.Start; must lie within the input
}

// Handler is an error handler.
type Handler interface {
	// Undecodable may replace f.Input, and decoding goes on in the new input.
	Undecodable(f *Fault) (Patch, error)
	Unencodable(f *Fault) (Patch, error)
}

// decoder is the state of one decoding.
type decoder struct {
	name    string
	src     string
	pos     int
	out     []byte
	handler Handler
}

func newDecoder(name, src string, h Handler) decoder {
	return decoder{name: name, src: src, handler: h, out: make([]byte, 0, len(src))}
}

// fault hands src[start:end] to the handler and goes on where it says.
func (d *decoder) fault(start, end int, reason string) error {
	f := Fault{d.name, d.src, start, end, d.src[start:end], reason}
	patch, err := d.handler.Undecodable(&f)
	d.src, d.pos, d.out = f.Input, patch.Resume, append(d.out, patch.Text...)
	return err
}

func (d *decoder) put(r rune, size int) { d.out, d.pos = wtf8.Append(d.out, r), d.pos+size }

// copyASCII passes a run of ASCII through and reports whether any input is left.
func (d *decoder) copyASCII() bool {
	end := d.pos + wtf8.ASCIIPrefix(d.src[d.pos:])
	d.out, d.pos = append(d.out, d.src[d.pos:end]...), end
	return end < len(d.src)
}

// encoder describes an encoding in which each character stands alone.
type encoder struct {
	name, reason string
	// unit is the size of a code unit. Encodings in single bytes report a run of
	// bad characters as one fault.
	unit int
	// asciiPatches refuses a handler's text unless it is ASCII.
	asciiPatches bool
	// singleFaults reports bad characters one by one, whatever the unit.
	singleFaults bool
	put          func(out []byte, r rune) ([]byte, bool, error)
}

func (e *encoder) encode(out []byte, s string, h Handler) (string, error) {
	for pos, index := 0, 0; pos < len(s); {
		r, size := wtf8.Decode(s[pos:])
		more, ok, err := e.put(out, r)
		if err != nil {
			return "", err
		}
		if ok {
			out, pos, index = more, pos+size, index+1
			continue
		}
		if h == SurrogateEscape && e.unit == 1 && isEscapedByte(r) {
			out, pos, index = append(out, byte(r)), pos+size, index+1
			continue
		}
		f := &Fault{e.name, s, index, index + 1, s[pos : pos+size], e.reason}
		if err := e.extend(f, s[pos:]); err != nil {
			return "", err
		}
		patch, err := h.Unencodable(f)
		if err != nil {
			return "", err
		}
		if out, err = e.apply(out, patch, f); err != nil {
			return "", err
		}
		if pos, index = pos+len(f.Span), patch.Resume; index != f.End {
			pos = wtf8.Offset(s, index)
		}
	}
	return string(out), nil
}

// extend widens f, which begins rest, over the bad characters that follow.
func (e *encoder) extend(f *Fault, rest string) error {
	for e.unit == 1 && !e.singleFaults && len(f.Span) < len(rest) {
		r, size := wtf8.Decode(rest[len(f.Span):])
		if _, ok, err := e.put(nil, r); ok || err != nil {
			return err
		}
		f.Span, f.End = rest[:len(f.Span)+size], f.End+1
	}
	return nil
}

func (e *encoder) apply(out []byte, patch Patch, f *Fault) ([]byte, error) {
	switch {
	case patch.IsBytes && len(patch.Text)%e.unit == 0:
		return append(out, patch.Text...), nil
	case patch.IsBytes, e.asciiPatches && !wtf8.IsASCII(patch.Text):
		return nil, f
	}
	for _, r := range wtf8.All(patch.Text) {
		more, ok, err := e.put(out, r)
		if err != nil {
			return nil, err
		}
		if !ok {
			return nil, f
		}
		out = more
	}
	return out, nil
}
