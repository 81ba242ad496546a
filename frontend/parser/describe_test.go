package parser

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"os/exec"
	"reflect"
	"strings"
	"testing"

	"github.com/krait/krait/frontend/ast"
	"github.com/krait/krait/frontend/constant"
	"github.com/krait/krait/frontend/diag"
	"github.com/krait/krait/internal/testenv"
)

// input is a mode and a source.
type input [2]string

// describeByCPython returns what describeParse must give for each input.
func describeByCPython(t *testing.T, inputs []input) []string {
	t.Helper()
	request, err := json.Marshal(inputs)
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(testenv.CPython(t), "testdata/describe.py")
	cmd.Stdin, cmd.Stderr = bytes.NewReader(request), t.Output()
	reply, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	var descriptions []string
	if err := json.Unmarshal(reply, &descriptions); err != nil {
		t.Fatal(err)
	}
	return descriptions
}

// describeParse returns the tree and the warnings of an input, or its error, as one line.
func describeParse(in input) string {
	mode, types := strings.CutSuffix(in[0], "+types")
	var b, warnings strings.Builder
	tree, err := Parse([]byte(in[1]), Options{
		Mode:    map[string]Mode{"eval": Eval, "single": Single, "func_type": FuncType}[mode],
		Decoded: true, TypeComments: types,
		Warn: func(w diag.Warning) error {
			fmt.Fprintf(&warnings, " warning %d: %s", w.Line, w.Msg)
			return nil
		},
	})
	if e, ok := err.(*diag.Error); ok {
		return fmt.Sprintf("%s %d:%d-%d:%d %s", e.Class, e.Line, e.Offset, e.EndLine, e.EndOffset, e.Msg)
	}
	dump(&b, reflect.ValueOf(tree))
	return b.String() + warnings.String()
}

func dump(b *strings.Builder, v reflect.Value) {
	if (v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface) && v.IsNil() {
		b.WriteString("None")
		return
	}
	switch x := v.Interface().(type) {
	case string:
		fmt.Fprintf(b, "'%s'", quote(x))
	case *string:
		fmt.Fprintf(b, "'%s'", quote(*x))
	case constant.Bytes:
		fmt.Fprintf(b, "b'%s'", quote(string(x)))
	case constant.None:
		b.WriteString("None")
	case constant.Ellipsis:
		b.WriteString("Ellipsis")
	case bool:
		b.WriteString(map[bool]string{true: "True", false: "False"}[x])
	case float64:
		fmt.Fprintf(b, "f%016x", math.Float64bits(x))
	case complex128:
		fmt.Fprintf(b, "j%016x", math.Float64bits(imag(x)))
	case int, int64, *big.Int, fmt.Stringer:
		fmt.Fprint(b, x)
	default:
		if v.Kind() != reflect.Slice {
			dumpNode(b, x)
			return
		}
		b.WriteByte('[')
		for i := range v.Len() {
			b.WriteString(" "[:min(i, 1)])
			dump(b, v.Index(i))
		}
		b.WriteByte(']')
	}
}

func dumpNode(b *strings.Builder, node any) {
	v := reflect.ValueOf(node).Elem()
	name := v.Type().Name()
	switch name {
	case "ExprStmt":
		name = "Expr"
	case "MatchCase":
		name = "match_case"
	case "Arguments", "Arg", "Keyword", "Alias", "WithItem", "Comprehension":
		name = strings.ToLower(name)
	}
	b.WriteString(name)
	first := 0
	if n, ok := node.(ast.Node); ok {
		s := n.Pos()
		fmt.Fprintf(b, "@%d:%d-%d:%d", s.Line, s.Col, s.EndLine, s.EndCol)
		first = 1
	}
	b.WriteByte('(')
	for i := first; i < v.NumField(); i++ {
		b.WriteString(" "[:min(i-first, 1)])
		if v.Field(i).Interface() == "" && strings.HasSuffix(v.Type().Field(i).Tag.Get("ast"), ",opt") {
			b.WriteString("None")
		} else {
			dump(b, v.Field(i))
		}
	}
	b.WriteByte(')')
}

func quote(s string) string {
	var b strings.Builder
	for _, c := range []byte(s) {
		if c < ' ' || c > '~' {
			fmt.Fprintf(&b, `\x%02x`, c)
		} else {
			b.WriteByte(c)
		}
	}
	return b.String()
}

// compare reports where got first differs from want.
func compare(t *testing.T, name, got, want string) {
	t.Helper()
	if got == want {
		return
	}
	i := 0
	for i < min(len(got), len(want)) && got[i] == want[i] {
		i++
	}
	i = max(i-60, 0)
	t.Errorf("%s\n got %.160s\nwant %.160s", name, got[i:], want[i:])
}
