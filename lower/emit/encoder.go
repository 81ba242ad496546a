package emit

import (
	"fmt"
	"sync"

	"github.com/twitchyliquid64/golang-asm/obj"
	"github.com/twitchyliquid64/golang-asm/objabi"
)

// Arg is an operand in golang-asm's terms.
type Arg struct {
	Offset            int64
	Type              int16 // an obj.AddrType
	Reg, Index, Scale int16
}

// Reg returns a register operand.
func Reg(r int16) Arg { return Arg{Type: int16(obj.TYPE_REG), Reg: r} }

// Imm returns an immediate operand.
func Imm(n int64) Arg { return Arg{Type: int16(obj.TYPE_CONST), Offset: n} }

// Mem returns a memory operand.
func Mem(base int16, offset int64) Arg {
	return Arg{Type: int16(obj.TYPE_MEM), Reg: base, Offset: offset}
}

// IsReg reports whether the operand is a register.
func (a Arg) IsReg() bool { return a.Type == int16(obj.TYPE_REG) }

// IsImm reports whether the operand is an immediate.
func (a Arg) IsImm() bool { return a.Type == int16(obj.TYPE_CONST) }

func (a Arg) addr() obj.Addr {
	return obj.Addr{Type: obj.AddrType(a.Type), Reg: a.Reg, Index: a.Index, Scale: a.Scale, Offset: a.Offset}
}

func (a Arg) hash() uint64 {
	return uint64(a.Offset)*0x9e3779b1 + uint64(a.Reg)<<40 + uint64(a.Index)<<48 + uint64(a.Scale)<<58
}

// Instruction is an instruction whose bytes do not depend on its address.
type Instruction struct {
	As              obj.As
	Reg             int16
	From, Third, To Arg
}

// encoder has golang-asm encode one instruction at a time, and remembers the
// answers, because generated code repeats itself. golang-asm sees no branches, so
// it makes a single pass, adds no literal pools, and cannot reach its fatal limit.
type encoder struct {
	link  *obj.Link
	text  obj.Prog // the arm64 assembler skips the first instruction
	prog  obj.Prog
	info  obj.FuncInfo
	sym   obj.LSym
	cache [1 << cacheBits]encoding
}

const cacheBits = 11

type encoding struct {
	instruction Instruction
	bytes       [15]byte
	size        uint8
}

// assemblerLock guards golang-asm, which keeps state in package variables.
var assemblerLock sync.Mutex

func newEncoder(arch *obj.LinkArch) *encoder {
	// obj.Linknew would exit if the environment named a GOOS that it does not know.
	e := &encoder{link: &obj.Link{Arch: arch, Headtype: objabi.Hlinux, IsAsm: true}}
	e.link.DiagFunc = func(format string, args ...any) { panic(fmt.Errorf("assembler: "+format, args...)) }
	assemblerLock.Lock()
	defer assemblerLock.Unlock()
	arch.Init(e.link)
	return e
}

func (e *encoder) encode(in *Instruction) []byte {
	const mix = 0x9e3779b97f4a7c15
	h := (uint64(in.As)<<16 + uint64(in.Reg) + in.Third.hash()) * mix
	h = (h ^ h>>29 + in.From.hash()) * mix
	h = (h ^ h>>29 + in.To.hash()) * mix
	entry := &e.cache[h>>(64-cacheBits)]
	if entry.instruction != *in {
		entry.size = uint8(copy(entry.bytes[:], e.assemble(in)))
		entry.instruction = *in
	}
	return entry.bytes[:entry.size]
}

func (e *encoder) assemble(in *Instruction) []byte {
	e.prog = obj.Prog{Ctxt: e.link, As: in.As, Reg: in.Reg, From: in.From.addr(), To: in.To.addr()}
	if in.Third != (Arg{}) {
		e.prog.RestArgs = []obj.Addr{in.Third.addr()}
	}
	e.text = obj.Prog{Ctxt: e.link, As: obj.ANOP, Link: &e.prog}
	e.info.Text = &e.text
	e.sym = obj.LSym{Func: &e.info}

	assemblerLock.Lock()
	defer assemblerLock.Unlock()
	e.link.Arch.Assemble(e.link, &e.sym, e.link.NewProg)
	if size := e.link.Arch.MinLC; size > 1 {
		// Instructions have one size, and the rest is padding.
		if e.sym.P[2*size-1] != 0 {
			e.link.Diag("%v is not a single instruction", &e.prog)
		}
		return e.sym.P[:size]
	}
	return e.sym.P
}
