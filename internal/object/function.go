package object

// Function is a Python function. What it lacks is nil or Nil.
type Function struct {
	Header
	Code       *Code  // changed only through SetCode
	Defaults   *Tuple // changed only through SetDefaults
	KwDefaults *Dict  // changed only through SetKwDefaults
	Closure    *Tuple // of cells
	Globals    *Dict
	Builtins   Value
	Module     Value

	Name, QualName *Str
	Doc            Value // Nil until assigned: see Docstring
	// Annotations is a dict or, until someone asks for it, a tuple of names and values in turn.
	Annotations Value
	TypeParams  *Tuple
}

// Cell holds a variable that inner functions share.
type Cell struct {
	Header
	V Value // Nil if empty
}

// The types of these layouts.
var (
	FunctionType = coreType[Function]("function", KindFunction, HasDict|WeakReferable)
	CellType     = NewType[Cell]("cell", ObjectType, 0)
)

var nameBuiltins = Name("__builtins__")

// NewCell returns a cell.
func NewCell(v Value) *Cell { return &Cell{Header{CellType.instances}, v} }

// NewFunction returns a function.
func (t *Thread) NewFunction(code *Code, globals *Dict) *Function {
	fn := New[Function](FunctionType)
	fn.Code, fn.Globals, fn.Name, fn.QualName = code, globals, code.name, code.qualName
	if code.Globals == globals {
		if code.inherited[0] == nil {
			code.inherited = Inherited(globals)
		}
		fn.Module, fn.Builtins = *code.inherited[0].Slot, *code.inherited[1].Slot
	} else {
		fn.Module, fn.Builtins = globals.GetStr(nameName), globals.GetStr(nameBuiltins)
	}
	if fn.Builtins.IsNil() {
		fn.Builtins = t.CurrentBuiltins()
	} else if m := fn.Builtins.Module(); m != nil {
		fn.Builtins = m.Dict().Value()
	}
	code.adopt(globals, fn.Builtins)
	return fn
}

// Inherited returns the bindings in globals from which a new function takes its Module and Builtins.
func Inherited(globals *Dict) [2]*Binding {
	return [2]*Binding{globals.Binding(nameName), globals.Binding(nameBuiltins)}
}

// Docstring returns __doc__.
func (fn *Function) Docstring(t *Thread) Value {
	if fn.Doc.IsNil() {
		fn.Doc = None
		if consts, _ := fn.Code.Constants(t); consts.Len() > 0 && consts.Items()[0].Kind() == KindStr {
			fn.Doc = consts.Items()[0]
		}
	}
	return fn.Doc
}

// SetCode assigns __code__. The caller has checked that the closure fits it.
func (fn *Function) SetCode(t *Thread, code *Code) {
	fn.Docstring(t)
	fn.Code.Unswapped.Invalidate()
	fn.Code = code
	code.adopt(fn.Globals, fn.Builtins)
}

// SetDefaults assigns __defaults__.
func (fn *Function) SetDefaults(defaults *Tuple) {
	fn.Code.Unswapped.Invalidate()
	fn.Defaults = defaults
}

// SetKwDefaults assigns __kwdefaults__.
func (fn *Function) SetKwDefaults(defaults *Dict) {
	fn.Code.Unswapped.Invalidate()
	fn.KwDefaults = defaults
}
