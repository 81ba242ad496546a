package object

// cache is a table in which each hash has one slot. It starts small, so that an engine which runs
// only a few lines is cheap to make.
type cache[T any] struct {
	slots  []T
	misses int
}

const smallCache, largeCache = 64, 1024

func newCache[T any]() cache[T] { return cache[T]{slots: make([]T, smallCache)} }

func (c *cache[T]) at(hash uint64) *T { return &c.slots[hash&uint64(len(c.slots)-1)] }

// fill stores what a look-up has missed.
func (c *cache[T]) fill(hash uint64, entry T) T {
	if c.misses++; c.misses == smallCache {
		c.slots = make([]T, largeCache)
	}
	*c.at(hash) = entry
	return entry
}
