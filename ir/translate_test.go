package ir_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/krait/krait/frontend"
	bc "github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/ir"
)

// handMade returns a function of one parameter and two more variables.
func handMade(instructions, handlers []byte) *object.Code {
	return object.NewCode(&bc.Code{
		QualName: "f", Flags: bc.Optimized | bc.Generator, ArgCount: 1, StackSize: 8, Code: instructions, ExceptionTable: handlers,
		Consts: []any{int64(1), "%s {}", 2.5}, Names: []string{"format", "g", "h"},
		LocalsPlusNames: []string{"a", "b", "c"}, LocalsPlusKinds: slices.Repeat([]byte{bc.KindLocal}, 3),
	})
}

// assemble takes opcodes and arguments in turn, and adds the caches.
func assemble(words ...bc.Opcode) (code []byte) {
	for pair := range slices.Chunk(words, 2) {
		code = append(append(code, byte(pair[0]), byte(pair[1])), make([]byte, 2*pair[0].Info().Caches)...)
	}
	return code
}

func TestUnsafeBytecodeIsRefused(t *testing.T) {
	thread := object.NewEngine().Main
	for _, c := range []struct {
		complaint string
		code      []byte
	}{
		{"runs off the end", assemble(bc.Nop, 0)},
		{"bounds", assemble(bc.PopTop, 0, bc.ReturnConst, 0)},
		{"paths disagree", assemble(bc.LoadConst, 0, bc.JumpBackward, 3)},
		{"NULL is used", assemble(bc.PushNull, 0, bc.ReturnValue, 0)},
		{"NULL is used", assemble(bc.PushNull, 0, bc.BuildList, 1, bc.ReturnValue, 0)},
		{"unbound", assemble(bc.LoadFast, 1, bc.ReturnValue, 0)},
		{"unbound", assemble(bc.PushNull, 0, bc.StoreFast, 0, bc.LoadFast, 0, bc.ReturnValue, 0)},
		{"unbound", assemble(bc.LoadFast, 0, bc.LoadAttr, 3, bc.ReturnValue, 0)},
		{"unbound", assemble(bc.LoadFast, 0, bc.GetIter, 0, bc.PopTop, 0, bc.DeleteFast, 0, bc.JumpBackward, 6)},
	} {
		if _, err := ir.Translate(thread, handMade(c.code, nil), nil); err == nil || !strings.Contains(err.Error(), c.complaint) {
			t.Errorf("% x: got %v, want %q", c.code, err, c.complaint)
		}
	}
}

// Whatever the checker accepts must be well-formed register code.
func FuzzTranslate(f *testing.F) {
	for _, body := range []string{
		"b = a + 1; return b, [c for c in a if c]",
		"for b in a:\n  try: c = g(b, h=1)\n  except g as b: continue\n  finally: yield c",
		"with a as (b, *c): yield from b.g(*c, **a)",
		"match a:\n  case {1: [b, _], **c} | g(b, h=c): return f'{b}{c!r:>5}'",
		"while a < 1 < b: del c; a = '%s {}'.format(a) % b",
	} {
		module, err := frontend.Compile([]byte("def f(a):\n 1\n "+body+"\n b = c = 1"), frontend.Options{})
		if err != nil {
			f.Fatal(err)
		}
		seed := module.Consts[0].(*bc.Code)
		f.Add(seed.Code, seed.ExceptionTable)
	}
	thread := object.NewEngine().Main
	f.Fuzz(func(t *testing.T, instructions, handlers []byte) {
		code := handMade(instructions, handlers)
		code.Consts = slices.Concat(code.Consts, code.Consts, code.Consts)
		if p, err := ir.Translate(thread, code, nil); err == nil {
			if err := p.Verify(); err != nil {
				t.Errorf("%v\n%s", err, p.Format(thread))
			}
		}
	})
}
