// Package hashes has the modules behind hashlib and hmac: _hashlib, _md5, _sha1, _sha2, _sha3
// and _blake2.
//
// It is part of the engine's insides and is not offered as an API.
package hashes

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha3"
	"crypto/sha512"
	"encoding/hex"
	"fmt"
	"hash"
	"strings"

	"github.com/krait/krait/internal/blake2"
	"github.com/krait/krait/internal/object"
)

type algorithm struct {
	name   string
	module string // the module of its own that has it, if any
	start  func() hash.Hash
}

var algorithms = [...]algorithm{
	{"md5", "_md5", md5.New},
	{"sha1", "_sha1", sha1.New},
	{"sha224", "_sha2", sha256.New224},
	{"sha256", "_sha2", sha256.New},
	{"sha384", "_sha2", sha512.New384},
	{"sha512", "_sha2", sha512.New},
	{"sha512_224", "", sha512.New512_224},
	{"sha512_256", "", sha512.New512_256},
	{"sha3_224", "_sha3", func() hash.Hash { return sha3.New224() }},
	{"sha3_256", "_sha3", func() hash.Hash { return sha3.New256() }},
	{"sha3_384", "_sha3", func() hash.Hash { return sha3.New384() }},
	{"sha3_512", "_sha3", func() hash.Hash { return sha3.New512() }},
	{"shake_128", "_sha3", func() hash.Hash { return &shake{*sha3.NewSHAKE128()} }},
	{"shake_256", "_sha3", func() hash.Hash { return &shake{*sha3.NewSHAKE256()} }},
	{"blake2b", "", func() hash.Hash { return blake2.NewB(blake2.Params{Size: 64, Fanout: 1, Depth: 1}) }},
	{"blake2s", "", func() hash.Hash { return blake2.NewS(blake2.Params{Size: 32, Fanout: 1, Depth: 1}) }},
}

// findAlgorithm also knows OpenSSL's spellings, such as SHA-256 and blake2b512.
func findAlgorithm(name string) (*algorithm, error) {
	bare := strings.NewReplacer("sha2-", "sha", "-", "", "_", "", "/", "", "2b512", "2b", "2s256", "2s")
	for _, normalise := range []func(string) string{strings.ToLower, func(s string) string { return bare.Replace(strings.ToLower(s)) }} {
		for i := range algorithms {
			if normalise(algorithms[i].name) == normalise(name) {
				return &algorithms[i], nil
			}
		}
	}
	return nil, unsupportedType.Errorf("unsupported hash type %s", name)
}

// shake is a hash whose size is chosen at the end.
type shake struct{ sha3.SHAKE }

func (*shake) Size() int             { return 0 }
func (*shake) Sum(out []byte) []byte { return out }

func (s *shake) Clone() (hash.Cloner, error) { return &shake{s.SHAKE}, nil }

// digester is a hash object of any of the types.
type digester struct {
	object.Header
	name  string
	state hash.Hash
}

var (
	hashType        = object.NewType[digester]("_hashlib.HASH", object.ObjectType, object.Subclassable)
	shakeType       = object.NewType[digester]("_hashlib.HASHXOF", hashType, object.Subclassable)
	hmacType        = object.NewType[digester]("_hashlib.HMAC", object.ObjectType, 0)
	unsupportedType = object.NewExceptionType("_hashlib.UnsupportedDigestmodError", object.ValueError)
)

func init() {
	hashType.Doc = "A message digest that is being computed."
	hashType.Repr = func(_ *object.Thread, self object.Value) (object.Value, error) {
		return object.String(fmt.Sprintf("<%s %s object @ %#x>", object.As[digester](self).name, self.TypeName(), self.Address())), nil
	}
	hmacType.Repr = func(_ *object.Thread, self object.Value) (object.Value, error) {
		return object.String(fmt.Sprintf("<%s HMAC object @ %#x>", strings.TrimPrefix(object.As[digester](self).name, "hmac-"), self.Address())), nil
	}
	hashType.Define(defineDigester)
	hmacType.Define(defineDigester)
	hmacType.Define(func(d *object.Definition) { d.Methods(object.Fn2("update($self, /, msg)", update)) })
	shakeType.Define(func(d *object.Definition) {
		d.Methods(
			object.Fn2("digest($self, /, length)", squeezer(object.NewBytes)).WithDoc("Return so many bytes of the digest."),
			object.Fn2("hexdigest($self, /, length)", squeezer(hexString)).WithDoc("Return so many bytes of the digest in hexadecimal."),
		)
	})
}

func hexString(sum []byte) object.Value {
	s, content := object.AllocStr(2*len(sum), 2*len(sum))
	hex.Encode(content, sum)
	return s.Value()
}

func defineDigester(d *object.Definition) {
	d.Methods(
		object.Fn2("update($self, obj, /)", update).WithDoc("Add to the message."),
		object.Fn1("digest($self, /)", func(_ *object.Thread, h *digester) (object.Value, error) {
			return object.NewBytes(h.state.Sum(nil)), nil
		}).WithDoc("Return the digest of the message so far."),
		object.Fn1("hexdigest($self, /)", func(_ *object.Thread, h *digester) (object.Value, error) {
			return hexString(h.state.Sum(nil)), nil
		}).WithDoc("Return the digest of the message so far in hexadecimal."),
		object.Fn1("copy($self, /)", func(t *object.Thread, h *digester) (object.Value, error) {
			state, err := h.state.(hash.Cloner).Clone()
			if err != nil {
				return object.Nil, object.ValueError.Exception(err.Error())
			}
			return newDigester(t, h.Class(), h.name, state, object.Nil)
		}).WithDoc("Return an independent copy."),
	)
	object.Field(d, "name", func(h *digester) object.Value { return object.String(h.name) })
	object.Field(d, "digest_size", func(h *digester) object.Value { return object.Int(h.state.Size()) })
	object.Field(d, "block_size", func(h *digester) object.Value { return object.Int(h.state.BlockSize()) })
}

// newDigester returns a hash object that has been given data, unless that is Nil.
func newDigester(t *object.Thread, typ *object.Type, name string, state hash.Hash, data object.Value) (object.Value, error) {
	h := object.New[digester](typ)
	h.name, h.state = name, state
	if !data.IsNil() {
		if _, err := update(t, h, data); err != nil {
			return object.Nil, err
		}
	}
	return h.Value(), nil
}

func (a *algorithm) construct(t *object.Thread, data object.Value, _ bool) (object.Value, error) {
	typ, state := hashType, a.start()
	if state.Size() == 0 {
		typ = shakeType
	}
	return newDigester(t, typ, a.name, state, data)
}

func (a *algorithm) constructor(prefix string) *object.Spec {
	return object.Fn2(prefix+a.name+"(string=b'', *, usedforsecurity=True)", a.construct).WithDoc("Return a new " + a.name + " hash object.")
}

func update(t *object.Thread, h *digester, v object.Value) (object.Value, error) {
	switch {
	case v.Kind() == object.KindStr:
		return object.Nil, object.TypeError.Exception("Strings must be encoded before hashing")
	case v.Type().Buffer == nil:
		return object.Nil, object.TypeError.Exception("object supporting the buffer API required")
	}
	data, err := t.BytesOf(v)
	if err != nil {
		return object.Nil, err
	}
	h.state.Write(data)
	return object.None, nil
}

func squeezer(result func([]byte) object.Value) func(*object.Thread, *digester, int) (object.Value, error) {
	return func(_ *object.Thread, h *digester, length int) (object.Value, error) {
		if length < 0 || length >= 1<<29 {
			return object.Nil, object.ValueError.Exception("length is too large")
		}
		sum, sponge := make([]byte, length), h.state.(*shake).SHAKE
		_, _ = sponge.Read(sum) // never fails
		return result(sum), nil
	}
}

// InitFamily fills _md5, _sha1, _sha2 or _sha3.
func InitFamily(_ *object.Thread, m *object.Module) error {
	for i := range algorithms {
		if a := &algorithms[i]; a.module == m.Name() {
			m.Functions(a.constructor(""))
		}
	}
	m.Set("_GIL_MINSIZE", object.Int(2048))
	return nil
}
