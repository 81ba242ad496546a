// Package fmtplan parses the templates of the % operator and of str.format into
// plans, which can be run any number of times. An f-string is a plan built by hand.
//
// Parsing never fails. Python finds a template's mistakes only as it reaches
// them, after the side effects of the fields before, so a mistake is part of the plan.
//
// It is part of the engine's insides and is not offered as an API.
package fmtplan

import "github.com/krait/krait/internal/numfmt"

// Plan is a parsed template: fields, each after its literal text, and then Tail. It is immutable.
type Plan struct {
	Fields []Field
	Tail   string
}

// ByName is the Arg of a field that is found by its Name.
const ByName = -1

// Field is one replacement.
type Field struct {
	Literal string

	// Arg is the position of the argument. Under % it means only that the next one is taken.
	Arg  int
	Name string
	Path []Step

	// Conversion is the letter after '!', or 0. Under % it is the conversion type.
	Conversion rune

	// SpecText is the text after ':'. If it holds fields, Nested makes it.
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
	b.fields = append(b.fields, f)
}

// Plan returns what has been added.
func (b *Builder) Plan() *Plan { return &Plan{b.fields, string(b.literal)} }

func (f *Field) setSpec(text string) {
	spec, err := numfmt.ParseSpec(text, 0, "")
	f.SpecText, f.Spec, f.HasSpec = text, spec, err == nil
}
