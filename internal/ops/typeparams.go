package ops

import (
	"github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/typevars"
)

// TypeIntrinsic1 runs the intrinsics of one operand that make type parameters and aliases.
func TypeIntrinsic1(t *object.Thread, which int, v object.Value) (object.Value, error) {
	switch items := v.Tuple().Items(); {
	case which == bytecode.IntrinsicTypeVar:
		return typevars.NewParameter(typevars.TypeVar, v, object.Nil, object.Nil), nil
	case which == bytecode.IntrinsicParamSpec:
		return typevars.NewParameter(typevars.ParamSpec, v, object.Nil, object.Nil), nil
	case which == bytecode.IntrinsicTypeVarTuple:
		return typevars.NewParameter(typevars.TypeVarTuple, v, object.Nil, object.Nil), nil
	case which == bytecode.IntrinsicSubscriptGeneric && items != nil:
		return typevars.SubscriptGeneric(t, v.Tuple())
	case which == bytecode.IntrinsicTypeAlias && len(items) == 3 && items[0].Str() != nil && items[2].Function() != nil:
		return typevars.NewAlias(items[0].Str(), items[1].Tuple(), items[2].Function()), nil
	}
	return object.Nil, object.SystemError.Errorf("bad operand for intrinsic %d", which)
}

// TypeIntrinsic2 runs those of two operands.
func TypeIntrinsic2(t *object.Thread, which int, a, b object.Value) (object.Value, error) {
	switch {
	case which == bytecode.IntrinsicTypeVarWithBound:
		return typevars.NewParameter(typevars.TypeVar, a, b, object.Nil), nil
	case which == bytecode.IntrinsicTypeVarWithConstraints:
		return typevars.NewParameter(typevars.TypeVar, a, object.Nil, b), nil
	case which == bytecode.IntrinsicSetFunctionTypeParams && a.Function() != nil && b.Tuple() != nil:
		a.Function().TypeParams = b.Tuple()
		return a, nil
	case which == bytecode.IntrinsicSetTypeParamDefault:
		return a, typevars.SetDefault(t, a, b)
	}
	return object.Nil, object.SystemError.Errorf("bad operands for intrinsic %d", which)
}
