package xmlpush

import (
	"fmt"
	"strings"
	"testing"
)

// trace parses doc in pieces of the given size, and lists its elements, text and error.
func trace(doc string, size int) string {
	var b strings.Builder
	p := New()
	p.Namespaces, p.Separator = true, "}"
	p.Wanted[StartElement], p.Wanted[EndElement], p.Wanted[CharacterData] = true, true, true
	p.Report = func(e Event, args ...any) (bool, error) {
		switch e {
		case StartElement:
			fmt.Fprintf(&b, "<%s%v>", args[0], args[1].(Attributes).List)
		case EndElement:
			b.WriteString("</>")
		default:
			b.WriteString(args[0].(string))
		}
		return true, nil
	}
	for {
		n := min(size, len(doc))
		if err := p.Feed([]byte(doc[:n]), n == len(doc)); err != nil {
			return fmt.Sprintf("%v at %d:%d", err, p.Position().Line, p.Position().Column)
		} else if doc = doc[n:]; doc == "" {
			return b.String()
		}
	}
}

var documents = []struct{ doc, want string }{
	{"<a b='1&lt;\n2'>x\r\n&#233;<![CDATA[<]]]><c/></a>", "<a[{b 1< 2}]>x\né<]<c[]></></>"},
	{`<a xmlns="u" xmlns:p="v" p:b="1"><p:c/></a>`, "<u}a[{v}b 1}]><v}c[]></></>"},
	{`<!DOCTYPE a [<!ENTITY e "<b>é</b>"><!ATTLIST b c CDATA "d"><!ELEMENT a (b|c)*>]><a>&e;</a>`, "<a[]><b[{c d}]>é</></>"},
	{"<?xml version='1.0' encoding='iso-8859-1'?><a>\xe9</a>", "<a[]>é</>"},
	{"\xff\xfe<\x00a\x00/\x00>\x00", "<a[]></>"},
	{"", "no element found at 1:0"},
	{"foobar<", "not well-formed (invalid token) at 1:6"},
	{"<a>\n</b>", "mismatched tag at 2:2"},
	{"<a b='' b=''/>", "duplicate attribute at 1:8"},
	{"<a/><b/>", "junk after document element at 1:4"},
	{"<a>&e;</a>", "undefined entity at 1:3"},
	{"<p:a/>", "unbound prefix at 1:0"},
	{"<a><b", "unclosed token at 1:3"},
	{`<!DOCTYPE a [<!ENTITY e "&e;">]><a>&e;</a>`, "recursive entity reference at 1:35"},
}

func TestDocumentsInAnyPieces(t *testing.T) {
	for _, c := range documents {
		for _, size := range []int{1, 2, 7, 1000} {
			if got := trace(c.doc, size); got != c.want {
				t.Errorf("%q in pieces of %d:\n got %q\nwant %q", c.doc, size, got, c.want)
			}
		}
	}
}

func TestRunawayExpansionIsRefused(t *testing.T) {
	doc := `<!DOCTYPE a [<!ENTITY e0 "` + strings.Repeat("x", 1000) + `">`
	for i := range 9 {
		doc += fmt.Sprintf(`<!ENTITY e%d "%s">`, i+1, strings.Repeat(fmt.Sprintf("&e%d;", i), 10))
	}
	if got := trace(doc+"]><a>&e9;</a>", 1<<20); !strings.HasPrefix(got, ErrAmplificationLimitBreach.Error()) {
		t.Errorf("got %.80s", got)
	}
}

func FuzzPiecesDoNotMatter(f *testing.F) {
	for _, c := range documents {
		f.Add(c.doc)
	}
	f.Fuzz(func(t *testing.T, doc string) {
		whole, pieces := trace(doc, len(doc)), trace(doc, 3)
		if strings.HasPrefix(whole+pieces, "<") && whole != pieces {
			t.Errorf("whole: %q\npieces: %q", whole, pieces)
		}
	})
}
