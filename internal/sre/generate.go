package sre

import (
	"math"
	"slices"

	"github.com/krait/krait/internal/wtf8"
)

type opcode uint8

const (
	opByte      opcode = iota // the byte arg
	opText                    // the bytes of text
	opSet                     // a character of set
	opRun                     // min to max characters of set, as many as lets the rest match
	opPeek                    // the character arg back is in set, or is not
	opLazyRun                 // the same, as few
	opAnchor                  // the anchor arg
	opMark                    // register arg = position
	opSwitch                  // go to table[next byte]
	opSplit                   // go on, and failing that to target
	opJump                    // go to target
	opLoopStart               // registers arg and arg+1 = no rounds, no position
	opLoop                    // decide between another round and the exit at target
	opLazyLoop                // the same, but prefer the exit
	opEnter                   // registers arg and arg+1 = stack height, position
	opCommit                  // drop the choices made since opEnter
	opReturn                  // go back to the position of opEnter
	opBack                    // go back arg characters
	opReference               // the text of group arg
	opIfGroup                 // go to target unless group arg has matched
	opFail
	opMatch
)

type instruction struct {
	op      opcode
	folding folding
	negated bool
	// settled says of a run that giving back single bytes cannot help what follows.
	settled bool
	// leads says of a run that only anchors and marks come before it. If the attempt
	// fails, so will any that starts within the run.
	leads    bool
	target   int32
	arg      int
	min, max int
	text     string
	set      *charSet
	table    *[atEnd + 1]int32
	// A choice can go on only before a byte in here, and to its target only before
	// one in there. What follows a run is there.
	here, there byteSet
}

// program is a pattern made ready for str or for bytes.
type program struct {
	code      []instruction
	bytes     bool
	registers int
	minLength int
	// What every match begins with.
	anchored bool
	prefix   string
	first    [256]bool
	nullable bool
}

type generator struct {
	*program
	sets     map[*class]*charSet
	anything byteSet // all that can come at a character boundary
	// remembers says that matching depends on what groups have captured.
	remembers bool
}

func (p *Pattern) program(bytes bool) *program {
	slot := &p.programs[0]
	if bytes {
		slot = &p.programs[1]
	}
	if *slot == nil {
		*slot = generate(p, bytes)
	}
	return *slot
}

const all = ^uint64(0)

func generate(p *Pattern, bytes bool) *program {
	g := generator{
		program:  &program{bytes: bytes, registers: 2 * p.groups, minLength: p.minLength},
		sets:     map[*class]*charSet{},
		anything: byteSet{all, all, 0, all, 1},
	}
	if bytes {
		g.anything[2] = all
	}
	_, g.nullable = g.analyse(p.tree)
	first := before(p.tree, g.anything)
	for b := range g.first {
		g.first[b] = first.has(b)
	}
	g.sequence(p.tree, g.anything)
	g.emit(instruction{op: opMatch})
	g.studyStart(p.tree)
	return g.program
}

// studyStart looks at the first instruction that consumes anything, if no choice comes before it.
func (g *generator) studyStart(tree []node) {
	i := slices.IndexFunc(tree, func(n node) bool { return n.kind != markNode && n.kind != anchorNode })
	for _, in := range g.code {
		if in.op != opMark && in.op != opAnchor {
			break
		}
		g.anchored = g.anchored || in.op == opAnchor && (in.arg == atStart || in.arg == atStringStart)
	}
	switch {
	case i < 0:
	case tree[i].kind == literalNode:
		g.prefix = g.code[i].text
	case tree[i].isRun() && !tree[i].lazy && tree[i].max == MaxRepeat:
		g.code[i].leads = !g.remembers
	}
}

// encode appends the bytes of a literal, unless no subject can hold it.
func (g *generator) encode(text []byte, char int) ([]byte, bool) {
	if g.bytes {
		return append(text, byte(char)), char < 256
	}
	return wtf8.Append(text, rune(char)), true
}

func (g *generator) setOf(n *node) *charSet {
	if n.class == nil {
		n.class = oneOf(rune(n.arg), exact, false)
	}
	if g.sets[n.class] == nil {
		g.sets[n.class] = newCharSet(n.class, g.bytes)
	}
	return g.sets[n.class]
}

// analyse fills in first and nullable throughout nodes, and returns them for the sequence.
func (g *generator) analyse(nodes []node) (first byteSet, nullable bool) {
	nullable = true
	for i := range nodes {
		n := &nodes[i]
		n.first, n.nullable = byteSet{}, false
		for _, body := range n.bodies {
			bodyFirst, bodyNullable := g.analyse(body)
			n.first, n.nullable = n.first.union(bodyFirst), n.nullable || bodyNullable
		}
		switch n.kind {
		case literalNode:
			var buf [4]byte
			text, _ := g.encode(buf[:0], n.arg)
			n.first.add(int(text[0]))
		case setNode:
			n.first = g.setOf(n).first
		case anchorNode, markNode, lookNode, lookNotNode:
			n.first, n.nullable = byteSet{}, true
		case repeatNode:
			n.nullable = n.nullable || n.min == 0
		case referenceNode:
			n.first, n.nullable, g.remembers = g.anything, true, true
		case conditionNode:
			g.remembers = true
		}
		if nullable {
			first, nullable = first.union(n.first), n.nullable
		}
	}
	return first, nullable
}

// before returns what can come where n begins, given what can come where it ends.
func (n *node) before(follow byteSet) byteSet {
	switch {
	case n.kind == anchorNode && (n.arg == atEndOrFinalNewline || n.arg == atLineEnd || n.arg == atStringEnd):
		return byteSet{0: 1 << '\n', atEnd >> 6: 1}
	case n.kind == lookNode && n.arg == 0:
		return before(n.bodies[0], byteSet{all, all, all, all, all}).intersection(follow)
	case n.kind == branchNode:
		var either byteSet
		for _, alternative := range n.bodies {
			either = either.union(before(alternative, follow))
		}
		return either
	case n.nullable:
		return n.first.union(follow)
	}
	return n.first
}

func before(nodes []node, follow byteSet) byteSet {
	if i := slices.IndexFunc(nodes, func(n node) bool { return !n.nullable }); i >= 0 {
		nodes = nodes[:i+1]
	}
	for i := len(nodes) - 1; i >= 0; i-- {
		follow = nodes[i].before(follow)
	}
	return follow
}

func (n *node) isRun() bool {
	return n.kind == repeatNode && len(n.bodies[0]) == 1 && n.bodies[0][0].kind <= setNode
}

func (g *generator) emit(in instruction) int {
	g.code = append(g.code, in)
	return len(g.code) - 1
}

// land makes the instruction at from go to the next one emitted.
func (g *generator) land(from int) { g.code[from].target = int32(len(g.code)) }

func (g *generator) registerPair() int {
	g.registers += 2
	return g.registers - 2
}

func (g *generator) sequence(nodes []node, follow byteSet) {
	follows := make([]byteSet, len(nodes))
	for i := len(nodes) - 1; i >= 0; i-- {
		follows[i], follow = follow, nodes[i].before(follow)
	}
	for i := 0; i < len(nodes); {
		if nodes[i].kind == literalNode {
			i += g.literals(nodes[i:])
		} else {
			g.node(&nodes[i], follows[i])
			i++
		}
	}
}

// literals emits the literals that begin nodes and returns their number.
func (g *generator) literals(nodes []node) (count int) {
	var text []byte
	in := instruction{op: opText}
	for ; count < len(nodes) && nodes[count].kind == literalNode; count++ {
		var ok bool
		if text, ok = g.encode(text, nodes[count].arg); !ok {
			in.op = opFail
		}
	}
	if in.text = string(text); in.op == opText && len(text) == 1 {
		in.op, in.arg = opByte, int(text[0])
	}
	g.emit(in)
	return count
}

func (g *generator) node(n *node, follow byteSet) {
	switch n.kind {
	case setNode:
		g.emit(instruction{op: opSet, set: g.setOf(n)})
	case anchorNode:
		g.emit(instruction{op: opAnchor, arg: n.arg})
	case markNode:
		g.emit(instruction{op: opMark, arg: n.arg})
	case referenceNode:
		g.emit(instruction{op: opReference, arg: n.arg, folding: n.folding})
	case failNode:
		g.emit(instruction{op: opFail})
	case branchNode:
		g.branch(n.bodies, follow)
	case repeatNode:
		g.repeat(n, follow)
	case conditionNode:
		test := g.emit(instruction{op: opIfGroup, arg: n.arg})
		g.sequence(n.bodies[0], follow)
		skip := g.emit(instruction{op: opJump})
		g.land(test)
		g.sequence(n.bodies[1], follow)
		g.land(skip)
	case atomicNode, lookNode, lookNotNode:
		g.enclosed(n)
	}
}

// enclosed emits a body that is not backtracked into once it has matched.
func (g *generator) enclosed(n *node) {
	if body := n.bodies[0]; n.kind != atomicNode && n.arg <= 1 && len(body) == 1 && body[0].kind <= setNode {
		g.emit(instruction{op: opPeek, arg: n.arg, set: g.setOf(&body[0]), negated: n.kind == lookNotNode})
		return
	}
	saved := g.registerPair()
	g.emit(instruction{op: opEnter, arg: saved})
	split := len(g.code)
	if n.kind == lookNotNode {
		g.emit(instruction{op: opSplit, here: g.anything, there: g.anything})
	}
	if n.arg > 0 {
		g.emit(instruction{op: opBack, arg: n.arg})
	}
	g.sequence(n.bodies[0], g.anything)
	g.emit(instruction{op: opCommit, arg: saved})
	switch n.kind {
	case lookNode:
		g.emit(instruction{op: opReturn, arg: saved})
	case lookNotNode:
		g.emit(instruction{op: opFail})
		g.land(split)
	}
}

// switchFrom is the number of alternatives from which a table finds the first likely one.
const switchFrom = 4

func (g *generator) branch(alternatives [][]node, follow byteSet) {
	last := len(alternatives) - 1
	firsts, later := make([]byteSet, last+1), make([]byteSet, last+1)
	for i := last; i >= 0; i-- {
		if firsts[i] = before(alternatives[i], follow); i > 0 {
			later[i-1] = later[i].union(firsts[i])
		}
	}
	var table *[atEnd + 1]int32
	if len(alternatives) >= switchFrom {
		table = new([atEnd + 1]int32)
		g.emit(instruction{op: opSwitch, table: table})
	}
	var exits []int
	for i, alternative := range alternatives {
		for b := 0; table != nil && b <= atEnd; b++ {
			if table[b] == 0 && (i == last || firsts[i].has(b)) {
				table[b] = int32(len(g.code))
			}
		}
		if i == last {
			g.sequence(alternative, follow)
			break
		}
		split := g.emit(instruction{op: opSplit, here: firsts[i], there: later[i]})
		g.sequence(alternative, follow)
		exits = append(exits, g.emit(instruction{op: opJump}))
		g.land(split)
	}
	for _, exit := range exits {
		g.land(exit)
	}
}

func (g *generator) repeat(n *node, follow byteSet) {
	body := n.bodies[0]
	in := instruction{min: n.min, max: n.max, there: follow}
	if n.max == MaxRepeat {
		in.max = math.MaxInt
	}
	if n.isRun() {
		if in.op, in.set = opRun, g.setOf(&body[0]); n.lazy {
			in.op = opLazyRun
		}
		first := in.set.first
		in.settled = first[0]&follow[0]|first[1]&follow[1] == 0 && (!g.bytes || first[2]&follow[2]|first[3]&follow[3] == 0)
		g.emit(in)
		return
	}
	afterBody := follow
	if n.max > 1 {
		afterBody = follow.union(n.first)
	}
	in.here = before(body, afterBody)
	canBeEmpty := !slices.ContainsFunc(body, func(n node) bool { return !n.nullable })
	needsCount := n.lazy || (n.min != 0 || n.max != 1) && (n.min > 1 || n.max != MaxRepeat || canBeEmpty)
	entry := -1
	switch {
	case needsCount:
		if in.op, in.arg = opLoop, g.registerPair(); n.lazy {
			in.op = opLazyLoop
		}
		g.emit(instruction{op: opLoopStart, arg: in.arg})
	case n.min == 1:
		entry = g.emit(instruction{op: opJump})
		fallthrough
	default:
		in.op = opSplit
	}
	head := g.emit(in)
	if entry >= 0 {
		g.land(entry)
	}
	g.sequence(body, afterBody)
	if needsCount || n.max > 1 {
		g.emit(instruction{op: opJump, target: int32(head)})
	}
	g.land(head)
}
