package io

import (
	"encoding/binary"
	"io"
	"math/big"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/wtf8"
)

// snapshot is the flags of a decoder that held nothing back, and all the input it has had since.
type snapshot struct {
	flags int
	input string
}

// cookie is a position in a text stream: go to start, give the decoder its flags, feed it so many
// bytes, and skip so many characters. Most often all but start is zero.
type cookie struct {
	start             int64
	flags, feed, skip uint32
	final             bool
}

const cookieSize = 21

func (c cookie) value() object.Value {
	b := make([]byte, 1, cookieSize)
	if c.final {
		b[0] = 1
	}
	for _, field := range [...]uint32{c.skip, c.feed, c.flags} {
		b = binary.BigEndian.AppendUint32(b, field)
	}
	return object.Big(new(big.Int).SetBytes(binary.BigEndian.AppendUint64(b, uint64(c.start))))
}

func parseCookie(t *object.Thread, v object.Value) (cookie, error) {
	v, err := t.Call(object.IntType.Value(), v)
	if err != nil {
		return cookie{}, err
	}
	if v.Big().BitLen() > 8*cookieSize {
		return cookie{}, object.OverflowError.Exception("int too big to convert")
	}
	b, order := v.Big().FillBytes(make([]byte, cookieSize)), binary.BigEndian
	return cookie{int64(order.Uint64(b[13:])), order.Uint32(b[9:]), order.Uint32(b[5:]), order.Uint32(b[1:]), b[0] != 0}, nil
}

func (c cookie) restore(t *object.Thread, d decoder) error {
	if c.start == 0 && c.flags == 0 {
		return d.reset(t)
	}
	return d.setState(t, "", int(c.flags))
}

func (w *Text) checkSeekable(t *object.Thread) error {
	err := w.check(t)
	if err == nil && !w.seekable {
		return unsupported(t, "underlying stream is not seekable")
	}
	return err
}

func textTell(t *object.Thread, w *Text) (object.Value, error) {
	if err := w.checkSeekable(t); err != nil {
		return object.Nil, err
	}
	if !w.telling {
		return object.Nil, osError(t, "telling position disabled by 'next()' call")
	}
	if _, err := t.CallMethod(w.Value(), nameFlush); err != nil {
		return object.Nil, err
	}
	position, err := w.call(t, nameTell)
	decoder, snapshot := w.decoder, w.snapshot
	if err != nil || decoder == nil || snapshot == nil {
		return position, err
	}
	end, err := t.AsInt(position)
	if err != nil {
		return object.Nil, err
	}
	c := cookie{start: int64(end - len(snapshot.input)), flags: uint32(snapshot.flags)}
	if w.used == 0 {
		return c.value(), nil
	}
	held, flags, err := decoder.state(t)
	if err != nil {
		return object.Nil, err
	}
	if w.newlines != nil {
		defer func(d *newlineDecoder, seen uint8) { d.seen = seen }(w.newlines, w.newlines.seen)
	}
	c, err = locate(t, decoder, c, snapshot.input, wtf8.Count(w.text[:w.used]), len(snapshot.input)*w.used/len(w.text))
	return c.value(), either(err, decoder.setState(t, held, flags))
}

// locate returns the cookie of the place so many characters into input, which starts at c. guess is
// about the number of bytes that they take.
func locate(t *object.Thread, d decoder, c cookie, input string, chars, guess int) (cookie, error) {
	// feed decodes some input, and moves c past all that is fed if nothing is held back or overshot.
	fed, got := 0, 0
	feed := func(n int, final bool) (moved bool, err error) {
		text, err := d.decode(t, object.BytesFromString(input[fed:fed+n]), final)
		if err != nil {
			return false, err
		}
		fed, got = fed+n, got+wtf8.Count(text)
		held, flags, err := d.state(t)
		if err != nil || held != "" || got > chars || final {
			return false, err
		}
		c.start, c.flags = c.start+int64(fed), uint32(flags)
		input, chars, fed, got = input[fed:], chars-got, 0, 0
		return true, nil
	}
	for back := 1; ; guess, back = guess-back, 2*back {
		if err := c.restore(t, d); err != nil {
			return c, err
		}
		if fed, got = 0, 0; guess <= 0 {
			break
		}
		if moved, err := feed(guess, false); err != nil {
			return c, err
		} else if moved {
			break
		}
	}
	for got < chars && !c.final {
		c.final = fed == len(input)
		if _, err := feed(min(1, len(input)-fed), c.final); err != nil {
			return c, err
		}
	}
	if got < chars {
		return c, osError(t, "can't reconstruct logical file position")
	}
	c.feed, c.skip = uint32(fed), uint32(chars)
	return c, nil
}

func textSeek(t *object.Thread, w *Text, target object.Value, whence int) (object.Value, error) {
	if err := w.checkSeekable(t); err != nil {
		return object.Nil, err
	}
	if whence < io.SeekStart || whence > io.SeekEnd {
		return object.Nil, object.ValueError.Errorf("invalid whence (%d, should be 0, 1 or 2)", whence)
	}
	if whence != io.SeekStart {
		zero, err := t.Equal(target, object.Int(0))
		switch {
		case err != nil:
		case !zero && whence == io.SeekCurrent:
			err = unsupported(t, "can't do nonzero cur-relative seeks")
		case !zero:
			err = unsupported(t, "can't do nonzero end-relative seeks")
		case whence == io.SeekEnd:
			return w.seekEnd(t)
		default:
			target, err = t.CallMethod(w.Value(), nameTell)
		}
		if err != nil {
			return object.Nil, err
		}
	}
	if negative, err := t.Holds(target, object.Int(0), object.Lt); err != nil {
		return object.Nil, err
	} else if negative {
		return object.Nil, object.ValueError.Errorf("negative seek position %s", t.Show(target))
	}
	if _, err := t.CallMethod(w.Value(), nameFlush); err != nil {
		return object.Nil, err
	}
	c, err := parseCookie(t, target)
	if err == nil {
		err = w.seekCookie(t, c)
	}
	return target, err
}

func (w *Text) seekEnd(t *object.Thread) (object.Value, error) {
	_, err := t.CallMethod(w.Value(), nameFlush)
	if w.forget(); err == nil && w.decoder != nil {
		err = w.decoder.reset(t)
	}
	if err != nil {
		return object.Nil, err
	}
	end, err := w.call(t, nameSeek, object.Int(0), object.Int(io.SeekEnd))
	if err != nil {
		return object.Nil, err
	}
	return end, w.resetEncoder(t, end == object.Int(0))
}

func (w *Text) seekCookie(t *object.Thread, c cookie) error {
	if _, err := w.call(t, nameSeek, object.Int(c.start)); err != nil {
		return err
	}
	w.forget()
	decoder := w.decoder
	if decoder != nil {
		if err := c.restore(t, decoder); err != nil {
			return err
		}
	}
	w.snapshot = &snapshot{flags: int(c.flags)}
	if c.skip > 0 && decoder != nil {
		input, err := w.call(t, nameRead, object.Int(c.feed))
		if err != nil {
			return err
		}
		if input.Bytes() == nil {
			return object.TypeError.Errorf("underlying read() should have returned a bytes object, not '%s'", input.TypeName())
		}
		text, err := decoder.decode(t, input, c.final)
		if err != nil {
			return err
		}
		if wtf8.Count(text) < int(c.skip) {
			return osError(t, "can't restore logical file position")
		}
		w.text, w.used, w.hasRead = text, prefix(text, int(c.skip)), true
		w.snapshot = &snapshot{int(c.flags), input.Bytes().String()}
	}
	return w.resetEncoder(t, c.start == 0 && c.flags == 0)
}
