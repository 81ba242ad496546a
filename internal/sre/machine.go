package sre

import (
	"slices"
	"strings"
)

// entry is a choice to come back to, or a change to undo on the way.
type entry struct {
	kind  entryKind
	index int32 // an instruction, or for undo a register
	pos   int   // a position, or for undo the register's old value
	extra int
}

type entryKind uint8

const (
	undo        entryKind = iota // extra is the old LastGroup
	resume                       // go on at the instruction
	shortenRun                   // give back a character, down to position extra
	lengthenRun                  // take one of extra more characters
	anotherLap                   // go round the lazy loop
)

const (
	pollEvery  = 1 << 16
	maxEntries = 1 << 27
)

// set changes a register so that backtracking restores it.
func (m *Matcher) set(register, value int) {
	if len(m.stack) > 0 {
		m.stack = append(m.stack, entry{undo, int32(register), m.registers[register], m.LastGroup})
	}
	m.registers[register] = value
}

func (m *Matcher) push(kind entryKind, pc, pos, extra int) {
	m.stack = append(m.stack, entry{kind, int32(pc), pos, extra})
}

// mayGoOn is asked after every pollEvery units of work.
func (m *Matcher) mayGoOn() bool {
	if m.work = 0; len(m.stack) > maxEntries {
		m.err = ErrMemory
	} else if m.Poll != nil {
		m.err = m.Poll()
	}
	return m.err == nil
}

// attempt runs the program from one position. A case that succeeds continues
// the loop; one that leaves the switch has failed.
func (m *Matcher) attempt(p *program, q *Query, pos int) bool {
	code, s := p.code, q.Subject
	m.stack = m.stack[:0]
	for pc := 0; ; {
		in := &code[pc]
		pc++
		switch in.op {
		case opByte:
			if pos < len(s) && s[pos] == byte(in.arg) {
				pos++
				continue
			}
		case opText:
			if strings.HasPrefix(s[pos:], in.text) {
				pos += len(in.text)
				continue
			}
		case opSet:
			if pos < len(s) && in.set.single[s[pos]] {
				pos++
				continue
			}
			if pos = in.set.step(s, pos); pos >= 0 {
				continue
			}
		case opPeek:
			if at := p.back(s, pos, in.arg); (at >= 0 && in.set.step(s, at) >= 0) != in.negated {
				continue
			}
		case opRun:
			end, count := in.set.span(s, pos, in.max)
			if m.work += count; in.leads {
				m.skip = end
			}
			if count < in.min {
				break
			}
			if narrow := end-pos == count; count > in.min && (!narrow || !in.settled) {
				shortest := pos + in.min
				if !narrow {
					shortest, _ = in.set.span(s, pos, in.min)
				}
				m.push(shortenRun, pc, end, shortest)
			}
			if pos = end; in.there.admits(s, pos) {
				continue
			}
		case opLazyRun:
			var count int
			pos, count = in.set.span(s, pos, in.min)
			if m.work += count; count < in.min {
				break
			}
			if m.push(lengthenRun, pc, pos, in.max-count); in.there.admits(s, pos) {
				continue
			}
		case opAnchor:
			if p.isAt(in.arg, s, pos) {
				continue
			}
		case opMark:
			if m.set(in.arg, pos); in.arg&1 != 0 {
				m.LastGroup = in.arg>>1 + 1
			}
			continue
		case opSwitch:
			if pc = int(in.table[atEnd]); pos < len(s) {
				pc = int(in.table[s[pos]])
			}
			continue
		case opSplit:
			if !in.here.admits(s, pos) {
				pc = int(in.target)
			} else if in.there.admits(s, pos) {
				m.push(resume, int(in.target), pos, 0)
			}
			continue
		case opJump:
			if m.work++; m.work > pollEvery && !m.mayGoOn() {
				return false
			}
			pc = int(in.target)
			continue
		case opLoopStart:
			m.set(in.arg, 0)
			m.set(in.arg+1, -1)
			continue
		case opLoop, opLazyLoop:
			pc = m.loop(in, pc, s, pos)
			continue
		case opEnter:
			m.registers[in.arg], m.registers[in.arg+1] = len(m.stack), pos
			continue
		case opCommit:
			m.commit(m.registers[in.arg])
			continue
		case opReturn:
			pos = m.registers[in.arg+1]
			continue
		case opBack:
			if pos = p.back(s, pos, in.arg); pos >= 0 {
				continue
			}
		case opReference:
			if start, end := m.Group(in.arg + 1); start >= 0 {
				m.work += min(end-start, len(s)-pos)
				if pos = p.repeats(s[start:end], s, pos, in.folding); pos >= 0 {
					continue
				}
			}
		case opIfGroup:
			if start, _ := m.Group(in.arg + 1); start < 0 {
				pc = int(in.target)
			}
			continue
		case opMatch:
			if (q.Mode != FullMatch || pos == len(s)) && (!q.MustAdvance || pos != q.Start) {
				m.End = pos
				return true
			}
		}
		if m.work++; m.work > pollEvery && !m.mayGoOn() || len(m.stack) == 0 {
			return false
		}
		if pc, pos = m.backtrack(code, s); pc < 0 {
			return false
		}
	}
}

// loop decides at the head of a counted loop, whose body is at pc, where to go on.
// Beyond the minimum, a round that matched nothing is the last.
func (m *Matcher) loop(in *instruction, pc int, s string, pos int) int {
	switch rounds := m.registers[in.arg]; {
	case rounds < in.min:
		m.set(in.arg, rounds+1)
	case rounds >= in.max || pos == m.registers[in.arg+1] || !in.here.admits(s, pos):
		return int(in.target)
	case !in.there.admits(s, pos):
		m.beginLap(in, pos)
	case in.op == opLazyLoop:
		m.push(anotherLap, pc, pos, 0)
		return int(in.target)
	default:
		m.push(resume, int(in.target), pos, 0)
		m.beginLap(in, pos)
	}
	return pc
}

func (m *Matcher) beginLap(in *instruction, pos int) {
	m.set(in.arg, m.registers[in.arg]+1)
	m.set(in.arg+1, pos)
}

// commit drops the choices above height, but keeps what the choices below must undo.
func (m *Matcher) commit(height int) {
	if height > 0 {
		height += len(slices.DeleteFunc(m.stack[height:], func(e entry) bool { return e.kind != undo }))
	}
	m.stack = m.stack[:height]
}

// backtrack returns the instruction and position of the latest open choice, or -1.
func (m *Matcher) backtrack(code []instruction, s string) (pc, pos int) {
	for top := len(m.stack) - 1; top >= 0; top-- {
		e := &m.stack[top]
		pc, pos = int(e.index), e.pos
		switch e.kind {
		case undo:
			m.registers[e.index], m.LastGroup = e.pos, e.extra
		case resume:
			m.stack = m.stack[:top]
			return pc, pos
		case anotherLap:
			m.stack = m.stack[:top]
			m.beginLap(&code[pc-1], pos)
			return pc, pos
		case shortenRun:
			// No byte inside a character can follow anything, so this stops at boundaries.
			follow := &code[pc-1].there
			for pos--; pos >= e.extra; pos-- {
				if follow.has(int(s[pos])) {
					e.pos, m.stack = pos, m.stack[:top+1]
					return pc, pos
				}
			}
		case lengthenRun:
			run := &code[pc-1]
			for left := e.extra; left > 0; left-- {
				m.work++
				if pos = run.set.step(s, pos); pos < 0 {
					break
				}
				if run.there.admits(s, pos) {
					e.pos, e.extra, m.stack = pos, left-1, m.stack[:top+1]
					return pc, pos
				}
			}
		}
	}
	return -1, 0
}
