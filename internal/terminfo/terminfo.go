// Package terminfo stands in for the part of curses that the library's line
// editor uses. It describes one terminal, the ANSI one that all emulate today.
//
// It is part of the engine's insides and is not offered as an API.
package terminfo

import (
	"strconv"
	"strings"

	"github.com/krait/krait/internal/object"
)

var errorType = object.NewExceptionType("_pyrepl.curses.error", object.ExceptionType)

// capabilities pairs terminfo's names with their sequences; ^ stands for escape.
const capabilities = " bel=\a civis=^[?25l cnorm=^[?25h clear=^[H^[2J el=^[K ind=\n ri=^M rmkx=^[?1l^> smkx=^[?1h^=" +
	" cub1=\b cud1=\n cuf1=^[C cuu1=^[A cub=^[%dD cud=^[%dB cuf=^[%dC cuu=^[%dA cup=^[%i%d;%dH dch1=^[P dch=^[%dP ich=^[%d@" +
	" kcub1=^OD kcud1=^OB kcuf1=^OC kcuu1=^OA kent=^OM kich1=^[2~ kdch1=^[3~ kpp=^[5~ knp=^[6~ kf1=^OP kf2=^OQ kf3=^OR kf4=^OS "

// Module returns the stand-in, for the terminal that the TERM variable names.
func Module(name, term string) *object.Module {
	table := capabilities + "khome=^OH kend=^OF "
	if strings.HasPrefix(term, "screen") || strings.HasPrefix(term, "tmux") || term == "linux" {
		table = capabilities + "khome=^[1~ kend=^[4~ "
	}
	m := object.NewModule(name)
	m.Types(errorType)
	m.Functions(
		object.Fn2("setupterm(term=None, fd=-1)", func(*object.Thread, object.Value, int) (object.Value, error) { return object.None, nil }),
		object.Fn1("tigetstr(capname, /)", func(_ *object.Thread, name string) (object.Value, error) {
			_, rest, found := strings.Cut(table, " "+name+"=")
			if !found {
				return object.None, nil
			}
			sequence, _, _ := strings.Cut(rest, " ")
			return object.BytesFromString(strings.ReplaceAll(sequence, "^", "\x1b")), nil
		}),
		object.Fn3("tparm(str, i1=0, i2=0, /)", func(_ *object.Thread, sequence []byte, first, second int) (object.Value, error) {
			return object.BytesFromString(fill(string(sequence), first, second)), nil
		}),
	)
	return m
}

// fill puts numbers into a sequence; after %i they count from one.
func fill(sequence string, numbers ...int) string {
	base := strings.Count(sequence, "%i")
	sequence = strings.ReplaceAll(sequence, "%i", "")
	for _, n := range numbers {
		sequence = strings.Replace(sequence, "%d", strconv.Itoa(n+base), 1)
	}
	return sequence
}
