package alias

import (
	"slices"

	"github.com/krait/krait/internal/object"
)

var (
	nameParameters = object.Name("__parameters__")
	nameSubst      = object.Name("__typing_subst__")
	namePrepare    = object.Name("__typing_prepare_subst__")
	nameTupleArgs  = object.Name("__typing_unpacked_tuple_args__")
	nameIsVariadic = object.Name("__typing_is_unpacked_typevartuple__")
)

// cachedParameters returns the type variables in args, in the order of their first appearance.
func cachedParameters(t *object.Thread, cache **object.Tuple, args *object.Tuple) (*object.Tuple, error) {
	if *cache != nil {
		return *cache, nil
	}
	if err := t.Enter(" in __parameters__"); err != nil {
		return nil, err
	}
	defer t.Leave()
	var variables []object.Value
	for _, arg := range args.Items() {
		subst, found, err := variablesOf(t, arg)
		if err != nil {
			return nil, err
		}
		if !subst.IsNil() {
			found = []object.Value{arg}
		}
		for _, v := range found {
			if !slices.Contains(variables, v) {
				variables = append(variables, v)
			}
		}
	}
	*cache = object.NewTuple(variables...)
	return *cache, nil
}

// variablesOf returns the substitution method of a type variable, or the variables inside another
// argument. A bare class has none, even if it is generic.
func variablesOf(t *object.Thread, arg object.Value) (subst object.Value, inner []object.Value, err error) {
	if arg.Kind() == object.KindType {
		return object.Nil, nil, nil
	}
	if subst, err = t.OptionalAttr(arg, nameSubst); err != nil || !subst.IsNil() {
		return subst, nil, err
	}
	parameters, err := t.OptionalAttr(arg, nameParameters)
	if parameters.IsNil() {
		return object.Nil, nil, err
	}
	return object.Nil, parameters.Tuple().Items(), nil
}

// substitute returns the args of self[item].
func substitute(t *object.Thread, self object.Value, args *object.Tuple, cache **object.Tuple, item object.Value) ([]object.Value, error) {
	if err := t.Enter(" in a type substitution"); err != nil {
		return nil, err
	}
	defer t.Leave()
	parameters, err := cachedParameters(t, cache, args)
	if err != nil {
		return nil, err
	}
	values, err := assign(t, self, parameters.Items(), item)
	if err != nil {
		return nil, err
	}
	var result []object.Value
	for _, arg := range args.Items() {
		variadic, err := isVariadic(t, arg)
		if err != nil {
			return nil, err
		}
		if arg, err = replace(t, arg, parameters.Items(), values); err != nil {
			return nil, err
		}
		switch {
		case !variadic:
			result = append(result, arg)
		case arg.Tuple() == nil:
			return nil, object.TypeError.Errorf("expected __typing_subst__ to return a tuple, not %s", arg.TypeName())
		default:
			result = append(result, arg.Tuple().Items()...)
		}
	}
	return result, nil
}

func isVariadic(t *object.Thread, arg object.Value) (bool, error) {
	if arg.Kind() == object.KindType {
		return false, nil
	}
	flag, err := t.OptionalAttr(arg, nameIsVariadic)
	if flag.IsNil() {
		return false, err
	}
	return t.Truth(flag)
}

func itemsOf(v object.Value) []object.Value {
	if tuple := v.Tuple(); tuple != nil {
		return tuple.Items()
	}
	return []object.Value{v}
}

// assign returns one value for each parameter.
func assign(t *object.Thread, self object.Value, parameters []object.Value, item object.Value) ([]object.Value, error) {
	if len(parameters) == 0 {
		return nil, object.TypeError.Errorf("%s is not a generic class", t.Show(self))
	}
	values, err := spread(t, itemsOf(item))
	if err != nil {
		return nil, err
	}
	for _, parameter := range parameters {
		prepare, err := t.OptionalAttr(parameter, namePrepare)
		if !prepare.Absent() {
			if item, err = t.Call(prepare, self, object.TupleOf(values...)); err == nil {
				values = itemsOf(item)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	if len(values) != len(parameters) {
		amount := "few"
		if len(values) > len(parameters) {
			amount = "many"
		}
		return nil, object.TypeError.Errorf("Too %s arguments for %s; actual %d, expected %d", amount, t.Show(self), len(values), len(parameters))
	}
	return values, nil
}

// spread replaces each *tuple[...] of fixed length by its arguments.
func spread(t *object.Thread, items []object.Value) ([]object.Value, error) {
	var flat []object.Value
	for _, item := range items {
		if item.Kind() != object.KindType {
			args, err := t.OptionalAttr(item, nameTupleArgs)
			if err != nil {
				return nil, err
			}
			if tuple := args.OrNone().Tuple(); tuple != nil && (tuple.Len() == 0 || tuple.Items()[tuple.Len()-1] != object.Ellipsis) {
				flat = append(flat, tuple.Items()...)
				continue
			}
		}
		flat = append(flat, item)
	}
	return flat, nil
}

// replace returns arg with each of the parameters in it replaced by its value.
func replace(t *object.Thread, arg object.Value, parameters, values []object.Value) (object.Value, error) {
	subst, inner, err := variablesOf(t, arg)
	if i := slices.Index(parameters, arg); i >= 0 && !subst.IsNil() {
		return t.Call(subst, values[i])
	}
	if len(inner) == 0 {
		return arg, err
	}
	var args []object.Value
	for _, variable := range inner {
		switch i := slices.Index(parameters, variable); {
		case i < 0:
			args = append(args, variable)
		case variable.Type().Iter != nil: // a TypeVarTuple
			args = append(args, itemsOf(values[i])...)
		default:
			args = append(args, values[i])
		}
	}
	return t.GetItem(arg, object.TupleOf(args...))
}
