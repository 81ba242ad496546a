package ssa

import (
	"fmt"
	"strconv"
	"strings"
)

// String prints the function. The text holds no addresses.
func (f *Func) String() string {
	p := printer{f: f, pointers: map[*Value]int{}}
	fmt.Fprintf(&p, "func %s\n", f.Name)
	for _, b := range f.Blocks {
		p.block(b)
	}
	return p.String()
}

func (b *Block) String() string { return "b" + strconv.Itoa(int(b.ID)) }
func (v *Value) String() string { return "v" + strconv.Itoa(int(v.ID)) }

// Description returns the state's Info if it is a string or a fmt.Stringer.
func (s *State) Description() string {
	switch s.Info.(type) {
	case string, fmt.Stringer:
		return fmt.Sprint(s.Info)
	}
	return ""
}

type printer struct {
	strings.Builder
	f        *Func
	line     int32
	pointers map[*Value]int // numbered as they appear
}

func (p *printer) block(b *Block) {
	fmt.Fprintf(p, "%v:", b)
	if len(b.Preds) > 0 {
		fmt.Fprintf(p, " from %s", strings.Trim(fmt.Sprint(b.Preds), "[]"))
	}
	if b.Loop != nil {
		fmt.Fprintf(p, " (loop %v)", b.Loop.Header)
	}
	if b.Cold {
		p.WriteString(" (cold)")
	}
	p.WriteByte('\n')
	for v := range b.All {
		if v.Line != 0 && v.Line != p.line {
			p.line = v.Line
			fmt.Fprintf(p, "line %d:\n", v.Line)
		}
		p.WriteString("    ")
		if v.Type != Void {
			fmt.Fprintf(p, "%v %v = ", v, v.Type)
		}
		p.WriteString(v.Op.String())
		p.operands(v)
		if v == b.Control && len(b.Succs) > 0 {
			fmt.Fprintf(p, " -> %s", strings.Trim(fmt.Sprint(b.Succs), "[]"))
		}
		if v.State != nil {
			p.state(v.State)
		}
		p.WriteByte('\n')
	}
}

func (p *printer) operands(v *Value) {
	args := v.Args
	switch {
	case v.Op.Is(Conditional):
		fmt.Fprintf(p, " %s %v %s", p.name(args[0]), v.Cond, p.name(args[1]))
		args = args[2:]
	case v.Op == Load || v.Op == Store:
		a := v.Address()
		fmt.Fprintf(p, " %v [%s", v.Width, p.name(a.Base))
		if a.Index != nil {
			fmt.Fprintf(p, "+%s*%d", p.name(a.Index), a.Scale)
		}
		fmt.Fprintf(p, "%+d]", a.Offset)
		if args = args[:1]; v.Op == Load {
			args = nil
		}
	case v.Helper != nil:
		fmt.Fprintf(p, " %v", v.Helper)
	case v.Op == Result:
		fmt.Fprintf(p, " #%d", v.Bits)
	case v.Op == Leave:
		fmt.Fprintf(p, " #%d", v.Offset)
	}
	for _, arg := range args {
		p.WriteString(" " + p.name(arg))
	}
}

func (p *printer) state(s *State) {
	words := make([]string, 0, len(s.Values)+1)
	if text := s.Description(); text != "" {
		words = append(words, text+":")
	}
	for _, v := range s.Values {
		words = append(words, p.name(v))
	}
	fmt.Fprintf(p, " {%s}", strings.Join(words, " "))
}

func (p *printer) name(v *Value) string {
	switch {
	case v == nil:
		return "_"
	case v.Op == Context || v.Op == Frame:
		return v.Op.String()
	case v.Op == FrameSize:
		return fmt.Sprintf("(FrameSize*%d%+d)", v.Offset, v.Int())
	case v.Op != Const:
		return v.String()
	case v.Type == Int:
		return strconv.FormatInt(v.Int(), 10)
	case v.Type == Float:
		return fmt.Sprintf("%gf", v.Float())
	case v.Pointer == nil:
		return "nil"
	}
	if p.f.DescribePointer != nil {
		if name := p.f.DescribePointer(v.Pointer); name != "" {
			return "@" + name
		}
	}
	if p.pointers[v] == 0 {
		p.pointers[v] = len(p.pointers) + 1
	}
	return "@" + strconv.Itoa(p.pointers[v])
}
