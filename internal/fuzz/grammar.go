package fuzz

import (
	_ "embed"
	"strings"
	"sync"
)

//go:embed grammar.txt
var grammarText string

// grammar maps each rule to its templates. The file says how it is written.
var grammar = sync.OnceValue(func() map[string][]string {
	rules := map[string][]string{}
	rule := ""
	for line := range strings.Lines(grammarText) {
		switch line = strings.TrimRight(line, "\r\n"); {
		case line == "" || line[0] == '#':
		case strings.HasPrefix(line, "  | "):
			rules[rule] = append(rules[rule], strings.Split(line[4:], " ¦ ")...)
		case line[0] == ' ':
			rules[rule][len(rules[rule])-1] += "\n" + line[4:]
		default:
			rule = strings.TrimSuffix(line, ":")
		}
	}
	return rules
})

// parameters replaces the main loop's variables inside a definition.
var parameters = map[string][]string{
	"ivar": {"a", "b"}, "iread": {"a", "b", "a", "b", "G"}, "fvar": {"x"}, "fread": {"x", "x", "H"},
	"svar": {`"krait"`}, "lvar": {"[a, b, 3]"}, "flvar": {"[x, 0.5]"}, "tvar": {"(a, b, 5)"}, "dvar": {"{1: a, 2: b}"},
	"turns":      {"(b & 31)"},
	"int_object": {"a", "b"}, "float_object": {"x"},
	"simple": {
		"a = $kept", "b = $kept", "x = $float", "a, b = b, a", "b += $small", "out.append($int)",
		"if $bool:\n    a = $kept", "if $bool:\n    x = $float\nelse:\n    b = $kept", "for j in range($tiny):\n    a = ($int + j) % 1009",
	},
}
