package thread

import (
	"slices"
	"weak"

	"github.com/krait/krait/internal/object"
)

// local is _local. Each access first makes the running thread's dict the instance's.
type local struct {
	object.Header
	args  []object.Value // for __init__ in each new thread
	kw    *object.Tuple
	dicts map[int64]*object.Dict // by ident
}

var localType = object.NewType[local]("_thread._local", object.ObjectType, object.Subclassable|object.HasDict|object.WeakReferable)

var nameInit = object.Name("__init__")

func init() {
	localType.Doc = "Thread-local data"
	localType.New = func(t *object.Thread, class object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
		if len(args) > 0 && t.Lookup(class.AsType(), nameInit) == t.Lookup(object.ObjectType, nameInit) {
			return object.Nil, object.TypeError.Exception("Initialization arguments are not supported")
		}
		l := object.New[local](class.AsType())
		l.args, l.kw, l.dicts = slices.Clone(args), kw, map[int64]*object.Dict{}
		l.addDict(t)
		return l.Value(), nil
	}
	localType.GetAttr = func(t *object.Thread, self object.Value, name *object.Str) (object.Value, error) {
		dict, err := object.As[local](self).enter(t)
		if err != nil || name.String() == "__dict__" {
			return object.Result(dict, err)
		}
		return t.StandardGetAttr(self, name, object.KindOther)
	}
	localType.SetAttr = func(t *object.Thread, self object.Value, name *object.Str, value object.Value) error {
		if _, err := object.As[local](self).enter(t); err != nil {
			return err
		}
		if name.String() == "__dict__" {
			return object.AttributeError.Errorf("'%s' object attribute '__dict__' is read-only", self.TypeName())
		}
		return t.StandardSetAttr(self, name, value)
	}
}

func (l *local) addDict(t *object.Thread) *object.Dict {
	dict, ident := object.NewDict(), t.Ident
	l.dicts[ident] = dict
	object.SetInstanceDict(l.Value(), dict)
	if t == t.Engine.Main {
		return dict
	}
	s, ref := of(t), weak.Make(l)
	if s.cleanups == nil {
		s.cleanups = map[int64][]func(){}
	}
	s.cleanups[ident] = append(s.cleanups[ident], func() {
		if l := ref.Value(); l != nil {
			delete(l.dicts, ident)
			object.SetInstanceDict(l.Value(), object.NewDict())
		}
	})
	return dict
}

func (l *local) enter(t *object.Thread) (*object.Dict, error) {
	dict := l.dicts[t.Ident]
	if dict == nil {
		dict = l.addDict(t)
		if _, err := t.CallBound(t.Lookup(l.Class(), nameInit), l.Value(), l.args, l.kw); err != nil {
			delete(l.dicts, t.Ident)
			return nil, err
		}
	}
	object.SetInstanceDict(l.Value(), dict)
	return dict, nil
}
