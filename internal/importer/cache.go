package importer

import (
	"encoding/binary"
	"io/fs"
	"math/bits"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/frontend/marshal"
	"github.com/krait/krait/frontend/parser"
	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/codes"
)

// The tags of .pyc files. krait reads both kinds and writes only its own.
const (
	ownTag     = host.CacheTag
	cpythonTag = "cpython-313"
)

// cachePath returns where the compiled form of a source file is kept.
func cachePath(t *object.Thread, source, tag string) string {
	folder, file := filepath.Split(source)
	file = strings.TrimSuffix(file, ".py") + "." + tag
	if level := host.ConfigOf(t).Optimize; level > 0 {
		file += ".opt-" + strconv.Itoa(level)
	}
	if prefix := t.Engine.Sys.Get("pycache_prefix").OrNone().Str(); prefix != nil {
		return filepath.Join(prefix.String(), folder[len(filepath.VolumeName(folder)):], file+".pyc")
	}
	return folder + "__pycache__" + string(filepath.Separator) + file + ".pyc"
}

// sourceCode returns the code of a source file, from a cache if one is valid. shown is its co_filename.
func sourceCode(t *object.Thread, path, shown string) (*object.Code, error) {
	if mount, name := host.ConfigOf(t).Mounted(path); mount != nil {
		return mountedCode(t, mount.Files, name, shown)
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, host.Error(t, err, host.Decode(path))
	}
	header := marshal.TimestampHeader(info.ModTime().Unix(), info.Size())
	for _, tag := range [...]string{cpythonTag, ownTag} {
		if code := readCache(t, cachePath(t, path, tag), path, header); code != nil {
			rename(code, shown)
			return object.NewCode(code), nil
		}
	}
	var source []byte
	err = host.Allocate(t, func() (err error) {
		source, err = os.ReadFile(path)
		return err
	})
	if err != nil {
		return nil, host.Error(t, err, host.Decode(path))
	}
	code, err := compile(t, source, shown)
	if err != nil {
		return nil, err
	}
	if forbidden, _ := t.Truth(t.Engine.Sys.Get("dont_write_bytecode").OrNone()); !forbidden {
		if pyc, err := marshal.WritePyc(header, code.Code); err == nil {
			writeCache(cachePath(t, path, ownTag), pyc, info.Mode().Perm())
		}
	}
	return code, nil
}

// mountedCode is sourceCode for files without times, which may have a cache that needs no check.
func mountedCode(t *object.Thread, files fs.FS, name, shown string) (*object.Code, error) {
	pyc, _ := fs.ReadFile(files, host.MountedCache(name))
	if header, err := marshal.ReadHeader(pyc); err == nil && header.Flags == marshal.HashBased && host.ConfigOf(t).Optimize == 0 {
		if code, err := marshal.ReadPyc(pyc); err == nil {
			rename(code, shown)
			return object.NewCode(code), nil
		}
	}
	source, err := fs.ReadFile(files, name)
	if err != nil {
		return nil, host.Error(t, err, object.String(shown))
	}
	return compile(t, source, shown)
}

func compile(t *object.Thread, source []byte, filename string) (*object.Code, error) {
	return codes.Compile(t, source, codes.Options(t, filename, parser.Exec))
}

// readCache returns nil for a cache that is missing, out of date or damaged.
func readCache(t *object.Thread, cache, source string, current marshal.Header) *bytecode.Code {
	pyc, err := os.ReadFile(cache)
	if err != nil {
		return nil
	}
	header, err := marshal.ReadHeader(pyc)
	if err != nil {
		return nil
	}
	if policy := host.ConfigOf(t).CheckHashBasedCaches; header.Flags&marshal.HashBased != 0 {
		current = header
		if policy == "always" || policy != "never" && header.Flags&marshal.CheckSource != 0 {
			text, _ := os.ReadFile(source) // if that fails the hash differs, and compiling reports it
			current.Stamp = sourceHash(uint64(binary.LittleEndian.Uint32(pyc)), text)
		}
	}
	if header != current {
		return nil
	}
	code, _ := marshal.ReadPyc(pyc)
	return code
}

// writeCache replaces a cache in one step. A cache is only a saving, so failures are not reported.
func writeCache(path string, pyc []byte, sourceMode os.FileMode) {
	partial := path + "." + strconv.Itoa(os.Getpid())
	if os.MkdirAll(filepath.Dir(path), 0o777) != nil {
		return
	}
	if os.WriteFile(partial, pyc, sourceMode&0o666|0o200) != nil || os.Rename(partial, path) != nil {
		_ = os.Remove(partial)
	}
}

// rename sets the file of code that has just been read, and of the code within it.
func rename(code *bytecode.Code, filename string) {
	if code.Filename == filename {
		return
	}
	code.Filename = filename
	for _, c := range code.Consts {
		if inner, ok := c.(*bytecode.Code); ok {
			rename(inner, filename)
		}
	}
}

// sourceHash is the stamp of a hash-based .pyc file: SipHash-1-3 under the key (key, 0).
func sourceHash(key uint64, data []byte) (stamp [8]byte) {
	v := [4]uint64{key ^ 0x736f6d6570736575, 0x646f72616e646f6d, key ^ 0x6c7967656e657261, 0x7465646279746573}
	round := func() {
		for _, turn := range [2][2]int{{13, 16}, {17, 21}} {
			v[0], v[2] = v[0]+v[1], v[2]+v[3]
			v[1], v[3] = bits.RotateLeft64(v[1], turn[0])^v[0], bits.RotateLeft64(v[3], turn[1])^v[2]
			v[0], v[2] = v[2], bits.RotateLeft64(v[0], 32)
		}
	}
	absorb := func(block []byte) {
		word := binary.LittleEndian.Uint64(block)
		v[3] ^= word
		round()
		v[0] ^= word
	}
	last := [8]byte{7: byte(len(data))}
	for ; len(data) >= 8; data = data[8:] {
		absorb(data)
	}
	copy(last[:], data)
	absorb(last[:])
	v[2] ^= 0xff
	for range 3 {
		round()
	}
	binary.LittleEndian.PutUint64(stamp[:], v[0]^v[1]^v[2]^v[3])
	return stamp
}
