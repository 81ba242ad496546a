package host

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// Mount makes files that are not on disk appear under a path, to imports, open, stat and listdir.
type Mount struct {
	Path  string
	Files fs.FS
	// Zip says that Path is a zip with those files, so that zipimport can read them too.
	Zip bool
}

// Mounted returns the mount that a path is in, or nil, and the path's name there.
func (c *Config) Mounted(path string) (*Mount, string) {
	for i := range c.Mounts {
		if rest, ok := strings.CutPrefix(path, c.Mounts[i].Path); ok && (rest == "" || os.IsPathSeparator(rest[0])) {
			return &c.Mounts[i], filepath.ToSlash(filepath.Clean("." + rest))
		}
	}
	return nil, ""
}

// MountedCache returns the name of the .pyc file for a source file in a mount.
func MountedCache(source string) string {
	folder, file := path.Split(source)
	return folder + "__pycache__/" + strings.TrimSuffix(file, ".py") + "." + CacheTag + ".pyc"
}

// Stat describes a file on disk or in a mount.
func (c *Config) Stat(path string) (fs.FileInfo, error) {
	if m, name := c.Mounted(path); m != nil {
		return fs.Stat(m.Files, name)
	}
	if !c.may(Files) {
		return nil, fs.ErrPermission
	}
	return os.Stat(path)
}

// ReadFile reads a file on disk or in a mount.
func (c *Config) ReadFile(path string) ([]byte, error) {
	if m, name := c.Mounted(path); m != nil {
		return fs.ReadFile(m.Files, name)
	}
	if !c.may(Files) {
		return nil, fs.ErrPermission
	}
	return os.ReadFile(path)
}

// OpenFile is Open for a path that may be in a mount, for which it opens a copy.
func (c *Config) OpenFile(path string, flags int) (int, error) {
	m, name := c.Mounted(path)
	if m == nil || name == "." || flags&(os.O_WRONLY|os.O_RDWR) != 0 {
		return Open(path, flags)
	}
	content, err := fs.ReadFile(m.Files, name)
	if err != nil {
		return 0, err
	}
	return openCopy(content, flags)
}

func openTemporaryCopy(content []byte, flags int) (int, error) {
	twin, err := os.CreateTemp("", "krait-")
	if err != nil {
		return 0, err
	}
	defer os.Remove(twin.Name())
	defer twin.Close()
	if _, err := twin.Write(content); err != nil {
		return 0, err
	}
	return Open(twin.Name(), flags)
}
