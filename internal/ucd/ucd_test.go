package ucd

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/krait/krait/internal/testenv"
	"github.com/krait/krait/internal/wtf8"
)

func TestLookup(t *testing.T) {
	for name, want := range map[string]rune{
		"latin small letter a": 'a', "NULL": 0, "LINE FEED": '\n', "LATIN CAPITAL LETTER GHA": 0x1A2,
		"HANGUL SYLLABLE GA": 0xAC00, "HANGUL SYLLABLE HIH": 0xD7A3, "CJK UNIFIED IDEOGRAPH-2EBF0": 0x2EBF0,
		"": -1, "HANGUL SYLLABLE G": -1, "CJK UNIFIED IDEOGRAPH-0041": -1, "KEYCAP DIGIT ONE": -1, "ſPACE": -1,
	} {
		if r, ok := Lookup(name); ok != (want >= 0) || ok && r != want {
			t.Errorf("Lookup(%q) = %#x, %v", name, r, ok)
		}
	}
	if chars, _ := LookupSequence("KEYCAP DIGIT ONE"); chars != "1\uFE0F\u20E3" {
		t.Errorf("KEYCAP DIGIT ONE is %+q", chars)
	}
}

func TestAgreesWithCPython(t *testing.T) {
	const script = `
import unicodedata as u
for i in [*range(0x2200), *range(0x2200, 0x110000, 97)]:
    c = chr(i)
    if u.category(c) == "Cs": continue
    texts = [c.upper(), c.lower(), c.title(), c.casefold()]
    texts += [u.normalize(form, "a" + c + "\u0301\u0323") for form in ("NFD", "NFC", "NFKD", "NFKC")]
    print(i, u.name(c, ""), u.category(c), u.bidirectional(c), u.east_asian_width(c), u.combining(c),
          u.digit(c, -1), u.decomposition(c), u.ucd_3_2_0.category(c), *(t.encode().hex() for t in texts))
`
	out, err := exec.Command(testenv.CPython(t), "-c", script).Output()
	if err != nil {
		t.Fatal(err)
	}
	for want := range strings.Lines(string(out)) {
		var r rune
		if _, err := fmt.Sscan(want, &r); err != nil {
			t.Fatal(err)
		}
		db := Current
		got := fmt.Sprintln(r, Name(r), db.Category(r), db.Bidirectional(r), db.EastAsianWidth(r), db.Combining(r),
			db.DigitValue(r), db.Decomposition(r), Legacy.Category(r))
		got = strings.TrimSuffix(got, "\n")
		for _, c := range []Case{UpperCase, LowerCase, TitleCase, FoldCase} {
			got += fmt.Sprintf(" %x", c.Append(nil, r))
		}
		for _, form := range []Form{NFD, NFC, NFKD, NFKC} {
			got += fmt.Sprintf(" %x", Normalize(form, "a"+wtf8.FromRune(r)+"\u0301\u0323"))
		}
		if got != strings.TrimRight(want, "\r\n") {
			t.Fatalf("got  %s\nwant %s", got, want)
		}
		if back, ok := Lookup(Name(r)); Name(r) != "" && (!ok || back != r) {
			t.Fatalf("%s looks up as %#x", Name(r), back)
		}
	}
}
