// Package sre matches the regular expressions that Python's re module compiles.
//
// The module's code is parsed back into a tree, which is analysed and turned
// into a program for a backtracking machine with an explicit stack. The machine
// works on byte offsets, in WTF-8 for str. Most of its speed comes from knowing,
// at each choice, which bytes can come next on either side: a choice that the
// next byte settles leaves nothing to backtrack to.
//
// It is part of the engine's insides and is not offered as an API.
package sre

import "errors"

// Facts that the re module must agree on.
const (
	Magic     = 20230612
	MaxRepeat = 1<<32 - 1
	MaxGroups = 1<<30 - 1
)

// The words of the re module's code.
const (
	codeFailure = iota
	codeSuccess
	codeAny
	codeAnyAll
	codeAssert
	codeAssertNot
	codeAt
	codeBranch
	codeCategory
	codeCharset
	codeBigCharset
	codeGroupRef
	codeGroupRefExists
	codeIn
	codeInfo
	codeJump
	codeLiteral
	codeMark
	codeMaxUntil
	codeMinUntil
	codeNotLiteral
	codeNegate
	codeRange
	codeRepeat
	codeRepeatOne
	_
	codeMinRepeatOne
	codeAtomicGroup
	codePossessiveRepeat
	codePossessiveRepeatOne
	// Then come a group reference, a set, a literal and a negated literal for each way of ignoring case.
	codeFirstFolded
	codeRangeUniIgnore = codeFirstFolded + 12
)

type nodeKind uint8

const (
	literalNode nodeKind = iota // the character arg
	setNode
	anchorNode // the anchor arg
	markNode   // records the position in mark arg
	branchNode
	repeatNode
	atomicNode
	lookNode    // matches its body arg characters back
	lookNotNode // or does not
	referenceNode
	conditionNode // its first body if group arg has matched, else its second
	failNode
)

type node struct {
	kind     nodeKind
	folding  folding
	lazy     bool
	arg      int
	min, max int
	class    *class
	bodies   [][]node

	// The generator notes which bytes a match can begin with, and whether it can be empty.
	first    byteSet
	nullable bool
}

// Pattern is a parsed regular expression. It is not safe for concurrent use.
type Pattern struct {
	tree      []node
	groups    int
	minLength int
	programs  [2]*program // for str and for bytes, each made at first use
}

// ErrInvalid reports code that the re module would not have made.
var ErrInvalid = errors.New("invalid SRE code")

const maxNesting = 100_000

// Parse reads the code of a pattern with the given number of capturing groups.
func Parse(code []uint32, groups int) (*Pattern, error) {
	p := parser{code: code, groups: groups}
	pattern := &Pattern{groups: groups}
	if len(code) > 4 && code[0] == codeInfo {
		pattern.minLength, p.pos = int(code[3]), 1+int(code[1])
	}
	pattern.tree = p.closedBy(codeSuccess, len(code))
	if p.invalid || groups < 0 || groups > MaxGroups {
		return nil, ErrInvalid
	}
	return pattern, nil
}

type parser struct {
	code               []uint32
	pos, groups, depth int
	invalid            bool
}

func (p *parser) require(ok bool) { p.invalid = p.invalid || !ok }

func (p *parser) word() int {
	if p.require(p.pos < len(p.code)); p.invalid {
		return 0
	}
	p.pos++
	return int(p.code[p.pos-1])
}

func (p *parser) words(n int) []uint32 {
	if p.require(n <= len(p.code)-p.pos); p.invalid {
		return nil
	}
	p.pos += n
	return p.code[p.pos-n : p.pos]
}

func (p *parser) below(limit int) int {
	w := p.word()
	p.require(w < limit)
	return w
}

// target reads a forward offset, counted from its own word.
func (p *parser) target() int {
	from := p.pos
	return from + p.word()
}

// sequence parses nodes up to end, or up to a jump that ends there.
func (p *parser) sequence(end int) (nodes []node) {
	p.depth++
	p.require(p.depth < maxNesting && end <= len(p.code))
	for p.pos < end && !p.invalid && (p.pos != end-2 || p.code[p.pos] != codeJump) {
		nodes = append(nodes, p.node())
	}
	p.depth--
	p.require(p.pos <= end)
	return nodes
}

// closedBy parses nodes followed by the word closer, which ends at end.
func (p *parser) closedBy(closer, end int) []node {
	nodes := p.sequence(end - 1)
	p.require(p.word() == closer && p.pos == end)
	return nodes
}

func (p *parser) node() node {
	op, fold := p.word(), exact
	if codeFirstFolded <= op && op < codeRangeUniIgnore {
		n := op - codeFirstFolded
		op, fold = [...]int{codeGroupRef, codeIn, codeLiteral, codeNotLiteral}[n%4], asciiFolding+folding(n/4)
	}
	switch op {
	case codeFailure:
		return node{kind: failNode}
	case codeLiteral, codeNotLiteral:
		c := p.below(0x110000)
		if op == codeLiteral && fold == exact {
			return node{kind: literalNode, arg: c}
		}
		return node{kind: setNode, class: oneOf(rune(c), fold, op == codeNotLiteral)}
	case codeAny:
		return node{kind: setNode, class: oneOf('\n', exact, true)}
	case codeAnyAll:
		return node{kind: setNode, class: &class{inverted: true}}
	case codeIn:
		return node{kind: setNode, class: p.class(fold)}
	case codeAt:
		return node{kind: anchorNode, arg: p.below(anchorCount)}
	case codeMark:
		return node{kind: markNode, arg: p.below(2 * p.groups)}
	case codeGroupRef:
		return node{kind: referenceNode, arg: p.below(p.groups), folding: fold}
	case codeBranch:
		return p.branch()
	case codeGroupRefExists:
		return p.condition()
	case codeAtomicGroup:
		return atomic(p.closedBy(codeSuccess, p.target())...)
	case codeAssert, codeAssertNot:
		end, back := p.target(), p.word()
		return node{kind: lookNode + nodeKind(op-codeAssert), arg: back, bodies: [][]node{p.closedBy(codeSuccess, end)}}
	case codeRepeat, codePossessiveRepeat, codeRepeatOne, codeMinRepeatOne, codePossessiveRepeatOne:
		return p.repeat(op)
	}
	p.invalid = true
	return node{}
}

func atomic(body ...node) node { return node{kind: atomicNode, bodies: [][]node{body}} }

func (p *parser) branch() node {
	n := node{kind: branchNode}
	for {
		end := p.target()
		if end < p.pos || p.invalid {
			p.require(len(n.bodies) > 0)
			return n
		}
		n.bodies = append(n.bodies, p.sequence(end))
		p.require(p.word() == codeJump)
		p.word()
	}
}

func (p *parser) condition() node {
	n := node{kind: conditionNode, arg: p.below(p.groups), bodies: make([][]node, 2)}
	end := p.target() - 1
	if n.bodies[0] = p.sequence(end); p.pos < end {
		p.word()
		n.bodies[1] = p.sequence(p.target())
	}
	return n
}

func (p *parser) repeat(op int) node {
	end := p.target()
	n := node{kind: repeatNode, min: p.word(), max: p.word(), lazy: op == codeMinRepeatOne}
	p.require(n.min <= n.max)
	var body []node
	switch op {
	case codeRepeat:
		body = p.sequence(end)
		closer := p.word()
		n.lazy = closer == codeMinUntil
		p.require(n.lazy || closer == codeMaxUntil)
	case codePossessiveRepeat:
		body = []node{atomic(p.closedBy(codeSuccess, end+1)...)}
	default:
		body = p.closedBy(codeSuccess, end)
	}
	if n.bodies = [][]node{body}; op == codePossessiveRepeat || op == codePossessiveRepeatOne {
		return atomic(n)
	}
	return n
}

func (p *parser) class(fold folding) *class {
	c, end := &class{folding: fold}, p.target()
	for !p.invalid {
		m := member{op: p.word()}
		switch m.op {
		case codeFailure:
			p.require(p.pos == end)
			return c
		case codeNegate:
			c.negated = !c.negated
			continue
		case codeLiteral:
			m.op, m.low = codeRange, rune(p.word())
			m.high = m.low
		case codeRange, codeRangeUniIgnore:
			m.low, m.high = rune(p.word()), rune(p.word())
		case codeCategory:
			m.low = rune(p.below(categoryCount))
		case codeCharset:
			m.bits = p.words(blockWords)
		case codeBigCharset:
			blocks := p.word()
			m.bits = p.words(directoryWords + blocks*blockWords)
			for i := 0; i < 256 && !p.invalid; i++ {
				p.require(m.block(i) < blocks)
			}
		default:
			p.invalid = true
		}
		c.members = append(c.members, m)
	}
	return c
}
