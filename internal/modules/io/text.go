package io

import (
	"strings"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/object"
)

// Text is TextIOWrapper.
type Text struct {
	base
	buffer   object.Value // Nil before __init__ and after detach
	file     *file        // what is under buffer, if none of the three is a subclass
	detached bool

	encoding, errors            object.Value
	newline                     newlineMode
	lineBuffering, writeThrough bool
	seekable, hasRead1          bool
	chunkSize                   int

	writable bool
	plain    plainCodec
	encoder  object.Value // if plain is empty
	pending  []byte       // encoded, and not yet given to buffer
	scratch  []byte
	listed   bool // with host.FlushLater

	decoder  decoder // nil if the stream is not readable
	newlines *newlineDecoder
	text     string // the last chunk, decoded, of which text[:used] is consumed
	used     int
	hasRead  bool
	// snapshot, if there is one, is what gave text. It is not kept while the stream is iterated.
	snapshot *snapshot
	telling  bool
}

var textType = object.NewType[Text]("_io.TextIOWrapper", textBaseType, object.Subclassable)

func init() {
	textType.Doc = "A stream of characters and lines over a buffered stream of bytes."
	textType.New, textType.Repr, textType.Next = allocate[Text], textRepr, textNext
	textType.Init = object.Fn7("TextIOWrapper($self, /, buffer, encoding=None, errors=None, newline=None, line_buffering=False, write_through=False)", initText).Call
	textType.Define(func(d *object.Definition) {
		d.Methods(
			textWriteSpec,
			object.Fn2("read($self, size=-1, /)", textRead),
			object.Fn2("readline($self, size=-1, /)", func(t *object.Thread, w *Text, limit int) (object.Value, error) {
				return object.Result(w.readLine(t, limit))
			}),
			object.Fn1("flush($self, /)", textFlush),
			object.Fn1("close($self, /)", textClose),
			object.Fn1("detach($self, /)", textDetach),
			object.Fn1("tell($self, /)", textTell),
			object.Fn3("seek($self, cookie, whence=0, /)", textSeek),
			object.Fn2("truncate($self, pos=None, /)", textTruncate),
			object.Fn6("reconfigure($self, /, *, encoding=None, errors=None, newline=?, line_buffering=None, write_through=None)", reconfigure),
		)
		for _, name := range []*object.Str{nameFileno, nameSeekable, nameReadable, nameWritable, nameIsatty} {
			d.Methods(forwarding(name, bufferOf))
		}
		forwardAttributes(d, bufferOf, nameName, nameClosed)
		object.Field(d, "buffer", func(w *Text) object.Value { return w.buffer })
		object.Field(d, "encoding", func(w *Text) object.Value { return w.encoding })
		object.Field(d, "errors", func(w *Text) object.Value { return w.errors })
		object.Field(d, "newlines", func(w *Text) object.Value { return w.newlines.newlines() })
		object.Field(d, "line_buffering", func(w *Text) object.Value { return object.Bool(w.lineBuffering) })
		object.Field(d, "write_through", func(w *Text) object.Value { return object.Bool(w.writeThrough) })
		d.GetSet("_CHUNK_SIZE", func(_ *object.Thread, self object.Value) (object.Value, error) {
			w := object.As[Text](self)
			return object.Int(w.chunkSize), w.checkAttached()
		}, setChunkSize)
		defineUnpicklable(d)
	})
}

func bufferOf(self object.Value) (object.Value, error) {
	w := object.As[Text](self)
	return w.buffer, w.checkAttached()
}

func setChunkSize(t *object.Thread, self, value object.Value) error {
	w := object.As[Text](self)
	if value.IsNil() {
		return object.AttributeError.Exception("cannot delete attribute")
	}
	size, err := t.AsIndex(value, object.ValueError)
	if err = either(err, w.checkAttached()); err != nil {
		return err
	}
	if size <= 0 {
		return object.ValueError.Exception("a strictly positive integer is required")
	}
	w.chunkSize = size
	return nil
}

// checkNames refuses the options that could not be the names of an encoding, a handler or an ending.
func checkNames(t *object.Thread, names ...*object.Str) error {
	for _, name := range names {
		if name == nil {
			continue
		}
		if _, err := utf8.encode(t, name.String(), object.String("strict")); err != nil {
			return err
		}
		if strings.Contains(name.String(), "\x00") {
			return object.ValueError.Exception("embedded null character")
		}
	}
	return nil
}

func textNewline(newline *object.Str) (newlineMode, error) {
	mode, ok := parseNewline(newline)
	if !ok {
		return mode, object.ValueError.Errorf("illegal newline value: %s", newline)
	}
	return mode, nil
}

// chooseEncoding resolves the absence of an encoding, and "locale". krait's locale is always UTF-8.
func chooseEncoding(t *object.Thread, encoding *object.Str) object.Value {
	switch {
	case encoding == nil && host.ConfigOf(t).UTF8Mode:
		return object.String("utf-8")
	case encoding == nil || encoding.String() == "locale":
		return object.String("UTF-8")
	}
	return encoding.Value()
}

func initText(t *object.Thread, w *Text, buffer object.Value, encoding, errors, newline *object.Str, lineBuffering, writeThrough bool) (object.Value, error) {
	*w = Text{base: w.base, lineBuffering: lineBuffering, writeThrough: writeThrough, chunkSize: defaultBufferSize}
	err := checkNames(t, encoding, errors, newline)
	config := host.ConfigOf(t)
	if err == nil && encoding == nil && config.WarnDefaultEncoding {
		err = t.Warn(object.EncodingWarning, "'encoding' argument not specified")
	}
	if err == nil && errors != nil && config.DevMode {
		var lookup object.Value
		if lookup, err = t.ImportFrom("_codecs", "lookup_error"); err == nil {
			_, err = t.Call(lookup, errors.Value())
		}
	}
	if err == nil {
		w.newline, err = textNewline(newline)
	}
	if errors == nil {
		errors = t.Intern("strict")
	}
	if err == nil {
		err = w.setCodec(t, buffer, chooseEncoding(t, encoding), errors.Value())
	}
	if err == nil {
		w.seekable, err = ask(t, buffer, nameSeekable)
	}
	var read1 object.Value
	if err == nil {
		read1, err = t.OptionalAttr(buffer, nameRead1)
	}
	if err != nil {
		return object.Nil, err
	}
	w.buffer, w.telling, w.hasRead1 = buffer, w.seekable, !read1.IsNil()
	if typ := buffer.Type(); w.Class() == textType && (typ == readerType || typ == writerType || typ == randomType) {
		w.file = object.As[buffered](buffer).file
	}
	wrap(buffer, w.Value())
	return none(w.skipByteOrderMark(t))
}

// setCodec makes the decoder and the encoder that buffer needs.
func (w *Text) setCodec(t *object.Thread, buffer, encoding, errors object.Value) (err error) {
	var info, encoder object.Value
	var decoder decoder
	plain := plainCodecNamed(encoding.Str().String())
	if plain == "" {
		if info, err = lookUpCodec(t, encoding); err != nil {
			return err
		}
	}
	readable, err := ask(t, buffer, nameReadable)
	if err != nil {
		return err
	}
	if readable && plain != "" {
		decoder = &plainDecoder{codec: plain, errors: errors}
	} else if readable {
		foreign, err := t.CallMethod(info, t.Intern("incrementaldecoder"), errors)
		if err != nil {
			return err
		}
		decoder = &foreignDecoder{foreign}
	}
	writable, err := ask(t, buffer, nameWritable)
	if err == nil && writable && plain == "" {
		encoder, err = t.CallMethod(info, t.Intern("incrementalencoder"), errors)
	}
	if err != nil {
		return err
	}
	w.encoding, w.errors, w.plain, w.encoder, w.writable = encoding, errors, plain, encoder, writable
	if w.decoder, w.newlines = decoder, nil; readable && w.newline.universal() {
		w.newlines = object.New[newlineDecoder](newlineDecoderType)
		w.newlines.inner, w.newlines.translate = decoder, w.newline.translated
		w.decoder = w.newlines
	}
	return nil
}

// skipByteOrderMark keeps the encoder from starting afresh in the middle of a stream.
func (w *Text) skipByteOrderMark(t *object.Thread) error {
	if !w.seekable || w.encoder.IsNil() {
		return nil
	}
	position, err := t.CallMethod(w.buffer, nameTell)
	if err != nil || position == object.Int(0) {
		return err
	}
	return w.resetEncoder(t, false)
}

func (w *Text) resetEncoder(t *object.Thread, atStart bool) (err error) {
	switch {
	case w.encoder.IsNil():
	case atStart:
		_, err = t.CallMethod(w.encoder, nameReset)
	default:
		_, err = t.CallMethod(w.encoder, nameSetState, object.Int(0))
	}
	return err
}

func reconfigure(t *object.Thread, w *Text, encoding, errors *object.Str, newline, lineBuffering, writeThrough object.Value) (object.Value, error) {
	var ending *object.Str
	if !newline.Absent() {
		if ending = newline.Str(); ending == nil {
			return object.Nil, object.TypeError.Errorf("reconfigure() argument 'newline' must be str or None, not %s", newline.TypeName())
		}
	}
	if encoding != nil && strings.Contains(encoding.String(), "\x00") {
		return object.Nil, object.LookupError.Errorf("unknown encoding: %s", encoding)
	}
	if err := either(checkNames(t, encoding, errors), w.checkAttached()); err != nil {
		return object.Nil, err
	}
	recode := encoding != nil || errors != nil || !newline.IsNil()
	if recode && w.hasRead {
		return object.Nil, unsupported(t, "It is not possible to set the encoding or newline of stream after the first read")
	}
	mode, err := w.newline, checkNames(t, ending)
	if err == nil && !newline.IsNil() {
		mode, err = textNewline(ending)
	}
	switches := [...]bool{w.lineBuffering, w.writeThrough}
	for i, given := range [...]object.Value{lineBuffering, writeThrough} {
		if err == nil && !given.IsNone() {
			var n int
			n, err = t.AsInt(given)
			switches[i] = n != 0
		}
	}
	if err == nil {
		_, err = t.CallMethod(w.Value(), nameFlush)
	}
	if err == nil && recode {
		w.newline = mode
		err = w.recode(t, encoding, errors)
	}
	if err == nil {
		w.lineBuffering, w.writeThrough = switches[0], switches[1]
	}
	return none(err)
}

func (w *Text) recode(t *object.Thread, encoding, errors *object.Str) error {
	name, handler := w.encoding, w.errors
	if encoding != nil {
		name, handler = chooseEncoding(t, encoding), object.String("strict")
	}
	if errors != nil {
		handler = errors.Value()
	}
	if err := w.checkAttached(); err != nil {
		return err
	}
	if err := w.setCodec(t, w.buffer, name, handler); err != nil {
		return err
	}
	return w.skipByteOrderMark(t)
}

func (w *Text) checkAttached() error {
	switch {
	case w.detached:
		return object.ValueError.Exception("underlying buffer has been detached")
	case w.buffer.IsNil():
		return errUninitialized()
	}
	return nil
}

func (w *Text) check(t *object.Thread) error {
	if w.file != nil && w.file.open {
		return nil
	}
	if err := w.checkAttached(); err != nil {
		return err
	}
	return checkOpen(t, w.Value())
}

// call calls a method of the buffer, which Python code may have detached in the meantime.
func (w *Text) call(t *object.Thread, method *object.Str, args ...object.Value) (object.Value, error) {
	if err := w.checkAttached(); err != nil {
		return object.Nil, err
	}
	return callAgain(t, w.buffer, method, args...)
}

func textFlush(t *object.Thread, w *Text) (object.Value, error) {
	if err := w.check(t); err != nil {
		return object.Nil, err
	}
	w.telling = w.seekable
	if err := w.handOver(t); err != nil {
		return object.Nil, err
	}
	return w.call(t, nameFlush)
}

func textClose(t *object.Thread, w *Text) (object.Value, error) {
	if err := w.checkAttached(); err != nil {
		return object.Nil, err
	}
	if closed, err := isClosed(t, w.buffer); closed || err != nil {
		return none(err)
	}
	if w.finalizing {
		passWarning(t, w.buffer, w.Value())
	}
	_, flushErr := t.CallMethod(w.Value(), nameFlush)
	_, err := w.call(t, nameClose)
	w.text, w.used, w.snapshot, w.pending = "", 0, nil, nil
	return none(either(flushErr, err))
}

func textDetach(t *object.Thread, w *Text) (object.Value, error) {
	if err := w.checkAttached(); err != nil {
		return object.Nil, err
	}
	buffer := w.buffer
	if _, err := t.CallMethod(w.Value(), nameFlush); err != nil {
		return object.Nil, err
	}
	wrap(buffer, object.Nil)
	w.buffer, w.file, w.detached = object.Nil, nil, true
	return buffer, nil
}

func textTruncate(t *object.Thread, w *Text, size object.Value) (object.Value, error) {
	if _, err := t.CallMethod(w.Value(), nameFlush); err != nil {
		return object.Nil, err
	}
	return w.call(t, nameTruncate, size)
}

func textRepr(t *object.Thread, self object.Value) (object.Value, error) {
	w := object.As[Text](self)
	if w.buffer.IsNil() && !w.detached {
		return object.Nil, errUninitialized()
	}
	name, err := describe(t, self, nameName)
	if err != nil {
		return object.Nil, err
	}
	mode, err := describe(t, self, nameMode)
	return object.String("<" + self.TypeName() + name + mode + " encoding=" + t.Show(w.encoding) + ">"), err
}
