package builtins

import (
	"strconv"
	"strings"

	"github.com/krait/krait/internal/modules/io"
	"github.com/krait/krait/internal/numfmt"
	"github.com/krait/krait/internal/object"
)

var (
	nameStdout   = object.Name("stdout")
	nameReadLine = object.Name("readline")
	nameWrite    = object.Name("write")
)

var printWithKeywords = object.Fn5(`print(*args, sep=' ', end='\n', file=None, flush=False)`,
	func(t *object.Thread, args []object.Value, sep, end, file object.Value, flush bool) (object.Value, error) {
		between, err := separator("sep", sep, ' ')
		if err != nil {
			return object.Nil, err
		}
		after, err := separator("end", end, '\n')
		if err != nil {
			return object.Nil, err
		}
		return printTo(t, file, args, between, after, flush)
	})

func printCall(t *object.Thread, self object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
	if kw != nil {
		return printWithKeywords.Call(t, self, args, kw)
	}
	return printTo(t, object.None, args, object.Char(' '), object.Char('\n'), false)
}

func separator(name string, given object.Value, fallback rune) (*object.Str, error) {
	if given.IsNone() {
		return object.Char(fallback), nil
	}
	if given.Str() == nil {
		return nil, object.TypeError.Errorf("%s must be None or a string, not %s", name, given.TypeName())
	}
	return given.Str(), nil
}

func printTo(t *object.Thread, stream object.Value, args []object.Value, sep, end *object.Str, flush bool) (object.Value, error) {
	if stream.IsNone() {
		if stream = t.Engine.Sys.Dict().GetStr(nameStdout); stream.IsNil() {
			return object.Nil, object.RuntimeError.Exception("lost sys.stdout")
		} else if stream.IsNone() {
			return object.None, nil
		}
	}
	var err error
	if w := io.PlainText(stream); w != nil {
		err = printPlain(t, w, args, sep, end)
	} else {
		for i := 0; i < len(args) && err == nil; i++ {
			if i > 0 {
				err = writeObject(t, stream, sep.Value())
			}
			if err == nil {
				err = writeObject(t, stream, args[i])
			}
		}
		if err == nil {
			err = writeObject(t, stream, end.Value())
		}
	}
	if err == nil && flush {
		err = io.Flush(t, stream)
	}
	return object.None, err
}

func writeObject(t *object.Thread, stream, v object.Value) error {
	write, err := t.GetAttr(stream, nameWrite)
	if err != nil {
		return err
	}
	text, err := t.Str(v)
	if err == nil {
		_, err = t.Call(write, text.Value())
	}
	return err
}

// printPlain gathers numbers and ASCII text, which neither run Python code nor fail to encode, and
// writes them at once.
func printPlain(t *object.Thread, w *io.Text, args []object.Value, sep, end *object.Str) error {
	line := w.Scratch()
	for i := 0; i < max(2*len(args), 1); i++ {
		v := end.Value()
		if i%2 == 0 && len(args) > 0 {
			v = args[i/2]
		} else if i < 2*len(args)-1 {
			v = sep.Value()
		}
		if n, ok := v.Small(); ok {
			line = strconv.AppendInt(line, n, 10)
		} else if f, ok := v.PlainFloat(); ok {
			line = numfmt.AppendFloatRepr(line, f)
		} else if v.Exact() == object.KindStr && v.Str().IsASCII() && v.Str().Len() < 1024 {
			line = append(line, v.Str().String()...)
		} else if err := writeAfter(t, w, line, v); err != nil {
			return err
		} else {
			line = line[:0]
		}
	}
	defer w.Recycle(line)
	return w.Write(t, object.View(line), true)
}

func writeAfter(t *object.Thread, w *io.Text, line []byte, v object.Value) error {
	if len(line) > 0 {
		if err := w.Write(t, object.View(line), true); err != nil {
			return err
		}
	}
	text, err := t.Str(v)
	if err != nil {
		return err
	}
	return w.Write(t, text.String(), text.IsASCII())
}

func input(t *object.Thread, prompt object.Value) (object.Value, error) {
	var streams [len(io.StandardNames)]object.Value
	for i, name := range io.StandardNames {
		if streams[i] = t.Engine.Sys.Get(name); streams[i].Absent() {
			return object.Nil, object.RuntimeError.Exception("lost sys." + name)
		}
	}
	_ = io.Flush(t, streams[2]) // a stream that cannot be flushed does not stop the reading
	if !prompt.IsNil() {
		if err := writeObject(t, streams[1], prompt); err != nil {
			return object.Nil, err
		}
	}
	_ = io.Flush(t, streams[1])
	line, err := t.CallMethod(streams[0], nameReadLine)
	if err != nil {
		return object.Nil, err
	}
	if line.Str() == nil && line.Bytes() == nil {
		return object.Nil, object.TypeError.Exception("object.readline() returned non-string")
	}
	if n, _ := t.Len(line); n == 0 {
		return object.Nil, object.EOFError.Exception("EOF when reading a line")
	}
	if data := line.Bytes(); data != nil {
		return object.BytesFromString(strings.TrimSuffix(data.String(), "\n")), nil
	}
	return object.String(strings.TrimSuffix(line.Str().String(), "\n")), nil
}
