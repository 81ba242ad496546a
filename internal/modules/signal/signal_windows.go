package signal

import (
	"syscall"

	"github.com/krait/krait/internal/object"
)

var fatalByDefault []syscall.Signal

type intervalTimer struct{}

func (*intervalTimer) set(_, _ float64) (left, interval float64) { return 0, 0 }

func nameOf(number syscall.Signal) string {
	return map[syscall.Signal]string{syscall.SIGINT: "SIGINT", syscall.SIGTERM: "SIGTERM"}[number]
}

func killSelf(syscall.Signal) error { return syscall.EWINDOWS }

func isBlocking(int) (bool, error) { return false, syscall.EWINDOWS }

func initPlatform(*object.Module) {}

func (*intervalTimer) confine(*object.Thread) {}
