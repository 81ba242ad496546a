package native

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// A hardened service may forbid making memory executable. That cannot be undone,
// so the test runs in a process of its own.
func TestRefusedMemoryIsAnError(t *testing.T) {
	const inChild = "KRAIT_TEST_REFUSED"
	if os.Getenv(inChild) == "" {
		needNative(t)
		if _, err := unix.PrctlRetInt(unix.PR_GET_MDWE, 0, 0, 0, 0); err != nil {
			t.Skip("this kernel cannot refuse executable memory: ", err)
		}
		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), inChild+"=1")
		if out, err := child.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return
	}
	if err := unix.Prctl(unix.PR_SET_MDWE, unix.PR_MDWE_REFUSE_EXEC_GAIN, 0, 0, 0); err != nil {
		t.Fatal(err)
	}
	if err := Supported(); err == nil || !strings.Contains(err.Error(), "executable memory is refused") {
		t.Errorf("Supported() = %v", err)
	}
	var m Memory
	if _, err := m.Install([]byte{0}); err == nil || m.Used() != 0 {
		t.Errorf("Install gave %v and holds %d bytes", err, m.Used())
	}
}
