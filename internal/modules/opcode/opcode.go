// Package opcode is the _opcode module, a view of frontend/bytecode's table.
//
// It is part of the engine's insides and is not offered as an API.
package opcode

import (
	"slices"

	bc "github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/internal/object"
)

// The numbers that CPython gives to opcodes outside the table. Those that only its
// own interpreter uses never occur in krait, but the opcode module lists them.
const (
	reserved          = 17
	enterExecutor     = 70
	firstInstrumented = 236
	firstPseudo       = 256
)

// instrumented holds, for each instrumented opcode, a plain one with the same argument and stack effect.
var instrumented = [...]bc.Opcode{
	bc.Resume, bc.EndFor, bc.EndSend, bc.ReturnValue, bc.ReturnConst, bc.YieldValue, bc.Resume, bc.Resume, bc.Resume,
	bc.Resume, bc.Nop, bc.Nop, bc.Resume, bc.Resume, bc.Resume, bc.Resume, bc.Resume, bc.Resume,
}

// lookup returns the opcode whose facts hold for a number.
func lookup(n int) (bc.Opcode, bool) {
	switch {
	case n == reserved:
		return bc.Nop, true
	case n == enterExecutor:
		return bc.Resume, true
	case n >= firstInstrumented && n < firstInstrumented+len(instrumented):
		return instrumented[n-firstInstrumented], true
	case n >= firstPseudo:
		return bc.Jump + bc.Opcode(n-firstPseudo), n-firstPseudo <= int(bc.StoreFastMaybeNull-bc.Jump)
	}
	return bc.Opcode(n), n >= 0 && bc.Opcode(n).Valid()
}

// Init fills the module.
func Init(_ *object.Thread, m *object.Module) error {
	test := func(name string, holds func(bc.Opcode) bool) *object.Spec {
		return object.Fn1(name+"(opcode)", func(_ *object.Thread, n int) (object.Value, error) {
			op, ok := lookup(n)
			return object.Bool(ok && holds(op)), nil
		})
	}
	takes := func(name string, kinds ...bc.ArgKind) *object.Spec {
		return test(name, func(op bc.Opcode) bool { return slices.Contains(kinds, op.Info().Arg) })
	}
	descriptions := func(name string, list []string) *object.Spec {
		return object.Fn0(name+"()", func(*object.Thread) (object.Value, error) {
			result := object.NewList()
			for _, s := range list {
				result.Append(object.String(s))
			}
			return result.Value(), nil
		})
	}
	m.Set("ENABLE_SPECIALIZATION", object.Int(0))
	m.Functions(
		object.Fn3("stack_effect(opcode, oparg=None, /, *, jump=None)", stackEffect),
		test("is_valid", func(bc.Opcode) bool { return true }), test("has_arg", bc.Opcode.HasArg),
		takes("has_const", bc.ConstArg), takes("has_name", bc.NameArg), takes("has_jump", bc.JumpArg),
		takes("has_free", bc.CellArg), takes("has_local", bc.LocalArg, bc.LocalPairArg), takes("has_exc", bc.HandlerArg),
		descriptions("get_intrinsic1_descs", bc.Intrinsics1[:]), descriptions("get_intrinsic2_descs", bc.Intrinsics2[:]),
		object.Fn0("get_nb_ops()", binaryOperators),
		object.Fn0("get_specialization_stats()", func(*object.Thread) (object.Value, error) { return object.None, nil }),
		object.Fn2("get_executor(code, offset)", func(*object.Thread, *object.Code, int) (object.Value, error) {
			return object.Nil, object.RuntimeError.Exception("Executors not available in this build")
		}),
	)
	return nil
}

func stackEffect(t *object.Thread, n int, oparg, jump object.Value) (_ object.Value, err error) {
	arg := 0
	if !oparg.IsNone() {
		if arg, err = t.AsInt(oparg); err != nil {
			return object.Nil, err
		}
	}
	switch op, ok := lookup(n); {
	case !jump.IsNone() && !jump.IsBool():
		return object.Nil, object.ValueError.Exception("stack_effect: jump must be False, True or None")
	case !ok:
		return object.Nil, object.ValueError.Exception("invalid opcode or oparg")
	case op.Info().Arg == bc.HandlerArg && jump == object.False:
		return object.Int(0), nil
	default:
		return object.Int(op.StackEffect(arg)), nil
	}
}

func binaryOperators(*object.Thread) (object.Value, error) {
	list := object.NewList()
	for _, form := range [...]struct{ prefix, suffix string }{{"NB_", ""}, {"NB_INPLACE_", "="}} {
		for _, op := range bc.Operators {
			list.Append(object.TupleOf(object.String(form.prefix+op.Name), object.String(op.Symbol+form.suffix)))
		}
	}
	return list.Value(), nil
}
