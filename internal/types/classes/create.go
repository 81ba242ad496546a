package classes

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/krait/krait/frontend/symtable"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/strs"
)

var (
	nameName          = object.Name("__name__")
	nameQualName      = object.Name("__qualname__")
	nameModule        = object.Name("__module__")
	nameDoc           = object.Name("__doc__")
	nameDict          = object.Name("__dict__")
	nameWeakRef       = object.Name("__weakref__")
	nameSlots         = object.Name("__slots__")
	nameClass         = object.Name("__class__")
	nameClassCell     = object.Name("__classcell__")
	nameClassDictCell = object.Name("__classdictcell__")
	nameStaticAttrs   = object.Name("__static_attributes__")
	nameSetName       = object.Name("__set_name__")
	nameInitSubclass  = object.Name("__init_subclass__")
	nameClassGetItem  = object.Name("__class_getitem__")
	nameMROEntries    = object.Name("__mro_entries__")
	namePrepare       = object.Name("__prepare__")
	nameMetaclass     = object.Name("metaclass")
)

func buildClass(t *object.Thread, _ object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
	args, keywords := object.SplitKeywords(args, kw)
	switch {
	case len(args) < 2:
		return object.Nil, object.TypeError.Exception("__build_class__: not enough arguments")
	case args[0].Kind() != object.KindFunction:
		return object.Nil, object.TypeError.Exception("__build_class__: func must be a function")
	case args[1].Kind() != object.KindStr:
		return object.Nil, object.TypeError.Exception("__build_class__: name is not a string")
	}
	body, name, written := args[0].Function(), args[1], object.NewTuple(args[2:]...)
	bases, err := resolveBases(t, written)
	if err != nil {
		return object.Nil, err
	}
	meta, err := chooseMetaclass(bases, keywords)
	if err != nil {
		return object.Nil, err
	}
	namespace, err := prepare(t, meta, name, bases, keywords)
	if err != nil {
		return object.Nil, err
	}
	cell, err := t.RunBody(body, namespace)
	if err == nil && bases != written {
		err = t.SetItem(namespace, object.String("__orig_bases__"), written.Value())
	}
	if err != nil {
		return object.Nil, err
	}
	class, err := t.CallDict(meta, []object.Value{name, bases.Value(), namespace}, keywords)
	if err != nil || class.Kind() != object.KindType || cell.Type() != object.CellType {
		return class, err
	}
	switch held := object.As[object.Cell](cell).V; {
	case held.IsNil():
		return object.Nil, object.RuntimeError.Errorf("__class__ not set defining %s as %s. Was __classcell__ propagated to type.__new__?", t.Show(name), t.Show(class))
	case held != class:
		return object.Nil, object.TypeError.Errorf("__class__ set to %s defining %s as %s", t.Show(held), t.Show(name), t.Show(class))
	}
	return class, nil
}

// resolveBases applies __mro_entries__, and returns written itself if no base has that.
func resolveBases(t *object.Thread, written *object.Tuple) (*object.Tuple, error) {
	var bases []object.Value
	changed := false
	for _, base := range written.Items() {
		var entries object.Value
		var err error
		if base.Kind() != object.KindType {
			if entries, err = t.OptionalAttr(base, nameMROEntries); !entries.IsNil() {
				entries, err = t.Call(entries, written.Value())
			}
		}
		switch {
		case err != nil:
			return nil, err
		case entries.IsNil():
			bases = append(bases, base)
		case entries.Kind() != object.KindTuple:
			return nil, object.TypeError.Exception("__mro_entries__ must return a tuple")
		default:
			bases, changed = append(bases, entries.Tuple().Items()...), true
		}
	}
	if !changed {
		return written, nil
	}
	return object.NewTuple(bases...), nil
}

// chooseMetaclass takes the metaclass out of keywords.
func chooseMetaclass(bases *object.Tuple, keywords *object.Dict) (object.Value, error) {
	meta := object.TypeType.Value()
	if !keywords.GetStr(nameMetaclass).IsNil() {
		meta = keywords.DeleteStr(nameMetaclass)
	} else if bases.Len() > 0 {
		meta = bases.Items()[0].Type().Value()
	}
	if meta.Kind() != object.KindType {
		return meta, nil
	}
	return object.Result(mostDerivedMetaclass(meta.AsType(), bases))
}

func mostDerivedMetaclass(meta *object.Type, bases *object.Tuple) (*object.Type, error) {
	for _, base := range bases.Items() {
		switch other := base.Type(); {
		case meta.IsSubtype(other):
		case other.IsSubtype(meta):
			meta = other
		default:
			return nil, object.TypeError.Exception("metaclass conflict: the metaclass of a derived class must be a (non-strict) subclass of the metaclasses of all its bases")
		}
	}
	return meta, nil
}

func prepare(t *object.Thread, meta, name object.Value, bases *object.Tuple, keywords *object.Dict) (object.Value, error) {
	if meta == object.TypeType.Value() {
		return object.NewDict().Value(), nil
	}
	hook, err := t.OptionalAttr(meta, namePrepare)
	if hook.IsNil() {
		return object.NewDict().Value(), err
	}
	namespace, err := t.CallDict(hook, []object.Value{name, bases.Value()}, keywords)
	if err != nil || namespace.Type().GetItem != nil {
		return namespace, err
	}
	owner := "<metaclass>"
	if class := meta.AsType(); class != nil {
		owner = class.FullName()
	}
	return object.Nil, object.TypeError.Errorf("%s.__prepare__() must return a mapping, not %s", owner, namespace.TypeName())
}

func typeNew(t *object.Thread, self object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
	if given := len(args) - kw.Len(); given != 3 {
		return object.Nil, object.TypeError.Errorf("type.__new__() takes exactly 3 arguments (%d given)", given)
	}
	for i, want := range [...]*object.Type{object.StrType, object.TupleType, object.DictType} {
		if !args[i].HasType(want) {
			return object.Nil, object.TypeError.Errorf("type.__new__() argument %d must be %s, not %s", i+1, want.Name, args[i].TypeName())
		}
	}
	bases := args[1].Tuple()
	for _, base := range bases.Items() {
		if base.Kind() == object.KindType {
			continue
		}
		if entries, err := t.OptionalAttr(base, nameMROEntries); err != nil {
			return object.Nil, err
		} else if !entries.IsNil() {
			return object.Nil, object.TypeError.Exception("type() doesn't support MRO entry resolution; use types.new_class()")
		}
	}
	meta, err := mostDerivedMetaclass(self.AsType(), bases)
	if err != nil {
		return object.Nil, err
	}
	if meta != self.AsType() && !object.SameFunc(meta.New, typeNew) {
		return meta.New(t, meta.Value(), args, kw)
	}
	namespace := args[2].Dict().Copy()
	if args[2].Exact() != object.KindDict {
		if namespace.Clear(); err == nil {
			err = namespace.Merge(t, args[2], nil)
		}
	}
	if err != nil {
		return object.Nil, err
	}
	typ, err := newClass(t, meta, args[0].Str().String(), bases, namespace)
	if err != nil {
		return object.Nil, err
	}
	defer t.Unpin(t.Pin(typ.Value()))
	if err := announceNames(t, typ); err != nil {
		return object.Nil, err
	}
	if !slices.Contains(typ.MRO, typ) {
		return object.Nil, object.TypeError.Errorf("super(type, obj): obj (type %[1]s) is not an instance or subtype of type (%[1]s).", typ.Name)
	}
	hook, err := (&super{class: typ, self: typ.Value(), selfClass: typ}).attribute(t, nameInitSubclass)
	if !hook.IsNil() {
		_, err = t.CallWith(hook, object.Nil, args[3:], kw)
	}
	if err != nil {
		return object.Nil, err
	}
	return typ.Value(), nil
}

// NewClass returns a class as a class statement in the given module would make it.
func NewClass(t *object.Thread, module, name string, namespace *object.Dict, bases ...object.Value) (*object.Type, error) {
	namespace.SetStr(nameModule, object.String(module))
	return newClass(t, object.TypeType, name, object.NewTuple(bases...), namespace)
}

// newClass returns a class that takes over dict.
func newClass(t *object.Thread, meta *object.Type, name string, written *object.Tuple, dict *object.Dict) (*object.Type, error) {
	bases, base, err := checkBases(written)
	if err != nil {
		return nil, err
	}
	slots, flags, err := planStorage(t, name, bases, base, dict)
	if err == nil {
		err = checkName(t, name)
	}
	if err != nil {
		return nil, err
	}
	typ := object.AllocClass(meta, name, base, dict, flags, base.NumSlots+len(slots), expectedAttrs(dict, base))
	typ.Bases, typ.SlotNames, typ.Slots = bases, slots, base.Slots
	if err := completeNamespace(t, typ); err != nil {
		return nil, err
	}
	if typ.MRO, err = resolutionOrder(t, typ); err != nil {
		return nil, err
	}
	inheritPatternFlags(typ)
	fillSlots(typ)
	t.Changed(typ) // a metaclass's mro() has seen the class unfinished
	for _, base := range typ.Bases {
		t.AddSubclass(base, typ)
	}
	for key := range dict.All() {
		if key.Kind() != object.KindStr {
			return typ, t.Warn(object.RuntimeWarning, "non-string key in the __dict__ of class "+name)
		}
	}
	return typ, nil
}

func checkEncodable(t *object.Thread, s string) error {
	if utf8.ValidString(s) {
		return nil
	}
	_, err := t.CallMethod(object.String(s), t.Intern("encode"))
	return err
}

func checkName(t *object.Thread, name string) error {
	if strings.Contains(name, "\x00") {
		return object.ValueError.Exception("type name must not contain null characters")
	}
	return checkEncodable(t, name)
}

// expectedAttrs counts the attributes that the methods of a class and its bases set on self.
func expectedAttrs(dict *object.Dict, base *object.Type) int {
	const enough = 64
	var names []object.Value
	for {
		for _, name := range dict.GetStr(nameStaticAttrs).OrNone().Tuple().Items() {
			if len(names) < enough && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
		if !base.Is(object.HeapType) {
			return len(names)
		}
		dict, base = base.Dict(), base.Base
	}
}

// planStorage reads __slots__, and returns the slots and the flags that a class adds to its base.
func planStorage(t *object.Thread, class string, bases []*object.Type, base *object.Type, dict *object.Dict) (slots []string, flags object.TypeFlags, err error) {
	kind := base.InstanceShape().Kind
	variableSize := kind == object.KindInt || kind == object.KindTuple || kind == object.KindBytes || kind == object.KindType
	possible := (object.HasDict | object.WeakReferable) &^ base.Flags
	if variableSize {
		possible &^= object.WeakReferable
	}
	if kind == object.KindType {
		possible = 0
	}
	declared := dict.GetStr(nameSlots)
	if declared.IsNil() {
		return nil, possible, nil
	}
	names := []object.Value{declared}
	if declared.Kind() != object.KindStr {
		if names, err = t.Collect(declared); err != nil {
			return nil, 0, err
		}
	}
	if len(names) > 0 && variableSize {
		return nil, 0, object.TypeError.Errorf("nonempty __slots__ not supported for subtype of '%s'", base.FullName())
	}
	for _, item := range names {
		if item.Kind() != object.KindStr {
			return nil, 0, object.TypeError.Errorf("__slots__ items must be strings, not '%s'", item.TypeName())
		}
		switch name := item.Str().String(); {
		case !strs.IsIdentifier(name):
			return nil, 0, object.TypeError.Exception("__slots__ must be identifiers")
		case name == "__dict__" && possible&^flags&object.HasDict == 0:
			return nil, 0, object.TypeError.Exception("__dict__ slot disallowed: we already got one")
		case name == "__dict__":
			flags |= object.HasDict
		case name == "__weakref__" && possible&^flags&object.WeakReferable == 0:
			return nil, 0, object.TypeError.Exception("__weakref__ slot disallowed: we already got one")
		case name == "__weakref__":
			flags |= object.WeakReferable
		default:
			slots = append(slots, symtable.Mangle(class, name))
		}
	}
	for _, name := range slots {
		if !dict.GetString(name).IsNil() && name != "__qualname__" && name != "__classcell__" && name != "__classdictcell__" {
			return nil, 0, object.ValueError.Errorf("'%s' in __slots__ conflicts with class variable", name)
		}
	}
	for _, other := range bases {
		flags |= other.Flags & possible
	}
	slices.Sort(slots)
	return slots, flags, nil
}

// completeNamespace turns the namespace of a class's body into the class's dict.
func completeNamespace(t *object.Thread, typ *object.Type) error {
	dict := typ.Dict()
	setDefault := func(name *object.Str, v object.Value) {
		if dict.GetStr(name).IsNil() && !v.IsNil() {
			dict.SetStr(name, v)
		}
	}
	if dict.GetStr(nameModule).IsNil() {
		if f := t.Current(); f != nil {
			setDefault(nameModule, f.Func.Globals.GetStr(nameName))
		}
	}
	if qualified := dict.DeleteStr(nameQualName); !qualified.IsNil() {
		if qualified.Kind() != object.KindStr {
			return object.TypeError.Errorf("type __qualname__ must be a str, not %s", qualified.TypeName())
		}
		typ.QualName = qualified.Str().String()
	}
	if doc := dict.GetStr(nameDoc).OrNone().Str(); doc != nil {
		if err := checkEncodable(t, doc.String()); err != nil {
			return err
		}
		typ.Doc = doc.String()
	}
	imply := func(name *object.Str, wrapper *object.Type) {
		if f := dict.GetStr(name); !f.IsNil() && f.Kind() == object.KindFunction {
			dict.SetStr(name, object.NewWrapped(wrapper, f).Value())
		}
	}
	imply(nameNew, object.StaticMethodType)
	imply(nameInitSubclass, object.ClassMethodType)
	imply(nameClassGetItem, object.ClassMethodType)
	if err := fillCell(t, dict, nameClassCell, typ.Value()); err != nil {
		return err
	}
	if err := fillCell(t, dict, nameClassDictCell, dict.Value()); err != nil {
		return err
	}
	for i, name := range typ.SlotNames {
		setDefault(t.Intern(name), object.NewSlotMember(typ, name, typ.Base.NumSlots+i).Value())
	}
	added := typ.Flags &^ typ.Base.Flags
	if added&object.HasDict != 0 {
		setDefault(nameDict, object.NewDictDescriptor(typ).Value())
	}
	if added&object.WeakReferable != 0 {
		setDefault(nameWeakRef, object.NewGetSet(object.GetSetType, typ, "__weakref__", firstWeakReference, nil).Value())
	}
	setDefault(nameDoc, object.None)
	if !dict.GetStr(object.CompareNames[object.Eq]).IsNil() {
		setDefault(nameHash, object.None)
	}
	return nil
}

func firstWeakReference(t *object.Thread, self object.Value) (object.Value, error) {
	list, err := t.ImportFrom("_weakref", "getweakrefs")
	if err == nil {
		list, err = t.Call(list, self)
	}
	if err != nil || list.List() == nil || list.List().Len() == 0 {
		return none(err)
	}
	return list.List().At(0), nil
}

// fillCell takes a cell out of a class's namespace, and puts v in it.
func fillCell(t *object.Thread, dict *object.Dict, name *object.Str, v object.Value) error {
	switch cell := dict.DeleteStr(name); {
	case cell.IsNil():
	case cell.Type() != object.CellType:
		return object.TypeError.Errorf("%s must be a nonlocal cell, not %s", name, t.Show(cell.Type().Value()))
	default:
		object.As[object.Cell](cell).V = v
	}
	return nil
}

// inheritPatternFlags lets the first class of the MRO that is a sequence or a mapping decide.
func inheritPatternFlags(typ *object.Type) {
	const either = object.IsSequence | object.IsMapping
	typ.Flags &^= either
	for _, class := range typ.MRO {
		if !typ.Is(either) {
			typ.Flags |= class.Flags & either
		}
	}
}

// announceNames calls the __set_name__ of a new class's attributes.
func announceNames(t *object.Thread, typ *object.Type) error {
	for key, v := range typ.Dict().Copy().All() {
		if v.Kind() == object.KindFunction {
			continue
		}
		if _, err := t.CallSpecial(v, nameSetName, typ.Value(), key); err != nil {
			note := "Error calling __set_name__ on '" + v.TypeName() + "' instance " + t.Show(key) + " in '" + typ.Name + "'"
			return t.WithNote(err, note)
		}
	}
	return nil
}
