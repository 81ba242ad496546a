// Package xmlpush is an XML parser that is fed a document in pieces and reports
// events as Expat does. Go's encoding/xml cannot serve: it pulls its input, and
// knows neither DTDs nor Expat's errors and positions.
//
// Each reader of a token takes the text from the token's start, and returns the
// token's length, or 0 if the text ends first. Errors are sticky: after one,
// nothing more is reported.
//
// It is part of the engine's insides and is not offered as an API.
package xmlpush

import (
	"strings"
	"unicode/utf8"
)

// Event is a kind of thing found in a document. Its arguments are those of the
// pyexpat handler of the same name, as string, Name, int, nil, Attributes or *Model.
type Event uint8

// The events. Text that no wanted event covers is reported as Default.
const (
	StartElement Event = iota
	EndElement
	ProcessingInstruction
	CharacterData
	UnparsedEntityDecl
	NotationDecl
	StartNamespaceDecl
	EndNamespaceDecl
	Comment
	StartCdataSection
	EndCdataSection
	Default
	NotStandalone
	ExternalEntityRef
	StartDoctypeDecl
	EndDoctypeDecl
	EntityDecl
	XMLDecl
	ElementDecl
	AttlistDecl
	SkippedEntity
	NumEvents
)

// Name is a string that is likely to recur.
type Name string

// Attribute is a name and its normalised value.
type Attribute struct{ Name, Value string }

// Attributes are those of an element: first the ones it specifies, then defaults.
type Attributes struct {
	List      []Attribute
	Specified int
}

// ParamEntities says when parameter entities and the external DTD are read.
type ParamEntities int

// The values of ParamEntities.
const (
	Never ParamEntities = iota
	UnlessStandalone
	Always
)

// Config holds the settings of a parser, which may change between events.
type Config struct {
	Wanted [NumEvents]bool
	// KeepEntities reports references to internal entities rather than their text.
	KeepEntities bool
	// Namespaces expands names to URI, Separator, local name; Triplets adds the prefix.
	Namespaces, Triplets bool
	Separator            string
	ParamEntities        ParamEntities
	// DeferReparsing waits for much more input before retrying an incomplete
	// token, which keeps the time linear.
	DeferReparsing bool
	Base           *string
}

// Parser parses one document or external entity.
type Parser struct {
	Config
	// Report receives the wanted events. Its first result matters only for
	// NotStandalone and ExternalEntityRef, where false refuses the document.
	Report func(e Event, args ...any) (bool, error)
	// Charset gives the characters of an unknown single-byte encoding; -1 is an invalid byte.
	Charset func(name string) (*[256]rune, error)
	// Encoding, if not empty, overrides the document's own.
	Encoding string
	// ForeignDTD asks for an external DTD even if the document names none.
	ForeignDTD bool

	decoder
	pending  []byte // decoded, but not yet parsed
	retryAt  int    // the size of pending that makes another try worthwhile
	text     string // what is being parsed
	event    int    // the offset in text of the current event
	position Position
	counted  int // the offset in text that position stands for
	afterCR  bool

	state    state
	external bool
	started  bool
	err      error
	nesting  int // how many entities are being expanded
	floor    int // elements below this depth were opened outside the current entity
	includes int // open INCLUDE sections
	elements []element
	bindings map[string][]string // the URIs of each prefix, innermost last
	attrs    []Attribute
	dtd      *dtd
}

type state uint8

const (
	inProlog state = iota
	afterDoctype
	inSubset
	inContent
	inCDATA
	inEpilog
)

// Position is a place in the input. Lines count from 1, columns and bytes from 0.
type Position struct{ Line, Column, Byte int }

// New returns a parser of a document.
func New() *Parser {
	return &Parser{
		Config:   Config{DeferReparsing: true},
		position: Position{Line: 1},
		bindings: map[string][]string{"xml": {xmlNamespace}},
		dtd:      &dtd{entities: map[string]*entity{}, attributes: map[string][]attributeDecl{}},
	}
}

// External returns a parser of an external entity of p's document: content, or part of the DTD.
func (p *Parser) External(isDTD bool) *Parser {
	child := New()
	child.Config, child.dtd, child.external, child.state = p.Config, p.dtd, true, inContent
	if isDTD {
		child.state = inSubset
	}
	for prefix, uris := range p.bindings {
		child.bindings[prefix] = append([]string(nil), uris...)
	}
	return child
}

// Started reports whether the parser has been fed and has not finished.
func (p *Parser) Started() bool { return p.started }

// Feed parses the next piece of the input. Its error is a Code, or one from a callback.
func (p *Parser) Feed(data []byte, final bool) error {
	if p.err != nil {
		return p.err
	}
	p.started = true
	p.dtd.read += len(data)
	p.decode(data, final)
	if p.err == nil && p.determined && (final || !p.DeferReparsing || len(p.pending) >= p.retryAt) {
		p.parsePending(final)
	}
	if p.err != nil || !final {
		return p.err
	}
	p.err, p.started = ErrFinished, false
	return nil
}

func (p *Parser) parsePending(final bool) {
	p.text, p.event, p.counted = string(p.pending), 0, 0
	p.pending = p.pending[:0]
	n := p.tokens(p.text, final)
	if p.err != nil {
		return
	}
	p.event = n
	p.Position()
	if p.retryAt = 0; n == 0 {
		p.retryAt = 2 * len(p.text)
	}
	if p.pending = append(p.pending, p.text[n:]...); final {
		p.finish(p.text[n:])
	}
}

func (p *Parser) finish(rest string) {
	switch {
	case p.state == inCDATA:
		p.fail(ErrUnclosedCDATASection)
	case rest != "" && !utf8.FullRuneInString(rest):
		p.fail(ErrPartialChar)
	case rest != "" || len(p.raw) > 0:
		p.fail(ErrUnclosedToken)
	case p.external && len(p.elements) > 0:
		p.fail(ErrAsyncEntity)
	case !p.external && p.state != inEpilog:
		p.fail(ErrNoElements)
	}
}

// tokens parses the complete tokens at the start of s and returns their length.
func (p *Parser) tokens(s string, final bool) int {
	done := 0
	for done < len(s) && p.err == nil {
		if p.nesting == 0 {
			p.event = done
		}
		var n int
		switch p.state {
		case inContent:
			n = p.content(s[done:], final)
		case inCDATA:
			n = p.cdata(s[done:], final)
		default:
			n = p.outside(s[done:], final)
		}
		if n == 0 {
			break
		}
		done += n
	}
	return done
}

// Position returns the place of the current event, or of the error.
func (p *Parser) Position() Position {
	for _, r := range p.text[min(p.counted, p.event):p.event] {
		p.position.Byte += p.width(r)
		if r == '\r' || r == '\n' && !p.afterCR {
			p.position.Line++
			p.position.Column = 0
		} else if r != '\n' {
			p.position.Column++
		}
		p.afterCR = r == '\r'
	}
	p.counted = max(p.counted, p.event)
	return p.position
}

// Context returns the input from the current event on.
func (p *Parser) Context() string { return p.text[p.event:] }

// Err returns the error that stopped the parser.
func (p *Parser) Err() error { return p.err }

func (p *Parser) fail(err error) int { return p.failAt(0, err) }

// failAt stops the parser at an offset in the current token. It returns 0, the length of no token.
func (p *Parser) failAt(offset int, err error) int {
	if p.err == nil {
		if p.err = err; p.nesting == 0 {
			p.event = min(p.event+offset, len(p.text))
		}
	}
	return 0
}

// report reports an event if it is wanted, and says whether it was.
func (p *Parser) report(e Event, args ...any) bool {
	if !p.Wanted[e] {
		return false
	}
	p.ask(e, args...)
	return true
}

// ask reports an event and returns the handler's verdict.
func (p *Parser) ask(e Event, args ...any) bool {
	if p.err != nil || !p.Wanted[e] {
		return true
	}
	ok, err := p.Report(e, args...)
	if err != nil {
		p.fail(err)
	}
	return ok
}

// unhandled reports markup that no other event has covered.
func (p *Parser) unhandled(markup string) {
	if p.Wanted[Default] {
		p.ask(Default, markup)
	}
}

func unixLines(s string) string {
	if strings.IndexByte(s, '\r') < 0 {
		return s
	}
	return strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n")
}

// orNil turns an absent string into an event's nil argument.
func orNil(s *string) any {
	if s == nil {
		return nil
	}
	return *s
}
