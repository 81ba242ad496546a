package fuzz

import (
	"slices"
	"strings"
	"time"
)

// shrinkBatch is how many smaller programs are tried in one process.
const shrinkBatch = 24

// Shrink makes the program smaller for as long as the engines still disagree on it, or until the time is up.
func (m *Mismatch) Shrink(limit time.Duration) error {
	deadline := time.Now().Add(limit)
	for shrunk := true; shrunk; {
		shrunk = false
		for _, simplify := range [...]func(string) []string{withoutStatements, withoutExpressions} {
			// After a success the search goes on from the same place: what came before has been tried.
			for next := 0; time.Now().Before(deadline); {
				candidates := simplify(m.Program)
				if next >= len(candidates) {
					break
				}
				i, err := m.adoptFirst(candidates[next:min(next+shrinkBatch, len(candidates))])
				if err != nil {
					return err
				} else if i < 0 {
					next += shrinkBatch
				} else {
					next, shrunk = next+i, true
				}
			}
		}
	}
	return nil
}

// adoptFirst takes the first candidate that fails as the program does, and returns its index or -1.
func (m *Mismatch) adoptFirst(candidates []string) (int, error) {
	want, err := m.Reference.Run(candidates)
	if err != nil {
		return -1, err
	}
	got, err := m.Suspect.Run(candidates)
	if err != nil {
		return -1, err
	}
	for i, program := range candidates {
		fatal := strings.HasPrefix(got[i], died)
		if (fatal || got[i] != want[i]) && fatal == strings.HasPrefix(m.Got, died) && !strings.Contains(want[i], "SyntaxError") {
			m.Program, m.Want, m.Got = program, want[i], got[i]
			return i, nil
		}
	}
	return -1, nil
}

func indentation(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

// withoutStatements returns the programs made by dropping a statement, or putting its first block in its place.
func withoutStatements(program string) (smaller []string) {
	lines := slices.Collect(strings.Lines(program))
	for i, line := range lines {
		indent := indentation(line)
		blockEnd := func(from int) int {
			for from++; from < len(lines) && indentation(lines[from]) > indent; from++ {
			}
			return from
		}
		first := blockEnd(i)
		end := first
		for end < len(lines) && indentation(lines[end]) == indent && continuesStatement(lines[end]) {
			end = blockEnd(end)
		}
		before, after := strings.Join(lines[:i], ""), strings.Join(lines[end:], "")
		alone := i > 0 && indentation(lines[i-1]) < indent && (end == len(lines) || indentation(lines[end]) < indent)
		if !alone {
			smaller = append(smaller, before+after)
		} else if line[indent:] != "pass\n" {
			smaller = append(smaller, before+line[:indent]+"pass\n"+after)
		}
		if first > i+1 && !continuesStatement(line) {
			var block strings.Builder
			for _, inner := range lines[i+1 : first] {
				block.WriteString(strings.TrimPrefix(inner, "    "))
			}
			smaller = append(smaller, before+block.String()+after)
		}
	}
	return smaller
}

func continuesStatement(line string) bool {
	word, _, _ := strings.Cut(strings.Trim(line, " :\n"), " ")
	return word == "else" || word == "elif" || word == "except" || word == "finally"
}

// withoutExpressions returns the programs made by replacing something in parentheses by a
// parenthesised part of it, or by 1. What bounds a loop or a stored value is left alone.
func withoutExpressions(program string) (smaller []string) {
	var groups [][2]int
	var open []int
	for i, c := range []byte(program) {
		if c == '(' {
			open = append(open, len(groups))
			groups = append(groups, [2]int{i, i})
		} else if c == ')' && len(open) > 0 {
			groups[open[len(open)-1]][1], open = i+1, open[:len(open)-1]
		}
	}
	for i, g := range groups {
		text := program[g[0]:g[1]]
		if len(text) <= len("(1)") || strings.Contains(text, ":=") {
			continue
		}
		smaller = append(smaller, program[:g[0]]+"(1)"+program[g[1]:])
		if strings.HasSuffix(program[:g[0]], "= ") {
			continue
		}
		for _, inner := range groups[i+1:] {
			if inner[0] >= g[1] {
				break
			}
			smaller = append(smaller, program[:g[0]]+program[inner[0]:inner[1]]+program[g[1]:])
		}
	}
	return smaller
}
