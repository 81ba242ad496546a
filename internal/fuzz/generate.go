// Package fuzz checks that every way of running a program gives the same output. It generates
// programs whose hot loops change the types, classes and globals that a compiler would rely on,
// runs them on several engines, and shrinks any on which the engines disagree.
//
// It is part of the engine's insides and is not offered as an API.
package fuzz

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// Programs are written from templates, in which $name stands for a random
// piece of that kind: see grammar.go. Every program ends, and keeps its data small.
type generator struct {
	*rand.Rand
	rules       map[string][]string // this program's share of the grammar
	definitions []string
	defined     map[string][]string // the names made so far, by kind of definition
	serial      int
	trips       int
	lean        bool // prefer the rules whose names start with lean_
}

// scope is what a piece of a program may refer to.
type scope struct {
	own     map[string][]string // rules that replace the grammar's, such as the variables
	depth   int                 // of templates
	nesting int                 // of definitions
	loops   int
	name    string // of the definition
}

const (
	maxDepth   = 5
	maxNesting = 2
	maxLoops   = 2
)

// Generate returns the program for a seed. It appends what it observes to a list called out.
func Generate(seed uint64) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0x6b72616974)), rules: map[string][]string{}, defined: map[string][]string{}}
	g.trips = []int{12, 24, 24, 40, 40, 40, 80, 80, 160, 1200}[g.IntN(10)]
	g.lean = g.IntN(3) > 0
	body := g.expand("program", scope{})
	return "out = []\nG = 7\nH = 1.5\n" + strings.Join(g.definitions, "") + body + "\n"
}

func (g *generator) pick(choices []string) string { return choices[g.IntN(len(choices))] }

// choices returns the templates for a rule. Each program leaves out a random
// part of each long list, so that it leans hard on the rest.
func (g *generator) choices(rule string, s scope) []string {
	if own, ok := s.own[rule]; ok {
		return own
	}
	if _, ok := g.rules[rule]; !ok {
		all := grammar()[rule]
		if lean := grammar()["lean_"+rule]; g.lean && lean != nil {
			all = lean
		}
		kept := slices.Clone(all)
		if len(all) > 8 {
			g.Shuffle(len(kept), func(i, j int) { kept[i], kept[j] = kept[j], kept[i] })
			kept = kept[:max(4, g.IntN(len(all)))]
		}
		g.rules[rule] = kept
	}
	return g.rules[rule]
}

func (g *generator) expand(rule string, s scope) string {
	switch rule {
	case "trips":
		return fmt.Sprint(g.trips)
	case "midway":
		return fmt.Sprint(g.trips/2 + g.IntN(g.trips/2))
	case "name":
		return s.name
	case "block", "body":
		lines := make([]string, 1+g.IntN(2))
		if rule == "body" {
			lines = make([]string, 1+g.IntN(4))
		}
		for i := range lines {
			lines[i] = g.expand("stmt", s)
		}
		return strings.Join(lines, "\n")
	case "stmt":
		if s.nesting > 0 || s.depth > 3 || g.IntN(3) > 0 {
			rule, s.depth = "simple", 1+g.IntN(3)
		}
	case "loop":
		if s.loops++; s.loops > maxLoops {
			rule = "simple"
		}
	}
	if _, ok := grammar()["def_"+rule]; ok {
		return g.definition(rule, s)
	}
	if leaf := rule + "_leaf"; grammar()[leaf] != nil && (s.depth >= maxDepth || g.IntN(maxDepth+2) < s.depth) {
		rule = leaf
	}
	if strings.HasSuffix(rule, "_call") && s.nesting >= maxNesting {
		rule = strings.TrimSuffix(rule, "_call") + "_leaf"
	}
	if grammar()[rule+"_leaf"] != nil || rule == "stmt" {
		s.depth++
	}
	return g.fill(g.pick(g.choices(rule, s)), s)
}

// fill expands a template. A piece of several lines takes the indentation of its place.
func (g *generator) fill(template string, s scope) string {
	var out strings.Builder
	for line := range strings.Lines(template) {
		indent := "\n" + line[:len(line)-len(strings.TrimLeft(line, " "))]
		for {
			text, rest, found := strings.Cut(line, "$")
			if out.WriteString(text); !found {
				break
			}
			line = strings.TrimLeft(rest, "abcdefghijklmnopqrstuvwxyz_")
			out.WriteString(strings.ReplaceAll(g.expand(rest[:len(rest)-len(line)], s), "\n", indent))
		}
	}
	return out.String()
}

// definition returns the name of a function or a class of some kind, which it writes if need be.
// One can call only those that were finished before it, so nothing recurses by accident.
func (g *generator) definition(kind string, s scope) string {
	if known := g.defined[kind]; len(known) > 0 && (len(known) > 1 || g.IntN(4) > 0) {
		return g.pick(known)
	}
	g.serial++
	name := fmt.Sprint(kind, g.serial)
	inner := scope{own: parameters, depth: 2, nesting: s.nesting + 1, name: name}
	if kind == "cls" {
		inner.nesting = maxNesting
	}
	text := g.fill(g.pick(grammar()["def_"+kind]), inner)
	g.definitions = append(g.definitions, text+"\n")
	g.defined[kind] = append(g.defined[kind], name)
	return name
}
