package xmlpush

import (
	"strings"
	"unicode/utf8"
)

// content reads a token inside the root element.
func (p *Parser) content(s string, final bool) int {
	switch {
	case s[0] == '&':
		return p.reference(s)
	case s[0] != '<':
		return p.characters(s, final)
	case len(s) == 1:
		return 0
	case s[1] == '/':
		return p.endTag(s)
	case s[1] == '?':
		return p.instruction(s)
	case s[1] != '!':
		return p.startTag(s)
	case !strings.HasPrefix(s, "<!["):
		return p.comment(s)
	}
	n := p.keyword(s, "<![CDATA[")
	if n > 0 {
		if p.state = inCDATA; !p.report(StartCdataSection) {
			p.unhandled(s[:n])
		}
	}
	return n
}

func (p *Parser) cdata(s string, final bool) int {
	if !strings.HasPrefix(s, "]]>") {
		return p.characters(s, final)
	}
	if p.state = inContent; !p.report(EndCdataSection) {
		p.unhandled("]]>")
	}
	return len("]]>")
}

// characters reads a line break, or text up to the next one or to markup.
func (p *Parser) characters(s string, final bool) int {
	if s[0] == '\n' || s[0] == '\r' {
		n := 1
		if strings.HasPrefix(s, "\r\n") {
			n = 2
		} else if s == "\r" && !final {
			return 0
		}
		p.data("\n", s[:n])
		return n
	}
	i := 0
scan:
	for i < len(s) {
		switch c := s[i]; {
		case (c == '<' || c == '&') && p.state == inContent, c < ' ' && c != '\t':
			break scan
		case c == ']' && (strings.HasPrefix(s[i:], "]]>") || !final && strings.HasPrefix("]]", s[i:])):
			break scan
		case c < utf8.RuneSelf:
			i++
		default:
			r, size := utf8.DecodeRuneInString(s[i:])
			if size == 1 || !isChar(r) {
				break scan
			}
			i += size
		}
	}
	if i > 0 {
		p.data(s[:i], s[:i])
	} else if s[0] == ']' {
		p.unexpected(s, 2)
	} else if utf8.FullRuneInString(s) {
		p.unexpected(s, 0)
	}
	return i
}

// data reports character data that was written as markup.
func (p *Parser) data(text, markup string) {
	if !p.report(CharacterData, text) {
		p.unhandled(markup)
	}
}

func (p *Parser) reference(s string) int {
	end, ok := referenceEnd(s)
	if !ok {
		return p.unexpected(s, end)
	}
	name, markup := s[1:end], s[:end+1]
	if text := p.character(name); text != "" {
		p.data(text, markup)
		return len(markup)
	}
	switch e := p.dtd.entities[name]; {
	case e == nil && p.dtd.isComplete():
		p.fail(ErrUndefinedEntity)
	case e != nil && e.notation != nil:
		p.fail(ErrBinaryEntityRef)
	case e == nil, e.value != nil && p.KeepEntities:
		if !p.report(SkippedEntity, Name(name), 0) {
			p.unhandled(markup)
		}
	case e.value != nil:
		p.expand(e, func() {
			floor := p.floor
			p.floor = len(p.elements)
			if p.tokens(*e.value, true) < len(*e.value) {
				p.fail(ErrUnclosedToken)
			} else if len(p.elements) != p.floor || p.state != inContent {
				p.fail(ErrAsyncEntity)
			}
			p.floor = floor
		})
	case p.Wanted[ExternalEntityRef]:
		p.readExternal(e, name)
	default:
		p.unhandled(markup)
	}
	return len(markup)
}

// Expat's guard against documents that grow without bound when expanded, and one against deep recursion.
const (
	amplificationThreshold = 8 << 20
	maxAmplification       = 100
	maxNesting             = 10000
)

// expand runs parse with e marked as being expanded.
func (p *Parser) expand(e *entity, parse func()) {
	if e.value != nil {
		p.dtd.expanded += len(*e.value)
	}
	switch {
	case e.open:
		p.fail(ErrRecursiveEntityRef)
	case p.nesting >= maxNesting:
		p.fail(ErrNoMemory)
	case p.dtd.expanded > amplificationThreshold && p.dtd.expanded > maxAmplification*p.dtd.read:
		p.fail(ErrAmplificationLimitBreach)
	default:
		e.open = true
		p.nesting++
		parse()
		p.nesting--
		e.open = false
	}
}

// readExternal has the handler read an external entity; context is nil for part of the DTD.
func (p *Parser) readExternal(e *entity, context any) {
	p.expand(e, func() {
		if !p.ask(ExternalEntityRef, context, orNil(e.base), orNil(e.system), orNil(e.public)) {
			p.fail(ErrExternalEntityHandling)
		}
	})
}
