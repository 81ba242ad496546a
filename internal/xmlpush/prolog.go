package xmlpush

import (
	"strings"
	"unicode/utf8"
)

// dtd is what a document has declared. The parsers of its external entities share it.
type dtd struct {
	entities   map[string]*entity // a parameter entity's name starts with %
	attributes map[string][]attributeDecl
	subset     *entity // the external subset

	standalone bool
	indirect   bool // declarations may come from other entities
	ignoring   bool // an entity was skipped, so later declarations may be overridden ones

	read, expanded int // bytes of input and of entities' text
}

// isComplete reports whether an entity without a declaration must be an error.
func (d *dtd) isComplete() bool { return d.standalone || !d.indirect }

type entity struct {
	value                          *string // nil if external
	base, system, public, notation *string
	open                           bool
}

type attributeDecl struct {
	name    string
	isCDATA bool
	value   *string
}

// outside reads a token before or after the root element, or in the DTD.
func (p *Parser) outside(s string, final bool) int {
	switch {
	case isSpace(s[0]):
		n := skipSpace(s, 0)
		p.unhandled(s[:n])
		return n
	case s == "<" || s == "<!":
		return 0
	case strings.HasPrefix(s, "<?"):
		return p.instruction(s)
	case strings.HasPrefix(s, "<!-"):
		return p.comment(s)
	case p.state == inSubset:
		return p.subset(s, final)
	case s[0] != '<':
		return p.stray(s, final)
	case s[1] != '!' && nameEnd(s, 1) == 1:
		return p.unexpected(s, 1)
	case p.state == inEpilog:
		return p.fail(ErrJunkAfterDocElement)
	case s[1] == '!':
		return p.markupDeclaration(s)
	}
	if p.ForeignDTD {
		p.readSubset()
	}
	return p.startTag(s)
}

// stray fails on text where only markup may be.
func (p *Parser) stray(s string, final bool) int {
	end := len(s) - len(strings.TrimLeftFunc(s, isNameChar))
	switch {
	case !final && !utf8.FullRuneInString(s[end:]):
		return 0
	case end < len(s) && !strings.Contains(spaces+">),|[%?*+", s[end:end+1]) && (end > 0 || !strings.Contains(`"'(]#`, s[:1])):
		return p.unexpected(s, end)
	case p.state == inEpilog:
		return p.fail(ErrJunkAfterDocElement)
	}
	return p.fail(ErrSyntax)
}

// subset reads a token of the DTD.
func (p *Parser) subset(s string, final bool) int {
	switch {
	case s[0] == '%':
		return p.parameterReference(s)
	case p.external && strings.HasPrefix(s, "<!["):
		return p.conditional(s)
	case strings.HasPrefix(s, "<!"):
		return p.markupDeclaration(s)
	case s[0] != ']':
		return p.stray(s, final)
	case p.includes > 0:
		n := p.keyword(s, "]]>")
		p.includes -= min(n, 1)
		return n
	}
	end := skipSpace(s, 1)
	if end == len(s) {
		return 0
	} else if s[end] != '>' || p.external || p.nesting > 0 {
		return p.failAt(end, ErrSyntax)
	}
	if !p.Wanted[StartDoctypeDecl] {
		p.unhandled("]")
	}
	if end > 1 {
		p.unhandled(s[1:end])
	}
	p.endDoctype()
	return end + 1
}

func (p *Parser) endDoctype() {
	p.state = afterDoctype
	p.readSubset()
	if !p.report(EndDoctypeDecl) && !p.Wanted[StartDoctypeDecl] {
		p.unhandled(">")
	}
}

func (p *Parser) readsParameters() bool {
	return p.ParamEntities == Always || p.ParamEntities == UnlessStandalone && !p.dtd.standalone
}

func (p *Parser) readSubset() {
	e := p.dtd.subset
	if e == nil && p.ForeignDTD {
		e, p.dtd.indirect = &entity{base: p.Base}, true
	}
	if p.ForeignDTD = false; e != nil && p.readsParameters() {
		p.readExternal(e, nil)
	}
}

// dependOnOutside notes that the document has declarations in other entities.
func (p *Parser) dependOnOutside() {
	p.dtd.indirect = true
	if !p.dtd.standalone && !p.readsParameters() && !p.ask(NotStandalone) {
		p.fail(ErrNotStandalone)
	}
}

func (p *Parser) parameterReference(s string) int {
	end, ok := referenceEnd(s)
	if !ok {
		return p.unexpected(s, end)
	}
	p.dependOnOutside()
	switch e := p.dtd.entities[s[:end]]; {
	case e == nil || !p.readsParameters() || e.value == nil && !p.Wanted[ExternalEntityRef]:
		p.dtd.ignoring = !p.dtd.standalone
		if e != nil || !p.readsParameters() || !p.report(SkippedEntity, Name(s[1:end]), 1) {
			p.unhandled(s[:end+1])
		}
	case e.value == nil:
		p.readExternal(e, nil)
	default:
		p.expand(e, func() {
			if p.tokens(*e.value, true) < len(*e.value) {
				p.fail(ErrIncompletePE)
			}
		})
	}
	return end + 1
}

// conditional reads the head of an INCLUDE section, or a whole IGNORE section.
func (p *Parser) conditional(s string) int {
	i := p.until(s, len("<!["), "[")
	if i == 0 {
		return 0
	}
	switch strings.Trim(p.substitute(s[len("<!["):i], false), spaces) {
	case "INCLUDE":
		p.includes++
		return i + 1
	case "IGNORE":
		for depth := 1; i < len(s); i++ {
			if strings.HasPrefix(s[i:], "<![") {
				depth++
			} else if strings.HasPrefix(s[i:], "]]>") {
				if depth--; depth == 0 {
					return i + len("]]>")
				}
			}
		}
		return 0
	}
	return p.fail(ErrSyntax)
}

// substitute replaces the references to parameter entities in s, and those to
// characters too if s is an entity's value.
func (p *Parser) substitute(s string, isValue bool) string {
	var b strings.Builder
	for i := 0; i < len(s) && p.err == nil; i++ {
		if s[i] != '%' && s[i] != '&' {
			b.WriteByte(s[i])
			continue
		}
		n, ok := referenceEnd(s[i:])
		switch ref := s[i : i+n]; {
		case !ok:
			p.fail(ErrInvalidToken)
		case isValue && ref[1] == '#':
			b.WriteString(p.character(ref[1:]))
		case ref[0] == '&':
			b.WriteString(ref + ";")
		case !p.external:
			p.fail(ErrParamEntityRef)
		default:
			if e := p.dtd.entities[ref]; e != nil && e.value != nil {
				p.expand(e, func() { b.WriteString(p.substitute(*e.value, isValue)) })
			}
		}
		i += n
	}
	return b.String()
}
