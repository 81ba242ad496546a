package native

import (
	"strings"
	"testing"

	"github.com/krait/krait/internal/testenv"
)

func TestRefusedMemoryIsAnError(t *testing.T) {
	if !testenv.RefuseExecutableMemory(t) {
		return
	}
	if err := Supported(); err == nil || !strings.Contains(err.Error(), "native code needs") && !strings.Contains(err.Error(), "executable memory is refused") {
		t.Errorf("Supported() = %v", err)
	}
	var m Memory
	if _, err := m.Install([]byte{0}); err == nil || m.Used() != 0 {
		t.Errorf("Install gave %v and holds %d bytes", err, m.Used())
	}
}
