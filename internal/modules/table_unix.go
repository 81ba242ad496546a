//go:build unix

package modules

import (
	"github.com/krait/krait/internal/modules/accounts"
	"github.com/krait/krait/internal/modules/errno"
	"github.com/krait/krait/internal/modules/fcntl"
	"github.com/krait/krait/internal/modules/mmap"
	"github.com/krait/krait/internal/modules/multiprocessing"
	"github.com/krait/krait/internal/modules/posix"
	"github.com/krait/krait/internal/modules/selects"
	"github.com/krait/krait/internal/modules/socket"
	"github.com/krait/krait/internal/modules/sysconfig"
)

func init() {
	Table = append(Table, []Entry{
		{"_multiprocessing", multiprocessing.Init},
		{"_posixshmem", multiprocessing.InitSharedMemory},
		{"_posixsubprocess", posix.InitSubprocess},
		{"_socket", socket.Init},
		{sysconfig.DataName, sysconfig.Init},
		{"errno", errno.Init},
		{"fcntl", fcntl.Init},
		{"grp", accounts.InitGroups},
		{"mmap", mmap.Init},
		{"posix", posix.Init},
		{"pwd", accounts.InitUsers},
		{"resource", fcntl.InitResource},
		{"select", selects.Init},
		{"termios", fcntl.InitTermios},
	}...)
}
