package fold

import (
	"strconv"
	"strings"

	"github.com/krait/krait/frontend/ast"
)

var nowhere = ast.Span{Line: -1, Col: -1, EndLine: -1, EndCol: -1}

// percentToFString rewrites "%s and %5r" % (a, b) as an f-string.
// It leaves e as it is unless every conversion is s, r or a and has its own argument.
func percentToFString(e *ast.BinOp, format string, args []ast.Expr) ast.Expr {
	var parts []ast.Expr
	for format != "" {
		var text string
		if text, format = literalText(format); text != "" {
			parts = append(parts, &ast.Constant{Span: nowhere, Value: text})
			continue
		}
		if len(args) == 0 || ast.IsStarred(args[0]) {
			return e
		}
		field := &ast.FormattedValue{Span: args[0].Pos(), Value: args[0]}
		var ok bool
		if format, ok = conversion(format[1:], field); !ok {
			return e
		}
		parts, args = append(parts, field), args[1:]
	}
	if len(args) > 0 {
		return e
	}
	return &ast.JoinedStr{Span: e.Span, Values: parts}
}

// literalText splits off the text before the next conversion.
func literalText(format string) (text, rest string) {
	end := 0
	for end < len(format) && (format[end] != '%' || strings.HasPrefix(format[end:], "%%")) {
		if format[end] == '%' {
			end++
		}
		end++
	}
	return strings.ReplaceAll(format[:end], "%%", "%"), format[end:]
}

// conversion reads what follows a % into field.
func conversion(format string, field *ast.FormattedValue) (rest string, ok bool) {
	take := func(chars string) string {
		n := len(format) - len(strings.TrimLeft(format, chars))
		taken := format[:n]
		format = format[n:]
		return taken
	}
	const digits, maxDigits = "0123456789", 2
	flags, spec := take("-+ #0"), take(digits)
	if len(spec) > maxDigits {
		return "", false
	}
	if spec != "" && !strings.Contains(flags, "-") {
		spec = ">" + spec
	}
	if format, ok = strings.CutPrefix(format, "."); ok {
		precision := take(digits)
		if len(precision) > maxDigits {
			return "", false
		}
		n, _ := strconv.Atoi("0" + precision)
		spec += "." + strconv.Itoa(n)
	}
	if format == "" || !strings.Contains("sra", format[:1]) {
		return "", false
	}
	if field.Conversion = int(format[0]); spec != "" {
		field.FormatSpec = &ast.Constant{Span: nowhere, Value: spec}
	}
	return format[1:], true
}
