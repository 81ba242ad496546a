package hashes

import (
	"fmt"
	"hash"
	"math"
	"strings"
	"sync"

	"github.com/krait/krait/internal/blake2"
	"github.com/krait/krait/internal/object"
)

// variant is BLAKE2b or BLAKE2s.
type variant struct {
	typ       *object.Type
	size      int // of the longest digest and key; salt and personalisation have a quarter of it
	maxOffset uint64
	start     func(blake2.Params) hash.Cloner
}

var variants = [...]variant{
	{object.NewType[digester]("_blake2.blake2b", object.ObjectType, 0), 64, math.MaxUint64, blake2.NewB},
	{object.NewType[digester]("_blake2.blake2s", object.ObjectType, 0), 32, 1<<48 - 1, blake2.NewS},
}

func (v *variant) limits(set func(name string, limit object.Value)) {
	set("SALT_SIZE", object.Int(v.size/4))
	set("PERSON_SIZE", object.Int(v.size/4))
	set("MAX_KEY_SIZE", object.Int(v.size))
	set("MAX_DIGEST_SIZE", object.Int(v.size))
}

func init() {
	for i := range variants {
		v := &variants[i]
		v.typ.Doc = "Return a new BLAKE2 hash object."
		v.typ.New = func(t *object.Thread, cls object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
			return constructors()[i].Call(t, cls, args, kw)
		}
		v.typ.Define(defineDigester)
		v.typ.Define(func(d *object.Definition) { v.limits(d.Set) })
	}
}

var constructors = sync.OnceValue(func() (specs [len(variants)]*object.Spec) {
	for i := range variants {
		v := &variants[i]
		specs[i] = object.FnN(fmt.Sprintf("%s($type, data=b'', /, *, key=b'', salt=b'', person=b'', digest_size=%d, fanout=1, depth=1, "+
			"node_depth=0, inner_size=0, leaf_size=0, node_offset=0, last_node=False, usedforsecurity=True)", v.typ.Name, v.size), v.construct)
	}
	return specs
})

// InitBlake2 fills _blake2.
func InitBlake2(_ *object.Thread, m *object.Module) error {
	for i := range variants {
		v := &variants[i]
		m.Types(v.typ)
		v.limits(func(name string, limit object.Value) { m.Set(strings.ToUpper(v.typ.Name)+"_"+name, limit) })
	}
	m.Set("_GIL_MINSIZE", object.Int(2048))
	return nil
}

// paramReader converts parameters in turn and keeps the first error.
type paramReader struct {
	t      *object.Thread
	params []object.Value
	err    error
}

func (r *paramReader) next() (v object.Value, ok bool) {
	v, r.params = r.params[0], r.params[1:]
	return v, r.err == nil
}

func (r *paramReader) bytes(name string, limit int) (data []byte) {
	if v, ok := r.next(); ok {
		if data, r.err = r.t.BytesOf(v); len(data) > limit {
			r.err = object.ValueError.Errorf("maximum %s length is %d bytes", name, limit)
		}
	}
	return data
}

func (r *paramReader) small(name string, low, high int, unit string) (n int) {
	if v, ok := r.next(); ok {
		if n, r.err = r.t.AsInt(v); r.err == nil && (n < low || n > high) {
			r.err = object.ValueError.Errorf("%s must be between %d and %d%s", name, low, high, unit)
		}
	}
	return n
}

func (r *paramReader) unsigned(name string, limit uint64) uint64 {
	v, ok := r.next()
	if ok {
		v, r.err = r.t.Index(v)
	}
	switch {
	case r.err != nil:
	case v.Sign() < 0:
		r.err = object.ValueError.Exception("value must be positive")
	case v.BigInt() != nil || v.Payload() > limit:
		r.err = object.OverflowError.Errorf("%s is too large", name)
	}
	return v.Payload()
}

func (v *variant) construct(t *object.Thread, _ object.Value, params []object.Value) (object.Value, error) {
	r := paramReader{t: t, params: params[1:]}
	p := blake2.Params{
		Key: r.bytes("key", v.size), Salt: r.bytes("salt", v.size/4), Person: r.bytes("person", v.size/4),
		Size:   r.small("digest_size", 1, v.size, " bytes"),
		Fanout: byte(r.small("fanout", 0, 255, "")), Depth: byte(r.small("depth", 1, 255, "")),
		NodeDepth: byte(r.small("node_depth", 0, 255, "")), InnerSize: byte(r.small("inner_size", 0, v.size, "")),
		LeafSize: uint32(r.unsigned("leaf_size", math.MaxUint32)), NodeOffset: r.unsigned("node_offset", v.maxOffset),
	}
	if last, ok := r.next(); ok {
		p.LastNode, r.err = t.Truth(last)
	}
	if r.err != nil {
		return object.Nil, r.err
	}
	return newDigester(t, v.typ, v.typ.Name, v.start(p), params[0])
}
