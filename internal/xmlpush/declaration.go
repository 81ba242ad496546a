package xmlpush

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Model is an element's content model, in Expat's numbers.
type Model struct {
	Type, Quantifier int
	Name             string
	Children         []*Model
}

// The types of Model.
const (
	ModelEmpty = iota + 1
	ModelAny
	ModelMixed
	ModelName
	ModelChoice
	ModelSequence
)

// words is a declaration split into names, literals, punctuation and white space.
type words struct {
	p      *Parser
	list   []string
	next   int
	offset int // the length of the words before next
}

// split appends the words of s, and returns how much of s they take: all of it,
// or up to the end of the declaration.
func (w *words) split(s string) (n int, ended bool) {
	p := w.p
	for n < len(s) && p.err == nil {
		end := n + 1
		switch c := s[n]; {
		case isSpace(c):
			end = skipSpace(s, n)
		case isQuote(c):
			if end = p.until(s, n+1, s[n:n+1]) + 1; end == 1 {
				return n, false
			}
		case c == '%' && nameEnd(s, end) > end:
			size, ok := referenceEnd(s[n:])
			if !ok {
				return p.unexpected(s, n+size), false
			} else if !p.external {
				return p.failAt(n, ErrParamEntityRef), false
			}
			if e := p.dtd.entities[s[n:n+size]]; e != nil && e.value != nil {
				p.expand(e, func() { w.split(*e.value) })
			}
			n += size + 1
			continue
		case strings.IndexByte(">[%()|,?*+", c) < 0:
			start := n
			if c == '#' {
				start++
			}
			if end = len(s) - len(strings.TrimLeftFunc(s[start:], isNameChar)); end == start {
				if utf8.FullRuneInString(s[start:]) {
					p.unexpected(s, start)
				}
				return n, false
			}
		}
		w.list = append(w.list, s[n:end])
		if s[n] == '>' || s[n] == '[' {
			return end, true
		}
		n = end
	}
	return n, false
}

// peek returns the next word that is not white space; the last word is never passed.
func (w *words) peek() string {
	for isSpace(w.list[w.next][0]) {
		w.offset += len(w.list[w.next])
		w.next++
	}
	return w.list[w.next]
}

func (w *words) take() string {
	word := w.peek()
	if w.next < len(w.list)-1 {
		w.offset += len(word)
		w.next++
	}
	return word
}

func (w *words) accept(word string) bool { return w.peek() == word && w.take() != "" }

// need fails unless the next word is as wanted.
func (w *words) need(ok bool) {
	if w.peek(); !ok {
		w.p.failAt(w.offset, ErrSyntax)
	}
}

func (w *words) name() string {
	w.need(nameEnd(w.peek(), 0) > 0)
	return w.take()
}

func (w *words) literal() *string {
	w.need(isQuote(w.peek()[0]))
	word := w.take()
	return new(strings.TrimSuffix(word[1:], word[:1]))
}

// externalID reads SYSTEM or PUBLIC and their literals; only a notation may lack the system's.
func (w *words) externalID(isNotation bool) *entity {
	e := &entity{base: w.p.Base}
	if w.accept("PUBLIC") {
		start := w.offset
		id := *w.literal()
		if bad := strings.IndexFunc(id, func(r rune) bool { return r > 'z' || strings.ContainsRune("\t\"&<>[\\]^`", r) }); bad >= 0 {
			w.p.failAt(start+len(` "`)+bad, ErrPublicid)
		}
		if e.public = new(strings.Join(strings.Fields(id), " ")); isNotation && w.peek() == ">" {
			return e
		}
	} else {
		w.need(w.accept("SYSTEM"))
	}
	e.system = w.literal()
	return e
}

// markupDeclaration reads <!KEYWORD ...>, or a document type up to its internal subset.
func (p *Parser) markupDeclaration(s string) int {
	head := nameEnd(s, 2)
	if head == 2 || head == len(s) {
		return p.unexpected(s, head)
	}
	w := &words{p: p, list: []string{s[:head]}, next: 1, offset: head}
	n, ended := w.split(s[head:])
	if !ended {
		return 0
	}
	var handled bool
	switch keyword := s[2:head]; {
	case keyword == "DOCTYPE" && p.state == inProlog:
		p.doctype(w)
		return head + n
	case p.state != inSubset:
		p.fail(ErrSyntax)
	case keyword == "ENTITY":
		handled = p.entityDeclaration(w)
	case keyword == "ATTLIST":
		handled = p.attributeDeclarations(w)
	case keyword == "ELEMENT":
		name, model := w.name(), w.contentModel()
		w.need(w.peek() == ">")
		handled = p.report(ElementDecl, Name(name), model)
	case keyword == "NOTATION":
		name, e := w.name(), w.externalID(true)
		w.need(w.peek() == ">")
		handled = p.report(NotationDecl, Name(name), orNil(e.base), orNil(e.system), orNil(e.public))
	default:
		p.fail(ErrSyntax)
	}
	if !handled {
		for _, word := range w.list {
			p.unhandled(word)
		}
	}
	return head + n
}

func (p *Parser) doctype(w *words) {
	name, e := w.name(), &entity{}
	if w.peek() != ">" && w.peek() != "[" {
		e = w.externalID(false)
		p.dtd.subset = e
		p.dependOnOutside()
	}
	w.need(w.peek() == ">" || w.peek() == "[")
	internal := 0
	if w.peek() == "[" {
		internal, p.state = 1, inSubset
	}
	if !p.report(StartDoctypeDecl, Name(name), orNil(e.system), orNil(e.public), internal) {
		for _, word := range w.list[:len(w.list)-1+internal] {
			p.unhandled(word)
		}
	}
	if internal == 0 {
		p.endDoctype()
	}
}

func (p *Parser) entityDeclaration(w *words) bool {
	key, isParameter := "", 0
	if w.accept("%") {
		key, isParameter = "%", 1
	}
	name := w.name()
	var e *entity
	if isQuote(w.peek()[0]) {
		e = &entity{base: p.Base, value: new(p.substitute(unixLines(*w.literal()), true))}
	} else if e = w.externalID(false); isParameter == 0 && w.accept("NDATA") {
		e.notation = new(w.name())
	}
	w.need(w.peek() == ">")
	if key += name; p.err != nil || p.dtd.ignoring || p.dtd.entities[key] != nil || p.character(key) != "" {
		return false
	}
	p.dtd.entities[key] = e
	base, system, public := orNil(e.base), orNil(e.system), orNil(e.public)
	return e.notation != nil && p.report(UnparsedEntityDecl, Name(name), base, system, public, *e.notation) ||
		p.report(EntityDecl, Name(name), isParameter, orNil(e.value), base, system, public, orNil(e.notation))
}

func (p *Parser) attributeDeclarations(w *words) bool {
	tag := w.name()
	for w.peek() != ">" && p.err == nil {
		name, kind := w.name(), w.attributeType()
		decl, required := attributeDecl{name: name, isCDATA: kind == "CDATA"}, 0
		if w.accept("#REQUIRED") {
			required = 1
		} else if !w.accept("#IMPLIED") {
			if w.accept("#FIXED") {
				required = 1
			}
			if decl.value = new(p.attributeValue(*w.literal())); !decl.isCDATA {
				*decl.value = collapseSpaces(*decl.value)
			}
		}
		if p.dtd.ignoring {
			continue
		}
		if !slices.ContainsFunc(p.dtd.attributes[tag], func(d attributeDecl) bool { return d.name == name }) {
			p.dtd.attributes[tag] = append(p.dtd.attributes[tag], decl)
		}
		p.report(AttlistDecl, Name(tag), Name(name), kind, orNil(decl.value), required)
	}
	return p.Wanted[AttlistDecl] && !p.dtd.ignoring
}

func (w *words) attributeType() string {
	kind := ""
	switch w.peek() {
	case "CDATA", "ID", "IDREF", "IDREFS", "ENTITY", "ENTITIES", "NMTOKEN", "NMTOKENS":
		return w.take()
	case "NOTATION":
		kind = w.take()
	}
	w.need(w.accept("("))
	options := []string{w.take()}
	for w.accept("|") {
		options = append(options, w.take())
	}
	w.need(w.accept(")"))
	return kind + "(" + strings.Join(options, "|") + ")"
}

func (w *words) contentModel() *Model {
	if w.accept("EMPTY") {
		return &Model{Type: ModelEmpty}
	} else if w.accept("ANY") {
		return &Model{Type: ModelAny}
	}
	w.need(w.peek() == "(")
	return w.particle(0)
}

func (w *words) particle(depth int) *Model {
	m := &Model{Type: ModelSequence}
	switch {
	case depth > maxNesting:
		w.p.fail(ErrNoMemory)
	case !w.accept("("):
		m.Type, m.Name = ModelName, w.name()
	case depth == 0 && w.accept("#PCDATA"):
		for m.Type = ModelMixed; w.accept("|"); {
			m.Children = append(m.Children, &Model{Type: ModelName, Name: w.name()})
		}
		w.need(w.accept(")"))
	default:
		m.Children = []*Model{w.particle(depth + 1)}
		separator := ","
		if w.peek() == "|" {
			m.Type, separator = ModelChoice, "|"
		}
		for w.p.err == nil && w.accept(separator) {
			m.Children = append(m.Children, w.particle(depth+1))
		}
		w.need(w.accept(")"))
	}
	if m.Quantifier = slices.Index([]string{"?", "*", "+"}, w.peek()) + 1; m.Quantifier > 0 {
		w.take()
	}
	return m
}
