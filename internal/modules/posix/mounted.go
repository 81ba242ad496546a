//go:build unix

package posix

import (
	"hash/crc32"
	"io/fs"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
)

// mountedFile is a file or a folder that is not on disk, such as one packed into the executable.
type mountedFile struct {
	mount *host.Mount
	name  string
}

// mounted returns nil for a file that the operating system knows, which the zip behind a mount is.
func (a *arguments) mounted(file target) *mountedFile {
	mount, name := host.ConfigOf(a.t).Mounted(file.path)
	if mount == nil || mount.Zip && name == "." {
		return nil
	}
	return &mountedFile{mount, name}
}

// inspected is mounted for stat and listdir, which a guest may use on mounted files, as importlib
// must. For any others it needs access.
func (a *arguments) inspected(file target) *mountedFile {
	mounted, wanted := a.mounted(file), host.Files
	if file.isFD {
		wanted = host.Descriptors
	}
	if mounted == nil {
		a.fail(host.Require(a.t, wanted, file.given.OrNone()))
	}
	return mounted
}

// stat gives the file the owner and the times of its zip, if it is in one.
func (m *mountedFile) stat(st *unix.Stat_t) error {
	info, err := fs.Stat(m.mount.Files, m.name)
	if err != nil {
		return unix.ENOENT
	}
	if m.mount.Zip {
		_ = unix.Stat(m.mount.Path, st) // the file can be read without those
	}
	st.Mode, st.Nlink, st.Size = unix.S_IFREG|0o644, 1, info.Size()
	st.Ino ^= uint64(crc32.ChecksumIEEE([]byte(m.name))) << 32
	if info.IsDir() {
		st.Mode = unix.S_IFDIR | 0o755
	}
	return nil
}

func (m *mountedFile) allows(mode int) bool {
	info, err := fs.Stat(m.mount.Files, m.name)
	return err == nil && mode&unix.W_OK == 0 && (mode&unix.X_OK == 0 || info.IsDir())
}

func (m *mountedFile) entries() ([]fs.DirEntry, error) {
	if info, err := fs.Stat(m.mount.Files, m.name); err != nil {
		return nil, unix.ENOENT
	} else if !info.IsDir() {
		return nil, unix.ENOTDIR
	}
	return fs.ReadDir(m.mount.Files, m.name)
}
