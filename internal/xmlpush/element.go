package xmlpush

import (
	"slices"
	"strings"
)

const (
	xmlNamespace   = "http://www.w3.org/XML/1998/namespace"
	xmlnsNamespace = "http://www.w3.org/2000/xmlns/"
)

// element is an open element.
type element struct {
	tag, name string   // as written, and as reported
	prefixes  []string // those that it binds
}

// qualifiedNameEnd is nameEnd for a name that may have at most one prefix.
func (p *Parser) qualifiedNameEnd(s string, i int) int {
	end := nameEnd(s, i)
	if colon := strings.IndexByte(s[i:end], ':'); p.Namespaces && colon >= 0 {
		local := i + colon + 1
		if colon == 0 {
			return i
		} else if second := strings.IndexByte(s[local:end], ':'); second >= 0 {
			return local + second
		} else if local < len(s) && nameEnd(s, local) == local {
			p.unexpected(s, local)
		}
	}
	return end
}

func (p *Parser) startTag(s string) int {
	i := p.qualifiedNameEnd(s, 1)
	if i == 1 {
		return p.unexpected(s, i)
	}
	tag := s[1:i]
	p.attrs = p.attrs[:0]
	var offsets [16]int
	starts := offsets[:0]
	for {
		start := skipSpace(s, i)
		if start < len(s) && (s[start] == '>' || s[start] == '/') {
			i = start
			break
		} else if start == i {
			return p.unexpected(s, i)
		}
		if i = p.attribute(s, start); i == 0 {
			return 0
		}
		starts = append(starts, start)
	}
	empty := s[i] == '/'
	if empty {
		if i++; i == len(s) || s[i] != '>' {
			return p.unexpected(s, i)
		}
	}
	if twice := duplicate(p.attrs); twice >= 0 {
		return p.failAt(starts[twice], ErrDuplicateAttribute)
	}
	p.state = inContent
	handled := p.open(tag)
	if !handled && (!empty || !p.Wanted[EndElement]) {
		p.unhandled(s[:i+1])
	}
	if empty {
		if handled && p.nesting == 0 && p.err == nil {
			p.event += i + 1
		}
		p.close("")
	}
	return i + 1
}

// attribute reads name="value" at s[start:], and returns where it ends or 0.
func (p *Parser) attribute(s string, start int) int {
	end := p.qualifiedNameEnd(s, start)
	i := skipSpace(s, end)
	if end == start || i == len(s) || s[i] != '=' {
		return p.unexpected(s, i)
	}
	if i = skipSpace(s, i+1); i == len(s) || !isQuote(s[i]) {
		return p.unexpected(s, i)
	}
	closing := p.until(s, i+1, s[i:i+1])
	value := s[i+1:]
	if closing > 0 {
		value = s[i+1 : closing]
	}
	for j := range len(value) {
		switch value[j] {
		case '<':
			return p.unexpected(s, i+1+j)
		case '&':
			if n, ok := referenceEnd(s[i+1+j:]); !ok {
				return p.unexpected(s, i+1+j+n)
			}
		}
	}
	if closing == 0 {
		return 0
	}
	p.attrs = append(p.attrs, Attribute{s[start:end], value})
	return closing + 1
}

// duplicate returns the index of the first attribute whose name came before, or -1.
func duplicate(attrs []Attribute) int {
	if len(attrs) < 2 {
		return -1
	}
	seen := make(map[string]bool, 8)
	for i, a := range attrs {
		if seen[a.Name] {
			return i
		}
		seen[a.Name] = true
	}
	return -1
}

// attributeValue replaces the references and the white space of a value.
func (p *Parser) attributeValue(s string) string {
	if !strings.ContainsAny(s, "&\t\r\n") {
		return s
	}
	return string(p.appendValue(nil, unixLines(s)))
}

func (p *Parser) appendValue(out []byte, s string) []byte {
	for i := 0; i < len(s) && p.err == nil; i++ {
		switch c := s[i]; {
		case isSpace(c):
			out = append(out, ' ')
		case c == '<':
			p.fail(ErrInvalidToken)
		case c != '&':
			out = append(out, c)
		default:
			n, ok := referenceEnd(s[i:])
			if !ok {
				p.fail(ErrInvalidToken)
				return out
			}
			out = p.appendReference(out, s[i+1:i+n])
			i += n
		}
	}
	return out
}

func (p *Parser) appendReference(out []byte, name string) []byte {
	if text := p.character(name); text != "" {
		return append(out, text...)
	}
	switch e := p.dtd.entities[name]; {
	case e == nil:
		if p.dtd.isComplete() {
			p.fail(ErrUndefinedEntity)
		}
	case e.notation != nil:
		p.fail(ErrBinaryEntityRef)
	case e.value == nil:
		p.fail(ErrAttributeExternalEntityRef)
	default:
		p.expand(e, func() { out = p.appendValue(out, *e.value) })
	}
	return out
}

func collapseSpaces(s string) string {
	return strings.Join(strings.FieldsFunc(s, func(r rune) bool { return r == ' ' }), " ")
}

// open begins an element with the attributes in p.attrs, and says whether it was reported.
func (p *Parser) open(tag string) bool {
	attrs := Attributes{List: p.attrs, Specified: len(p.attrs)}
	for i := range attrs.List {
		attrs.List[i].Value = p.attributeValue(attrs.List[i].Value)
	}
	for _, decl := range p.dtd.attributes[tag] {
		i := slices.IndexFunc(attrs.List[:attrs.Specified], func(a Attribute) bool { return a.Name == decl.name })
		if i >= 0 && !decl.isCDATA {
			attrs.List[i].Value = collapseSpaces(attrs.List[i].Value)
		} else if i < 0 && decl.value != nil {
			attrs.List = append(attrs.List, Attribute{decl.name, *decl.value})
		}
	}
	e := element{tag: tag, name: tag}
	if p.Namespaces {
		attrs = p.bindNamespaces(&e, attrs)
	}
	p.elements = append(p.elements, e)
	return p.report(StartElement, Name(e.name), attrs)
}

// bindNamespaces takes the declarations out of attrs and expands all names.
func (p *Parser) bindNamespaces(e *element, attrs Attributes) Attributes {
	rest := Attributes{List: attrs.List[:0]}
	for i, a := range attrs.List {
		if prefix, local, _ := strings.Cut(a.Name, ":"); prefix == "xmlns" {
			p.bind(local, a.Value)
			e.prefixes = append(e.prefixes, local)
		} else if rest.List = append(rest.List, a); i < attrs.Specified {
			rest.Specified++
		}
	}
	expanded := false
	for i, a := range rest.List {
		if strings.IndexByte(a.Name, ':') >= 0 {
			rest.List[i].Name, expanded = p.expandName(a.Name), true
		}
	}
	if expanded && duplicate(rest.List) >= 0 {
		p.fail(ErrDuplicateAttribute)
	}
	e.name = p.expandName(e.tag)
	return rest
}

func (p *Parser) bind(prefix, uri string) {
	switch {
	case prefix != "" && uri == "":
		p.fail(ErrUndeclaringPrefix)
	case prefix == "xmlns":
		p.fail(ErrReservedPrefixXMLNS)
	case prefix == "xml" && uri != xmlNamespace:
		p.fail(ErrReservedPrefixXML)
	case prefix != "xml" && uri == xmlNamespace, uri == xmlnsNamespace:
		p.fail(ErrReservedNamespaceURI)
	case p.Separator != "" && strings.Contains(" \n\t\"<>\\^`{|}", p.Separator) && strings.Contains(uri, p.Separator):
		p.fail(ErrSyntax) // The expanded names would be ambiguous.
	}
	p.bindings[prefix] = append(p.bindings[prefix], uri)
	p.report(StartNamespaceDecl, nameOrNil(prefix), nameOrNil(uri))
}

func nameOrNil(name string) any {
	if name == "" {
		return nil
	}
	return Name(name)
}

func (p *Parser) expandName(name string) string {
	prefix, local, prefixed := strings.Cut(name, ":")
	if !prefixed {
		prefix, local = "", name
	}
	uris := p.bindings[prefix]
	switch {
	case len(uris) == 0 || uris[len(uris)-1] == "":
		if prefixed {
			p.fail(ErrUnboundPrefix)
		}
		return name
	case prefixed && p.Triplets:
		local += p.Separator + prefix
	}
	return uris[len(uris)-1] + p.Separator + local
}

func (p *Parser) endTag(s string) int {
	end := nameEnd(s, 2)
	i := skipSpace(s, end)
	switch {
	case end == 2:
		return p.unexpected(s, end)
	case i == len(s) || s[i] != '>':
		return p.unexpected(s, i)
	case len(p.elements) == p.floor:
		return p.fail(ErrAsyncEntity)
	case p.elements[len(p.elements)-1].tag != s[2:end]:
		return p.failAt(2, ErrTagMismatch)
	}
	p.close(s[:i+1])
	return i + 1
}

// close ends the innermost element; markup is its end tag, if it has one.
func (p *Parser) close(markup string) {
	e := p.elements[len(p.elements)-1]
	p.elements = p.elements[:len(p.elements)-1]
	if !p.report(EndElement, Name(e.name)) && markup != "" {
		p.unhandled(markup)
	}
	for _, prefix := range slices.Backward(e.prefixes) {
		p.bindings[prefix] = p.bindings[prefix][:len(p.bindings[prefix])-1]
		p.report(EndNamespaceDecl, nameOrNil(prefix))
	}
	if len(p.elements) == 0 && !p.external {
		p.state = inEpilog
	}
}
