// Package locale is the module _locale. Without a C library there are only the C locale and its
// UTF-8 variant.
//
// It is part of the engine's insides and is not offered as an API.
package locale

import (
	"strings"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/object"
)

var localeError = object.NewExceptionType("locale.Error", object.ExceptionType)

// categories are in the order of their numbers. LC_ALL comes next.
var categories = [...]string{"LC_CTYPE", "LC_NUMERIC", "LC_TIME", "LC_COLLATE", "LC_MONETARY", "LC_MESSAGES"}

const (
	all        = len(categories)
	noValue    = 127 // CHAR_MAX
	codeset    = 14
	userLocale = "C.UTF-8"
)

type settings [len(categories)]string

// Init fills the module.
func Init(t *object.Thread, m *object.Module) error {
	s := object.State[settings](t)
	for i, name := range categories {
		m.Set(name, object.Int(i))
		s[i] = "C"
	}
	s[0] = userLocale
	m.Types(localeError)
	host.SetConstants(m, map[string]int{"LC_ALL": all, "CHAR_MAX": noValue, "CODESET": codeset})
	m.Functions(
		object.Fn2("setlocale(category, locale=None, /)", set),
		object.Fn0("localeconv()", conventions),
		object.Fn0("getencoding()", func(*object.Thread) (object.Value, error) { return object.String("UTF-8"), nil }),
		object.Fn1("nl_langinfo(key, /)", func(_ *object.Thread, key int) (object.Value, error) {
			if key != codeset {
				return object.Nil, object.ValueError.Exception("unsupported langinfo constant")
			}
			return object.String("UTF-8"), nil
		}),
		object.Fn2("strcoll(os1, os2, /)", func(_ *object.Thread, a, b string) (object.Value, error) {
			return object.Int(strings.Compare(a, b)), nil
		}),
		object.Fn1("strxfrm(string, /)", func(_ *object.Thread, s *object.Str) (object.Value, error) { return s.Exact().Value(), nil }),
	)
	return nil
}

func set(t *object.Thread, category int, locale *object.Str) (object.Value, error) {
	s := object.State[settings](t)
	if category < 0 || category > all {
		return object.Nil, localeError.Exception("locale query failed")
	}
	if locale != nil {
		changed := *s
		for i := range categories {
			if category != all && category != i {
				continue
			}
			if changed[i] = resolve(locale.String(), categories[i]); changed[i] == "" {
				return object.Nil, localeError.Exception("unsupported locale setting")
			}
		}
		*s = changed
	}
	if category != all {
		return object.String(s[category]), nil
	}
	parts, uniform := make([]string, len(s)), true
	for i, name := range s {
		parts[i], uniform = categories[i]+"="+name, uniform && name == s[0]
	}
	if uniform {
		return object.String(s[0]), nil
	}
	return object.String(strings.Join(parts, ";")), nil
}

// resolve returns the locale that a request means for a category, or "" if there is no such locale.
func resolve(request, category string) string {
	if _, rest, composite := strings.Cut(request, category+"="); composite {
		request, _, _ = strings.Cut(rest, ";")
	}
	switch request {
	case "":
		return userLocale
	case "C", "POSIX":
		return "C"
	case userLocale, "C.utf8":
		return request
	}
	return ""
}

func conventions(*object.Thread) (object.Value, error) {
	d := object.NewDict()
	for name := range strings.FieldsSeq("int_curr_symbol currency_symbol mon_decimal_point mon_thousands_sep positive_sign negative_sign thousands_sep") {
		d.SetString(name, object.EmptyStr.Value())
	}
	for name := range strings.FieldsSeq("int_frac_digits frac_digits p_cs_precedes p_sep_by_space n_cs_precedes n_sep_by_space p_sign_posn n_sign_posn") {
		d.SetString(name, object.Int(noValue))
	}
	d.SetString("decimal_point", object.String("."))
	d.SetString("grouping", object.NewList().Value())
	d.SetString("mon_grouping", object.NewList().Value())
	return d.Value(), nil
}
