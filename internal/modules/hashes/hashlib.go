package hashes

import (
	"crypto/hmac"
	"crypto/pbkdf2"
	"crypto/subtle"
	"hash"
	"math"
	"strings"

	"golang.org/x/crypto/scrypt"

	"github.com/krait/krait/internal/object"
)

const constructorPrefix = "openssl_"

// InitHashlib fills _hashlib.
func InitHashlib(t *object.Thread, m *object.Module) error {
	names := object.NewList()
	for i := range algorithms {
		if a := &algorithms[i]; a.module != "" {
			m.Functions(a.constructor(constructorPrefix))
		}
		names.Append(object.String(algorithms[i].name))
	}
	m.Types(hashType, shakeType, hmacType, unsupportedType)
	m.Functions(
		object.Fn3("new(name, string=b'', *, usedforsecurity=True)", newByName).WithDoc("Return a new hash object for the named algorithm."),
		object.Fn3("hmac_new(key, msg=b'', digestmod=?)", newHMAC).WithDoc("Return a new HMAC object."),
		object.Fn3("hmac_digest(key, msg, digest)", hmacDigest).WithDoc("Return the HMAC of a message."),
		object.Fn2("compare_digest(a, b, /)", compareDigest).WithDoc("Return a == b, in a time that does not depend on their content."),
		object.Fn5("pbkdf2_hmac(hash_name, password, salt, iterations, dklen=None)", derivePBKDF2).WithDoc("Derive a key by PBKDF2."),
		object.Fn7("scrypt(password, *, salt, n, r, p, maxmem=0, dklen=64)", deriveScrypt).WithDoc("Derive a key by scrypt."),
		object.Fn0("get_fips_mode()", func(*object.Thread) (object.Value, error) { return object.Int(0), nil }),
	)
	set, err := t.Call(object.FrozenSetType.Value(), names.Value())
	if err == nil {
		m.Set("openssl_md_meth_names", set)
	}
	return err
}

func newByName(t *object.Thread, name string, data object.Value, forSecurity bool) (object.Value, error) {
	a, err := findAlgorithm(name)
	if err != nil {
		return object.Nil, err
	}
	return a.construct(t, data, forSecurity)
}

// keyedAlgorithm finds an algorithm of fixed size by its name or by its constructor in _hashlib.
func keyedAlgorithm(t *object.Thread, v object.Value) (a *algorithm, err error) {
	if name := v.Str(); name != nil {
		a, err = findAlgorithm(name.String())
	} else if v.Kind() == object.KindBuiltin {
		if name, ok := strings.CutPrefix(object.As[object.Builtin](v).Spec.Name, constructorPrefix); ok {
			a, err = findAlgorithm(name)
		}
	}
	if err == nil && (a == nil || strings.HasPrefix(a.name, "shake")) {
		err = unsupportedType.Errorf("Unsupported digestmod %s", t.Show(v))
	}
	return a, err
}

func newHMAC(t *object.Thread, key []byte, message, digest object.Value) (object.Value, error) {
	if digest.IsNil() {
		return object.Nil, object.TypeError.Exception("Missing required parameter 'digestmod'.")
	}
	a, err := keyedAlgorithm(t, digest)
	if err != nil {
		return object.Nil, err
	}
	if message.IsNone() {
		message = object.Nil
	}
	return newDigester(t, hmacType, "hmac-"+a.name, hmac.New(a.start, key), message)
}

func hmacDigest(t *object.Thread, key, message []byte, digest object.Value) (object.Value, error) {
	a, err := keyedAlgorithm(t, digest)
	if err != nil {
		return object.Nil, err
	}
	mac := hmac.New(a.start, key)
	mac.Write(message)
	return object.NewBytes(mac.Sum(nil)), nil
}

func compareDigest(t *object.Thread, a, b object.Value) (object.Value, error) {
	if x, y := a.Str(), b.Str(); x != nil && y != nil {
		if !x.IsASCII() || !y.IsASCII() {
			return object.Nil, object.TypeError.Exception("comparing strings with non-ASCII characters is not supported")
		}
		a, b = object.BytesFromString(x.String()), object.BytesFromString(y.String())
	}
	if a.Type().Buffer == nil && b.Type().Buffer == nil {
		return object.Nil, object.TypeError.Errorf("unsupported operand types(s) or combination of types: '%s' and '%s'", a.TypeName(), b.TypeName())
	}
	x, err := t.BytesOf(a)
	if err != nil {
		return object.Nil, err
	}
	y, err := t.BytesOf(b)
	if err != nil {
		return object.Nil, err
	}
	return object.Bool(subtle.ConstantTimeCompare(x, y) == 1), nil
}

// derive runs a slow key derivation while other threads run.
func derive(t *object.Thread, f func() ([]byte, error)) (object.Value, error) {
	var key []byte
	var err error
	if t.Blocking(func() { key, err = f() }); err != nil {
		return object.Nil, object.ValueError.Exception(err.Error())
	}
	return object.NewBytes(key), nil
}

func derivePBKDF2(t *object.Thread, name string, password, salt []byte, iterations int, size object.Value) (object.Value, error) {
	a, err := keyedAlgorithm(t, object.String(name))
	if err != nil {
		return object.Nil, err
	}
	length := a.start().Size()
	if !size.IsNone() {
		length, err = t.AsInt(size)
	}
	switch {
	case err != nil:
		return object.Nil, err
	case iterations < 1:
		return object.Nil, object.ValueError.Exception("iteration value must be greater than 0.")
	case iterations > math.MaxInt32:
		return object.Nil, object.OverflowError.Exception("iteration value is too great.")
	case length < 1:
		return object.Nil, object.ValueError.Exception("key length must be greater than 0.")
	case length > math.MaxInt32:
		return object.Nil, object.OverflowError.Exception("key length is too great.")
	}
	return derive(t, func() ([]byte, error) {
		return pbkdf2.Key[hash.Hash](a.start, string(password), salt, iterations, length)
	})
}

func deriveScrypt(t *object.Thread, password, salt []byte, n, r, p, maxMemory, length int) (object.Value, error) {
	const defaultMemory = 32 << 20
	if maxMemory == 0 {
		maxMemory = defaultMemory
	}
	switch {
	case n < 0 || r < 0 || p < 0:
		return object.Nil, object.TypeError.Exception("n, r and p are required and must be unsigned ints")
	case n < 2 || n&(n-1) != 0:
		return object.Nil, object.ValueError.Exception("n must be a power of 2.")
	case maxMemory < 0 || maxMemory > math.MaxInt32:
		return object.Nil, object.ValueError.Errorf("maxmem must be positive and smaller than %d", math.MaxInt32)
	case length <= 0 || length > math.MaxInt32:
		return object.Nil, object.ValueError.Errorf("dklen must be greater than 0 and smaller than %d", math.MaxInt32)
	case r == 0 || p == 0 || 128*float64(r)*(float64(n)+float64(p)+2) > float64(maxMemory):
		return object.Nil, object.ValueError.Exception("Invalid parameter combination for n, r, p, maxmem.")
	}
	return derive(t, func() ([]byte, error) { return scrypt.Key(password, salt, n, r, p, length) })
}
