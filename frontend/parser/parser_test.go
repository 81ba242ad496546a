package parser

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/krait/krait/frontend/ast"
	"github.com/krait/krait/frontend/diag"
	"github.com/krait/krait/internal/testenv"
)

var update = flag.Bool("update", false, "rewrite the expected results from CPython")

// casesFile has two lines for each case: its mode and quoted source, then CPython's result.
const casesFile = "testdata/cases.txt"

func readCases(tb testing.TB) (inputs []input, want []string) {
	data, err := os.ReadFile(casesFile)
	if err != nil {
		tb.Fatal(err)
	}
	for pair := range slices.Chunk(strings.Split(strings.TrimSuffix(string(data), "\n"), "\n"), 2) {
		mode, quoted, _ := strings.Cut(pair[0], " ")
		source, err := strconv.Unquote(quoted)
		if err != nil {
			tb.Fatal(quoted, err)
		}
		inputs, want = append(inputs, input{mode, source}), append(want, pair[1])
	}
	return inputs, want
}

func TestCases(t *testing.T) {
	inputs, want := readCases(t)
	if *update {
		want = describeByCPython(t, inputs)
		var text []byte
		for i, in := range inputs {
			text = fmt.Appendf(text, "%s %q\n%s\n", in[0], in[1], want[i])
		}
		if err := os.WriteFile(casesFile, text, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for i, in := range inputs {
		compare(t, in[1], describeParse(in), want[i])
	}
}

func readLib(tb testing.TB, name string) []byte {
	src, err := os.ReadFile(filepath.Join(testenv.Lib(tb), name))
	if err != nil {
		tb.Fatal(err)
	}
	return src
}

func TestLibraryParsesAsInCPython(t *testing.T) {
	names := []string{"dataclasses.py", "asyncio/tasks.py", "traceback.py", "test/test_grammar.py", "test/test_fstring.py"}
	var inputs []input
	for _, name := range names {
		inputs = append(inputs, input{"exec", string(readLib(t, name))})
	}
	for i, want := range describeByCPython(t, inputs) {
		compare(t, names[i], describeParse(inputs[i]), want)
	}
}

func TestFilesAsSaved(t *testing.T) {
	for _, src := range []string{
		"'é'", "\ufeff'é'\r\n", "\f'é'\r", "# coding: latin-1\n'\xe9'\n",
		"#!/bin/python\r\n# -*- coding: utf-8-unix -*-\r\n'é'", "# vim: fileencoding=other\n",
	} {
		tree, err := Parse([]byte(src), Options{FromFile: true, Decode: func([]byte, string) (string, error) { return "'é'", nil }})
		if err != nil {
			t.Errorf("%q: %v", src, err)
		} else if got := tree.(*ast.Module).Body[0].(*ast.ExprStmt).Value.(*ast.Constant).Value; got != "é" {
			t.Errorf("%q gives %q", src, got)
		}
	}
}

func TestRefusals(t *testing.T) {
	escalate := func(diag.Warning) error { return diag.ErrEscalated }
	for _, c := range []struct {
		src  string
		opts Options
		want string
	}{
		{"a\x00", Options{}, "cannot contain null bytes"},
		{"'\xe9'", Options{}, "can't decode byte 0xe9 in position 0: unexpected end of data"},
		{"\n'\xe9'", Options{FromFile: true}, `Non-UTF-8 code starting with '\xe9' in file  on line 2`},
		{"# coding: nonesuch\n", Options{}, "unknown encoding: nonesuch"},
		{"\ufeff# coding: latin-1\n", Options{}, "encoding problem: iso-8859-1 with BOM"},
		{strings.Repeat("(", 201), Options{}, "too many nested parentheses"},
		{strings.Repeat("-", 100000) + "1", Options{}, "MemoryError"},
		{strings.Repeat("lambda:", 100000) + "1", Options{}, "MemoryError"},
		{"if a: b\n" + strings.Repeat("elif a: b\n", 10000), Options{}, "MemoryError"},
		{strings.Repeat("(a|b+c*", 150) + "?" + strings.Repeat(")", 150), Options{}, "invalid syntax"},
		{strings.Repeat("9", 700), Options{MaxStrDigits: 640}, "Exceeds the limit (640 digits)"},
		{"(a := 1)", Options{FeatureVersion: 7}, "only supported in Python 3.8"},
		{"if a:\n b", Options{Mode: Single, AllowIncomplete: true, DontImplyDedent: true}, "incomplete input"},
		{`'\d'`, Options{Warn: escalate}, `SyntaxError: invalid escape sequence '\d'`},
	} {
		if _, err := Parse([]byte(c.src), c.opts); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40q: got %v, want %s", c.src, err, c.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	inputs, _ := readCases(f)
	for i, in := range inputs {
		f.Add([]byte(in[1]), uint8(i))
	}
	f.Fuzz(func(t *testing.T, src []byte, flags uint8) {
		tree, err := Parse(src, Options{Mode: Mode(flags & 3), TypeComments: flags&4 != 0, AllowIncomplete: flags&8 != 0})
		if _, refused := errors.AsType[*diag.Error](err); refused == (tree != nil) {
			t.Errorf("got tree %v and error %v", tree, err)
		}
	})
}

func BenchmarkParse(b *testing.B) {
	src := readLib(b, "typing.py")
	b.SetBytes(int64(len(src)))
	for b.Loop() {
		if _, err := Parse(src, Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
