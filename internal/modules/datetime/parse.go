package datetime

import (
	"strings"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/wtf8"
)

// scanner reads the formats of ISO 8601 that fromisoformat accepts.
type scanner struct {
	rest string
	bad  bool
}

// digitsAt counts the digits from position i of the rest.
func (s *scanner) digitsAt(i int) (count int) {
	for i+count < len(s.rest) && s.rest[i+count]-'0' <= 9 {
		count++
	}
	return count
}

func (s *scanner) number(digits int) (n int) {
	for i := range digits {
		if i >= len(s.rest) || s.rest[i]-'0' > 9 {
			s.bad = true
			return 0
		}
		n = n*10 + int(s.rest[i]-'0')
	}
	s.rest = s.rest[digits:]
	return n
}

func (s *scanner) skip(c byte) bool {
	found := s.rest != "" && s.rest[0] == c
	if found {
		s.rest = s.rest[1:]
	}
	return found
}

// date reads YYYY-MM-DD, YYYY-Www or YYYY-Www-D, with all the hyphens or none.
func (s *scanner) date(p *parts) {
	year := s.number(4)
	extended := s.skip('-')
	if !s.skip('W') {
		p.year, p.month = year, s.number(2)
		s.bad = s.skip('-') != extended || s.bad
		p.day = s.number(2)
		return
	}
	week, weekday := s.number(2), 1
	// Any character may come before the time, so the count of digits tells whether a weekday does.
	if extended && s.digitsAt(1) == 1 && s.skip('-') || !extended && (s.digitsAt(0) == 1 || s.digitsAt(0)%2 == 0 && s.digitsAt(0) > 0) {
		weekday = s.number(1)
	}
	s.bad = s.bad || p.setISODay(year, week, weekday) != nil
}

// clock reads HH[:MM[:SS]][.fff], with all the colons or none.
func (s *scanner) clock(p *parts) {
	p.hour = s.number(2)
	extended := strings.HasPrefix(s.rest, ":")
	for _, field := range [...]*int{&p.minute, &p.second} {
		if extended && s.skip(':') || !extended && s.digitsAt(0) > 0 {
			*field = s.number(2)
		}
	}
	if s.skip('.') || s.skip(',') {
		count := s.digitsAt(0)
		p.micro = s.number(max(min(count, 6), 1))
		for range 6 - count {
			p.micro *= 10
		}
		s.rest = s.rest[s.digitsAt(0):]
	}
}

// zone reads Z or a signed offset, if there is either.
func (s *scanner) zone(t *object.Thread) (object.Value, error) {
	sign := int64(1)
	switch {
	case s.skip('Z'):
		return utc(), nil
	case s.skip('-'):
		sign = -1
	case !s.skip('+'):
		return object.Nil, nil
	}
	var offset parts
	s.clock(&offset)
	return newZone(t, zoneType, deltaOf(sign*offset.clock()), object.Nil)
}

func (k kind) fromISO(t *object.Thread, cls *object.Type, v object.Value) (_ object.Value, err error) {
	if v.Str() == nil {
		return object.Nil, object.TypeError.Exception("fromisoformat: argument must be str")
	}
	s, p := scanner{rest: v.Str().String()}, parts{}
	hasClock := k.timed()
	if !k.dated() {
		s.skip('T')
	} else if s.date(&p); hasClock && s.rest != "" {
		_, size := wtf8.Decode(s.rest)
		s.rest = s.rest[size:]
	} else {
		hasClock = false
	}
	if hasClock {
		s.clock(&p)
		p.zone, err = s.zone(t)
	}
	switch {
	case s.bad || s.rest != "":
		return object.Nil, object.ValueError.Errorf("Invalid isoformat string: %s", t.Show(v))
	case err != nil:
		return object.Nil, err
	}
	return k.deriveChecked(t, cls, &p)
}
