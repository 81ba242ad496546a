package fmtplan

const (
	cacheSets = 128
	// maxCached is the length of the longest template that is worth keeping alive.
	maxCached = 8 << 10
)

// Cache keeps the plans of recent templates, two for each hash. The zero Cache is empty.
type Cache struct{ sets *[cacheSets][2]cached }

type cached struct {
	template string
	syntax   Syntax
	plan     *Plan
}

// Get returns the plan for a template, given any hash of it.
func (c *Cache) Get(syntax Syntax, template string, hash int64) *Plan {
	if c.sets == nil {
		c.sets = new([cacheSets][2]cached)
	}
	set := &c.sets[uint64(hash)%cacheSets]
	for i := range set {
		if e := &set[i]; e.plan != nil && e.syntax == syntax && e.template == template {
			return e.plan
		}
	}
	var plan *Plan
	if syntax == Braces {
		plan = ParseBraces(template)
	} else {
		plan = ParsePercent(template, syntax == BytesPercent)
	}
	if len(template) <= maxCached {
		set[0], set[1] = cached{template, syntax, plan}, set[0]
	}
	return plan
}
