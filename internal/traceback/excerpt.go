package traceback

import (
	"fmt"
	"strings"

	"github.com/krait/krait/frontend/ast"
	"github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/frontend/parser"
	"github.com/krait/krait/internal/ucd"
	"github.com/krait/krait/internal/wtf8"
)

// region is a range of byte offsets in an excerpt.
type region struct{ start, end int }

func (r region) has(offset int) bool { return r.start <= offset && offset < r.end }

// excerpt quotes the lines of a file at a position, underlining the expression
// there. If that has an operator or brackets, its anchor, they stand out.
func (p palette) excerpt(file []string, at bytecode.Position) string {
	if at.Line < 1 || at.Line > len(file) {
		return ""
	}
	lines := make([]string, min(max(at.EndLine, at.Line), len(file))-at.Line+1)
	for i := range lines {
		lines[i] = strings.TrimRightFunc(file[at.Line-1+i], ucd.IsSpace)
	}
	first := strings.TrimLeftFunc(lines[0], ucd.IsSpace)
	if strings.Join(lines, "") == "" {
		return ""
	} else if at.Col < 0 || at.EndCol < 0 {
		return "    " + first + "\n"
	}
	margin := dedent(lines)
	text, last := strings.Join(lines, "\n"), lines[len(lines)-1]
	var span region
	span.start = min(max(at.Col-margin, 0), len(lines[0]))
	span.end = max(len(text)-len(last)+min(max(at.EndCol-margin, 0), len(last)), span.start)
	anchor, anchored := findAnchor(text, span)
	underlined := (anchored || strings.TrimSpace(text[:span.start]+text[span.end:]) != "") && !isPlainCall(text, span)

	wanted := func(i int) bool {
		near := func(offset int) bool {
			distance := i - strings.Count(text[:offset], "\n")
			return -1 <= distance && distance <= 1
		}
		return i == 0 || i == len(lines)-1 || anchored && (near(anchor.start) || near(anchor.end))
	}
	var out []string
	for i, offset, skipped := 0, 0, 0; i < len(lines); i, offset = i+1, offset+len(lines[i])+1 {
		// A single line takes no more room than the note that would replace it.
		if !wanted(i) && (skipped > 0 || !wanted(i+1)) {
			skipped++
			continue
		} else if skipped > 0 {
			out, skipped = append(out, fmt.Sprintf("...<%d lines>...", skipped)), 0
		}
		if !underlined {
			out = append(out, lines[i])
			continue
		}
		text, marks := p.highlight(lines[i], underline(lines[i], offset, span, anchor, anchored))
		out = append(out, text, marks)
	}
	dedent(out)
	return "    " + strings.Join(out, "\n    ") + "\n"
}

// underline returns the marks for a line that starts at offset in the excerpt.
func underline(line string, offset int, span, anchor region, anchored bool) string {
	indent := len(line) - len(strings.TrimLeftFunc(line, ucd.IsSpace))
	var marks []byte
	for i, c := range line[:min(len(line), span.end-offset)] {
		mark := byte('^')
		if i < indent || offset+i < span.start {
			mark = ' '
		} else if anchored && !anchor.has(offset+i) {
			mark = '~'
		}
		if marks = append(marks, mark); ucd.IsWide(c) {
			marks = append(marks, mark)
		}
	}
	return string(marks)
}

// dedent removes the indentation that all lines share, and returns its length.
func dedent(lines []string) int {
	margin, found := "", false
	for i, line := range lines {
		code := strings.TrimLeft(line, " \t")
		if code == "" {
			lines[i] = ""
		} else if !found {
			margin, found = line[:len(line)-len(code)], true
		}
		for code != "" && !strings.HasPrefix(line, margin) {
			margin = margin[:len(margin)-1]
		}
	}
	for i, line := range lines {
		lines[i] = strings.TrimPrefix(line, margin)
	}
	return len(margin)
}

// firstStatement parses source, and returns its first statement or nil.
func firstStatement(source string) ast.Stmt {
	tree, err := parser.Parse([]byte(source), parser.Options{Decoded: true})
	if err != nil || len(tree.(*ast.Module).Body) == 0 {
		return nil
	}
	return tree.(*ast.Module).Body[0]
}

// offsetOf returns the offset in source of a line, counted from 1, and a column.
func offsetOf(source string, line, col int32) int {
	rest := source
	for range line - 1 {
		_, rest, _ = strings.Cut(rest, "\n")
	}
	return min(len(source)-len(rest)+int(col), len(source))
}

// findAnchor finds the operator or the brackets of the expression in text at span.
func findAnchor(text string, span region) (region, bool) {
	source := "(" + text[span.start:span.end] + "\n)"
	stmt, ok := firstStatement(source).(*ast.ExprStmt)
	if !ok {
		return region{}, false
	}
	endOf := func(e ast.Expr) int { return offsetOf(source, e.Pos().EndLine, e.Pos().EndCol) }
	// after returns where the first token after e's own parentheses starts.
	after := func(e ast.Expr) int {
		i := endOf(e)
		for ; i < len(source)-1 && strings.IndexByte(" \t\f\n\\)#", source[i]) >= 0; i++ {
			if source[i] == '#' {
				i += strings.IndexByte(source[i:], '\n')
			}
		}
		return i
	}
	var r region
	switch e := stmt.Value.(type) {
	case *ast.BinOp:
		r.start = after(e.Left)
		// As in CPython, a parenthesis right after the operator counts as its second character.
		if r.end = r.start + 1; r.end < offsetOf(source, e.Right.Pos().Line, e.Right.Pos().Col) && strings.IndexByte(" \t\f\n\\#", source[r.end]) < 0 {
			r.end++
		}
	case *ast.Subscript:
		r = region{after(e.Value), endOf(e)}
	case *ast.Call:
		r = region{after(e.Func), endOf(e)}
	default:
		return r, false
	}
	shift := span.start - len("(")
	return region{min(r.start+shift, span.end), min(r.end+shift, span.end)}, true
}

// isPlainCall reports whether text is "return f(...)" or "x = g(...)" with span
// on the call, where underlining would tell nothing.
func isPlainCall(text string, span region) bool {
	var call *ast.Call
	switch stmt := firstStatement(text).(type) {
	case *ast.Return:
		if c, ok := stmt.Value.(*ast.Call); ok && isName(c.Func) {
			call = c
		}
	case *ast.Assign:
		if len(stmt.Targets) == 1 && isName(stmt.Targets[0]) {
			call, _ = stmt.Value.(*ast.Call)
		}
	}
	// CPython underlines it after all if the last line is not ASCII.
	return call != nil && wtf8.IsASCII(text[strings.LastIndexByte(text, '\n')+1:]) && span == region{offsetOf(text, call.Line, call.Col), offsetOf(text, call.EndLine, call.EndCol)}
}

func isName(e ast.Expr) bool {
	_, ok := e.(*ast.Name)
	return ok
}
