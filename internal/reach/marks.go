package reach

import "github.com/krait/krait/internal/object"

// Marks is a set of objects, which it does not keep alive: a bit for each word of the pages that
// they lie in. Go's heap does not move. The zero value is empty.
type Marks struct {
	pages    map[uintptr]*page
	last     *page
	lastBase uintptr
}

const (
	pageSize = 1 << 16
	wordSize = 8
)

type page [pageSize / wordSize / 64]uint64

func (m *Marks) bit(address uintptr, create bool) (word *uint64, mask uint64) {
	if base := address &^ (pageSize - 1); base != m.lastBase || m.last == nil {
		if m.last, m.lastBase = m.pages[base], base; m.last == nil {
			if !create {
				return nil, 0
			}
			if m.pages == nil {
				m.pages = map[uintptr]*page{}
			}
			m.last = new(page)
			m.pages[base] = m.last
		}
	}
	i := address % pageSize / wordSize
	return &m.last[i/64], 1 << (i % 64)
}

func (m *Marks) add(address uintptr) bool {
	word, mask := m.bit(address, true)
	fresh := *word&mask == 0
	*word |= mask
	return fresh
}

// Add adds v, and reports whether it is new.
func (m *Marks) Add(v object.Value) bool { return m.add(v.Address()) }

// Has reports whether v was added.
func (m *Marks) Has(v object.Value) bool {
	word, mask := m.bit(v.Address(), false)
	return word != nil && *word&mask != 0
}

// Search marks all that can be reached from the objects that its Walker visits. It passes over
// plain strs and numbers, which neither refer to anything nor have anything to do at death.
type Search struct {
	*Walker
	Marks
	// Count is the number of objects marked.
	Count int
	// Found, unless nil, is told of each of them.
	Found func(object.Value)

	known *Marks
	queue []object.Value
}

// NewSearch returns a search that does not enter the known objects, which may be nil.
func NewSearch(plans *Plans, known *Marks) *Search {
	s := &Search{known: known}
	s.Walker = NewWalker(plans, s.Reach)
	return s
}

// Reach marks v.
func (s *Search) Reach(v object.Value) {
	switch v.Exact() {
	case object.KindNone, object.KindBool, object.KindInt, object.KindFloat, object.KindStr, object.KindBytes:
		return
	}
	if (s.known == nil || !s.known.Has(v)) && s.Add(v) {
		s.queue = append(s.queue, v)
	}
}

// Finish follows the references of all that was marked.
func (s *Search) Finish() {
	for n := len(s.queue); n > 0; n = len(s.queue) {
		v := s.queue[n-1]
		s.queue = s.queue[:n-1]
		if s.Count++; s.Found != nil {
			s.Found(v)
		}
		s.Referents(v)
	}
}
