package krait

import (
	"testing"

	"github.com/krait/krait/internal/testenv"
)

func TestInterpretsWhereExecutableMemoryIsRefused(t *testing.T) {
	if !testenv.RefuseExecutableMemory(t) {
		return
	}
	if stats := checkSource(t, "print(sum([i * i for i in range(100)]))", "328350\n"); stats.Compiled != 0 {
		t.Errorf("%d functions were compiled", stats.Compiled)
	}
}
