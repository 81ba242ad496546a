package lower

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/ir"
	"github.com/krait/krait/ir/ssa"
)

var (
	dictItemHelper = ssa.NewHelper(func(t *object.Thread, d *object.Dict, key object.Value) (object.Value, error) { return d.Item(t, key) })
	dictGetHelper  = ssa.NewHelper(func(t *object.Thread, d *object.Dict, key, fallback object.Value) (object.Value, error) {
		v, err := d.Get(t, key)
		if v.IsNil() {
			v = fallback
		}
		return v, err
	})
	dictSetHelper = ssa.NewHelper(func(t *object.Thread, d *object.Dict, key, v object.Value) (object.Value, error) {
		return object.None, d.Set(t, key, v)
	})
	dictContainsHelper = ssa.NewHelper(func(t *object.Thread, d *object.Dict, key object.Value) (object.Value, error) {
		i, _, err := d.Find(t, key)
		return object.Bool(i >= 0), err
	})
)

func (b *builder) callDict(h *ssa.Helper, dict val, args ...val) val {
	return b.callGo(h, append(words(dict.p), b.boxAll(args...)...)...)
}

func (b *builder) dictItem(dict, key val) { b.give(b.callDict(dictItemHelper, dict, key)) }

func (b *builder) setDictItem(dict, key, v val) { b.give(b.callDict(dictSetHelper, dict, key, v)) }

func (b *builder) lowerContains() {
	container, key := b.get(b.in.A), b.get(b.in.B)
	if b.amongConstantStrs(container, key) {
		return
	}
	b.dispatchOr(container, b.in.Seen[0], ir.Dict|ir.Str, func(container val, kind ir.Kinds) {
		if kind == ir.Dict {
			b.complete(b.callDict(dictContainsHelper, container, key))
		} else {
			b.strContains(container)
		}
	}, b.special)
}
