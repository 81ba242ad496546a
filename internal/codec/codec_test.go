package codec

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"github.com/krait/krait/internal/testenv"
)

type conversion func(input string, h Handler) (string, error)

func whole(decode func(string, Handler, bool) (string, int, error)) conversion {
	return func(src string, h Handler) (string, error) {
		text, _, err := decode(src, h, true)
		return text, err
	}
}

func infallible(f func(string) string) conversion {
	return func(s string, _ Handler) (string, error) { return f(s), nil }
}

func wide(w Wide, order ByteOrder) [2]conversion {
	return [2]conversion{
		func(s string, h Handler) (string, error) { return w.Encode(s, order, h) },
		whole(func(src string, h Handler, final bool) (string, int, error) {
			return w.Decode(src, new(order), h, final)
		}),
	}
}

var codecs = []struct {
	name string
	ways [2]conversion // encode, decode
}{
	{"utf-8", [2]conversion{EncodeUTF8, whole(DecodeUTF8)}},
	{"utf-7", [2]conversion{infallible(EncodeUTF7), whole(DecodeUTF7)}},
	{"utf-16", wide(UTF16, Marked)},
	{"utf-16-be", wide(UTF16, BigEndian)},
	{"utf-32-le", wide(UTF32, LittleEndian)},
	{"ascii", [2]conversion{EncodeASCII, DecodeASCII}},
	{"latin-1", [2]conversion{EncodeLatin1, infallible(DecodeLatin1)}},
	{"raw-unicode-escape", [2]conversion{infallible(EncodeRawUnicodeEscape), whole(DecodeRawUnicodeEscape)}},
	{"unicode-escape", [2]conversion{infallible(EncodeUnicodeEscape), func(src string, h Handler) (string, error) {
		text, _, _, err := DecodeUnicodeEscape(src, h, true)
		return text, err
	}}},
}

var pieces = [2][]string{
	{"a", "+", "-", "\\", "\n", "~", "é", "€", "😀", "\xed\xa0\x80", "\xed\xb2\x80", "\xed\xb0\x80"},
	{
		"a", "+", "-", "2AA", "3A", "AGE", "\\", "u", "x", "U", "N{", "SPACE}", "}", "00", "7", "\x00", "\x00\x00", "\xd8", "\xdc",
		"\xff\xfe", "\xfe\xff", "\xed", "\xa0", "\x80", "\xe0", "\xf0\x9f", "\xf4", "é",
	},
}

func TestRandomInputAgreesWithCPython(t *testing.T) {
	const script = `
import sys
for line in sys.stdin:
    way, name, errors, data = line.split(",")
    data = bytes.fromhex(data)
    try:
        if way == "0": print(data.decode("utf-8", "surrogatepass").encode(name, errors).hex())
        else: print(data.decode(name, errors).encode("utf-8", "surrogatepass").hex())
    except UnicodeError as e: print(e.encoding, e.start, e.end, e.reason)
    except TypeError: print("TypeError")
`
	rng := rand.New(rand.NewPCG(3, 4))
	var questions, answers []string
	for range 20000 {
		c, way, policy := codecs[rng.IntN(len(codecs))], rng.IntN(2), Policy(rng.IntN(int(PolicyCount)))
		input := ""
		for range rng.IntN(7) {
			input += pieces[way][rng.IntN(len(pieces[way]))]
		}
		output, err := c.ways[way](input, policy)
		answer := fmt.Sprintf("%x", output)
		if f, ok := errors.AsType[*Fault](err); ok {
			answer = fmt.Sprintf("%s %d %d %s", f.Encoding, f.Start, f.End, f.Reason)
		} else if err != nil {
			answer = "TypeError"
		}
		questions, answers = append(questions, fmt.Sprintf("%d,%s,%v,%x", way, c.name, policy, input)), append(answers, answer)
	}
	cmd := exec.Command(testenv.CPython(t), "-W", "ignore", "-c", script)
	cmd.Stdin = strings.NewReader(strings.Join(questions, "\n"))
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range strings.Split(string(out), "\n")[:len(answers)] {
		if answers[i] != strings.TrimSpace(want) {
			t.Errorf("%s: got %q, want %q", questions[i], answers[i], want)
		}
	}
}

func TestUnfinishedUTF8IsLeftForLater(t *testing.T) {
	for src, want := range map[string]int{"a\xe2\x82": 1, "a\xed\xa0": 1, "\xffa\xf0": 2, "a\xe0\x80": 3, "é": 2} {
		if _, used, err := DecodeUTF8(src, Replace, false); used != want || err != nil {
			t.Errorf("%q: used %d, want %d (%v)", src, used, want, err)
		}
	}
}
