// Package token decodes Python source and splits it into tokens.
//
// It is part of the engine's insides and is not offered as an API.
package token

import "github.com/krait/krait/frontend/ast"

// Kind says what a token is. Up to Error, the numbers are those of Python's
// token module; each keyword then has a kind of its own.
type Kind uint8

// The kinds of token.
const (
	EndMarker Kind = iota
	Name
	Number
	String
	Newline
	Indent
	Dedent
	LParen
	RParen
	LBracket
	RBracket
	Colon
	Comma
	Semicolon
	Plus
	Minus
	Star
	Slash
	Bar
	Amper
	Less
	Greater
	Equal
	Dot
	Percent
	LBrace
	RBrace
	EqualEqual
	NotEqual
	LessEqual
	GreaterEqual
	Tilde
	Caret
	LShift
	RShift
	DoubleStar
	PlusEqual
	MinusEqual
	StarEqual
	SlashEqual
	PercentEqual
	AmperEqual
	BarEqual
	CaretEqual
	LShiftEqual
	RShiftEqual
	DoubleStarEqual
	DoubleSlash
	DoubleSlashEqual
	At
	AtEqual
	Arrow
	Ellipsis
	ColonEqual
	Exclamation
	Op // punctuation that Python does not use
	TypeIgnore
	TypeComment
	_
	FStringStart
	FStringMiddle
	FStringEnd
	Comment
	NL // a line break that ends no statement
	Error

	False
	None
	True
	And
	As
	Assert
	Async
	Await
	Break
	Class
	Continue
	Def
	Del
	Elif
	Else
	Except
	Finally
	For
	From
	Global
	If
	Import
	In
	Is
	Lambda
	Nonlocal
	Not
	Or
	Pass
	Raise
	Return
	Try
	While
	With
	Yield
)

// IsKeyword reports whether k is a reserved word.
func (k Kind) IsKeyword() bool { return k >= False }

// IsOperator reports whether k is an operator or a delimiter.
func (k Kind) IsOperator() bool { return LParen <= k && k <= Op }

// Token is one token. Indents, dedents and the end marker have no text, and
// their columns are -1.
type Token struct {
	ast.Span
	Start, End int32 // where its text is in the source
	Kind       Kind
	Depth      uint8 // how many brackets are open after it
}

// wordKind returns the kind of a keyword, or Name.
func wordKind(word string) Kind {
	switch word {
	case "False":
		return False
	case "None":
		return None
	case "True":
		return True
	case "and":
		return And
	case "as":
		return As
	case "assert":
		return Assert
	case "async":
		return Async
	case "await":
		return Await
	case "break":
		return Break
	case "class":
		return Class
	case "continue":
		return Continue
	case "def":
		return Def
	case "del":
		return Del
	case "elif":
		return Elif
	case "else":
		return Else
	case "except":
		return Except
	case "finally":
		return Finally
	case "for":
		return For
	case "from":
		return From
	case "global":
		return Global
	case "if":
		return If
	case "import":
		return Import
	case "in":
		return In
	case "is":
		return Is
	case "lambda":
		return Lambda
	case "nonlocal":
		return Nonlocal
	case "not":
		return Not
	case "or":
		return Or
	case "pass":
		return Pass
	case "raise":
		return Raise
	case "return":
		return Return
	case "try":
		return Try
	case "while":
		return While
	case "with":
		return With
	case "yield":
		return Yield
	}
	return Name
}

// operator returns the longest operator that starts with the bytes a, b and c,
// and its length.
func operator(a, b, c byte) (Kind, int) {
	orAssign := func(plain, assign Kind) (Kind, int) {
		if b == '=' {
			return assign, 2
		}
		return plain, 1
	}
	orDoubled := func(plain, assign, double, doubleAssign Kind) (Kind, int) {
		switch {
		case b != a:
			return orAssign(plain, assign)
		case c == '=':
			return doubleAssign, 3
		}
		return double, 2
	}
	switch a {
	case ',':
		return Comma, 1
	case ';':
		return Semicolon, 1
	case '~':
		return Tilde, 1
	case '.':
		if b == '.' && c == '.' {
			return Ellipsis, 3
		}
		return Dot, 1
	case ':':
		return orAssign(Colon, ColonEqual)
	case '=':
		return orAssign(Equal, EqualEqual)
	case '!':
		return orAssign(Exclamation, NotEqual)
	case '+':
		return orAssign(Plus, PlusEqual)
	case '-':
		if b == '>' {
			return Arrow, 2
		}
		return orAssign(Minus, MinusEqual)
	case '%':
		return orAssign(Percent, PercentEqual)
	case '&':
		return orAssign(Amper, AmperEqual)
	case '|':
		return orAssign(Bar, BarEqual)
	case '^':
		return orAssign(Caret, CaretEqual)
	case '@':
		return orAssign(At, AtEqual)
	case '*':
		return orDoubled(Star, StarEqual, DoubleStar, DoubleStarEqual)
	case '/':
		return orDoubled(Slash, SlashEqual, DoubleSlash, DoubleSlashEqual)
	case '<':
		if b == '>' {
			return NotEqual, 2
		}
		return orDoubled(Less, LessEqual, LShift, LShiftEqual)
	case '>':
		return orDoubled(Greater, GreaterEqual, RShift, RShiftEqual)
	}
	return Op, 1
}
