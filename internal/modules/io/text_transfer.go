package io

import (
	"strings"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/wtf8"
)

var textWriteSpec = object.Fn2("write($self, text, /)", func(t *object.Thread, w *Text, text *object.Str) (object.Value, error) {
	return object.Int(text.Len()), w.Write(t, text.String(), text.IsASCII())
})

// PlainText returns stream if its write method is that of TextIOWrapper, and otherwise nil.
func PlainText(stream object.Value) *Text {
	if stream.Type() != textType {
		return nil
	}
	if !object.InstanceDict(stream).GetStr(nameWrite).IsNil() {
		return nil
	}
	return object.As[Text](stream)
}

// Scratch lends an empty slice in which to gather text. Recycle takes it back.
func (w *Text) Scratch() []byte {
	scratch := w.scratch
	w.scratch = nil
	return scratch
}

// Recycle undoes Scratch.
func (w *Text) Recycle(scratch []byte) {
	if cap(scratch) <= defaultBufferSize {
		w.scratch = scratch[:0]
	}
}

// Write is the write method. It does not keep text; isASCII, if the caller knows it, saves a scan.
func (w *Text) Write(t *object.Thread, text string, isASCII bool) error {
	if err := w.check(t); err != nil {
		return err
	}
	if !w.writable {
		return unsupported(t, "not writable")
	}
	flush := w.lineBuffering && (strings.IndexByte(text, '\n') >= 0 || strings.IndexByte(text, '\r') >= 0)
	data := w.newline.written(text)
	if !isASCII || w.plain == "" {
		var err error
		if data, err = w.encode(t, strings.Clone(data)); err != nil {
			return err
		}
	}
	for len(data) >= w.chunkSize && len(w.pending) > 0 {
		if err := w.handOver(t); err != nil {
			return err
		}
	}
	w.pending = append(w.pending, data...)
	if len(w.pending) >= w.chunkSize || flush || w.writeThrough {
		if err := w.handOver(t); err != nil {
			return err
		}
	} else if !w.listed && w.file.flushedEarly() {
		w.flushLater(t)
	}
	if flush {
		if _, err := w.call(t, nameFlush); err != nil {
			return err
		}
	}
	if w.decoder == nil {
		return nil
	}
	if w.seekable { // otherwise reading and writing have no position in common
		w.forget()
	}
	return w.decoder.reset(t)
}

func (w *Text) flushLater(t *object.Thread) {
	w.listed = true
	host.FlushLater(t, func(t *object.Thread) {
		if w.listed = false; w.file == nil || !w.file.open {
			return
		}
		// The buffer takes the text whole, so that none is lost if the disk refuses it.
		if b := object.As[buffered](w.buffer); b.owner == nil && len(b.unread()) == 0 {
			b.in, b.used = b.in[:0], 0
			b.keep(t, w.pending)
			w.pending = w.pending[:0]
		} else if b.owner == nil {
			_ = w.handOver(t)
		}
	})
}

func (w *Text) encode(t *object.Thread, text string) (string, error) {
	if w.plain != "" {
		return w.plain.encode(t, text, w.errors)
	}
	data, err := t.CallMethod(w.encoder, nameEncode, object.String(text))
	if err != nil {
		return "", err
	}
	if data.Bytes() == nil {
		return "", object.TypeError.Errorf("encoder should return a bytes object, not '%s'", data.TypeName())
	}
	return data.Bytes().String(), nil
}

// handOver gives what is pending to the buffer.
func (w *Text) handOver(t *object.Thread) (err error) {
	data := w.pending
	if len(data) == 0 {
		return nil
	}
	w.pending = nil // other threads may write meanwhile
	if w.file != nil && object.InstanceDict(w.buffer).Len() == 0 && w.buffer.Type() != readerType {
		_, err = bufferedWrite(t, object.As[buffered](w.buffer), data)
	} else {
		_, err = w.call(t, nameWrite, object.BytesFromString(string(data)))
	}
	if w.pending == nil && cap(data) <= 4*defaultBufferSize {
		w.pending = data[:0]
	}
	return err
}

// forget drops what has been read ahead.
func (w *Text) forget() { w.text, w.used, w.snapshot, w.hasRead = "", 0, nil, false }

func (w *Text) beginReading(t *object.Thread) error {
	if err := w.check(t); err != nil {
		return err
	}
	if w.decoder == nil {
		return unsupported(t, "not readable")
	}
	return w.handOver(t)
}

// readChunk replaces the decoded text with the next, which may be empty. It reports whether there
// may be more.
func (w *Text) readChunk(t *object.Thread, wanted int) (more bool, err error) {
	var before snapshot
	decoder, method := w.decoder, nameRead
	if decoder == nil {
		return false, unsupported(t, "not readable")
	}
	if w.telling {
		if before.input, before.flags, err = decoder.state(t); err != nil {
			return false, err
		}
	}
	if w.hasRead1 {
		method = nameRead1
	}
	const largestChunk = 1 << 24
	chunk, err := w.call(t, method, object.Int(max(w.chunkSize, min(wanted, largestChunk))))
	if err != nil {
		return false, err
	}
	data, err := t.BytesOf(chunk)
	if err != nil {
		return false, object.TypeError.Errorf("underlying %s() should have returned a bytes-like object, not '%s'", method, chunk.TypeName())
	}
	if chunk.Bytes() == nil {
		chunk = object.BytesFromString(string(data))
	}
	text, err := decoder.decode(t, chunk, len(data) == 0)
	if err != nil {
		return false, err
	}
	w.text, w.used, w.hasRead = text, 0, true
	if w.telling {
		w.snapshot = &snapshot{before.flags, before.input + chunk.Bytes().String()}
	}
	return len(data) > 0 || text != "", nil
}

// prefix returns the length in bytes of the first count characters of text, or of all if it has fewer.
func prefix(text string, count int) int {
	if count >= len(text) {
		return len(text)
	}
	if wtf8.IsASCII(text[:count]) {
		return count
	}
	offset := 0
	for ; count > 0 && offset < len(text); count-- {
		_, size := wtf8.Decode(text[offset:])
		offset += size
	}
	return offset
}

// copyOf returns a str that does not keep alive the chunk that text is part of.
func copyOf(text string) *object.Str { return object.StrFromBytes(object.ReadOnly(text)) }

func textRead(t *object.Thread, w *Text, size object.Value) (object.Value, error) {
	count, err := sizeOrAll(t, size)
	if err == nil {
		err = w.beginReading(t)
	}
	if err != nil {
		return object.Nil, err
	}
	if count < 0 {
		return w.readAll(t)
	}
	var all []byte
	for more := true; more; {
		part := w.text[w.used:]
		part = part[:prefix(part, count)]
		w.used += len(part)
		if count -= wtf8.Count(part); count == 0 && all == nil {
			return copyOf(part).Value(), nil
		}
		if all = append(all, part...); count == 0 {
			break
		}
		if more, err = w.readChunk(t, count); err != nil {
			return object.Nil, err
		}
	}
	return object.String(object.View(all)), nil
}

func (w *Text) readAll(t *object.Thread) (object.Value, error) {
	decoder := w.decoder
	data, err := w.call(t, nameRead)
	if err != nil {
		return object.Nil, err
	}
	text, err := decoder.decode(t, data, true)
	if err != nil {
		return object.Nil, err
	}
	text = w.text[w.used:] + text
	w.forget()
	return object.String(text), nil
}

func (w *Text) readLine(t *object.Thread, limit int) (*object.Str, error) {
	if err := w.beginReading(t); err != nil {
		return nil, err
	}
	var line []byte
	for {
		part := w.text[w.used:]
		end := w.newline.lineEnd(part)
		if n := len(line); w.newline.ending == "\r\n" && n > 0 && line[n-1] == '\r' && strings.HasPrefix(part, "\n") {
			end = 1
		}
		if end >= 0 {
			part = part[:end]
		}
		if limit >= 0 {
			part = part[:prefix(part, limit)]
			limit -= wtf8.Count(part)
		}
		w.used += len(part)
		complete := end >= 0 || limit == 0
		if complete && line == nil {
			return copyOf(part), nil
		}
		if line = append(line, part...); complete {
			break
		}
		more, err := w.readChunk(t, 0)
		if err != nil {
			return nil, err
		}
		if !more {
			w.forget()
			break
		}
	}
	return object.NewStr(object.View(line)), nil
}

func textNext(t *object.Thread, self object.Value) (line object.Value, err error) {
	w := object.As[Text](self)
	if w.telling = false; self.Type() == textType {
		line, err = object.Result(w.readLine(t, -1))
	} else if line, err = t.CallMethod(self, nameReadLine); err == nil && line.Str() == nil {
		err = osError(t, "readline() should have returned a str object, not '"+line.TypeName()+"'")
	}
	if err != nil {
		return object.Nil, err
	}
	if line.Str().Len() == 0 {
		w.snapshot, w.telling = nil, w.seekable
		return object.Nil, nil
	}
	return line, nil
}
