// Package fmtplan parses the templates of the % operator and of str.format into
// plans, which can be run any number of times. An f-string is a plan built by hand.
//
// Parsing never fails. Python finds a template's mistakes only as it reaches
// them, after the side effects of the fields before, so a mistake is part of the plan.
//
// It is part of the engine's insides and is not offered as an API.
package fmtplan

import (
	"slices"
	"strconv"
	"sync"

	"github.com/krait/krait/internal/numfmt"
	"github.com/krait/krait/internal/wtf8"
)

// Syntax is a kind of template.
type Syntax uint8

// The kinds of template. Parts is an f-string.
const (
	Braces Syntax = iota
	Percent
	BytesPercent
	Parts
)

// Plan is a parsed template: fields, each after its literal text, and then Tail. It is immutable.
type Plan struct {
	Fields []Field
	// Shortcuts repeats that of each field, close together.
	Shortcuts []Shortcut
	Tail      string
	Syntax    Syntax
	// WideBytes counts the bytes of literal text that do not begin a character.
	WideBytes int
}

// ByName is the Arg of a field that is found by its Name.
const ByName = -1

// Field is one replacement.
type Field struct {
	Literal  string
	Shortcut Shortcut

	// Arg is the position of the argument. Under % that holds only if no field has a name or a star.
	Arg  int
	Name string
	Path []Step

	// Conversion is the letter after '!', or 0. Under % it is the conversion type.
	Conversion rune

	// SpecText is the text after ':' or '%'. If it holds fields, Nested makes it.
	SpecText string
	Nested   *Plan
	// Spec is valid if HasSpec. A spec that does not parse may still suit some __format__.
	Spec    numfmt.Spec
	HasSpec bool

	// StarWidth and StarPrecision say that arguments before the value complete Spec.
	StarWidth, StarPrecision bool
	// Position is the index of the conversion type in a % template.
	Position int

	// Mistake, if set, is the message of a ValueError, and this is the last field.
	// Under % it is raised after the name and the stars have been fetched.
	Mistake string
}

// Step is ".name", "[name]" or "[index]" in a field's name.
type Step struct {
	IsAttribute bool
	Name        string
	Index       int // ByName unless Name is a number in brackets
	Mistake     string
}

// Builder puts a plan together.
type Builder struct {
	Syntax  Syntax
	fields  []Field
	literal []byte
}

// Text adds literal text.
func (b *Builder) Text(s string) { b.literal = append(b.literal, s...) }

// Value adds the field {arg!conversion:spec}.
func (b *Builder) Value(arg int, conversion rune, spec string) {
	f := Field{Arg: arg, Conversion: conversion}
	f.setSpec(spec)
	b.add(f)
}

func (b *Builder) add(f Field) {
	f.Literal, b.literal = string(b.literal), b.literal[:0]
	f.findShortcut(b.Syntax)
	b.fields = append(b.fields, f)
}

// Plan returns what has been added.
func (b *Builder) Plan() *Plan {
	p := &Plan{Fields: b.fields, Tail: string(b.literal), Syntax: b.Syntax}
	p.WideBytes = len(p.Tail) - wtf8.Count(p.Tail)
	p.Shortcuts = make([]Shortcut, len(p.Fields))
	for i := range p.Fields {
		p.Shortcuts[i] = p.Fields[i].Shortcut
		p.WideBytes += len(p.Fields[i].Literal) - wtf8.Count(p.Fields[i].Literal)
	}
	return p
}

// OneField returns the plan of an f-string that is one field.
func OneField(conversion rune, spec string) *Plan {
	if conversion == 0 && spec == "" {
		return plainField()
	}
	return oneField(conversion, spec)
}

var plainField = sync.OnceValue(func() *Plan { return oneField(0, "") })

func oneField(conversion rune, spec string) *Plan {
	b := Builder{Syntax: Parts}
	b.Value(0, conversion, spec)
	return b.Plan()
}

// Bind fits a plan that nothing else uses yet to calls with so many positional arguments and then
// the named ones, which its fields will find by position. It fails if one of them is missing.
func (p *Plan) Bind(positional int, names []string) bool {
	for i := range p.Fields {
		switch f := &p.Fields[i]; {
		case f.Arg >= positional, f.Nested != nil && !f.Nested.Bind(positional, names):
			return false
		case f.Arg == ByName:
			if f.Arg = positional + slices.Index(names, f.Name); f.Arg < positional {
				return false
			}
			p.Shortcuts[i].Arg = int32(f.Arg)
		}
	}
	return true
}

// String returns the plan as a template, without the steps in its names.
func (p *Plan) String() string {
	var text []byte
	for _, f := range p.Fields {
		if text = append(text, f.Literal...); p.Syntax == Percent || p.Syntax == BytesPercent {
			text = append(append(text, '%'), f.SpecText...)
			continue
		}
		if text = strconv.AppendInt(append(text, '{'), int64(f.Arg), 10); f.Conversion != 0 {
			text = wtf8.Append(append(text, '!'), f.Conversion)
		}
		if f.SpecText != "" {
			text = append(append(text, ':'), f.SpecText...)
		}
		text = append(text, '}')
	}
	return string(text) + p.Tail
}

func (f *Field) setSpec(text string) {
	spec, err := numfmt.ParseSpec(text, 0, "")
	f.SpecText, f.Spec, f.HasSpec = text, spec, err == nil
}

// InOrder has the fields take their arguments by position, one each.
func (p *Plan) InOrder() {
	for i := range p.Fields {
		p.Fields[i].Arg, p.Shortcuts[i].Arg = i, int32(i)
	}
}
