package testenv

import (
	"os"
	"os/exec"
	"testing"

	"golang.org/x/sys/unix"
)

// RefuseExecutableMemory forbids making memory executable, as a hardened service may. That cannot
// be undone, so it runs the test again in a process of its own, and returns true only there.
func RefuseExecutableMemory(t *testing.T) bool {
	t.Helper()
	const inChild = "KRAIT_TEST_REFUSED"
	if os.Getenv(inChild) != "" {
		if err := unix.Prctl(unix.PR_SET_MDWE, unix.PR_MDWE_REFUSE_EXEC_GAIN, 0, 0, 0); err != nil {
			t.Fatal(err)
		}
		return true
	}
	if _, err := unix.PrctlRetInt(unix.PR_GET_MDWE, 0, 0, 0, 0); err != nil {
		t.Skip("this kernel cannot refuse executable memory: ", err)
	}
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), inChild+"=1")
	if out, err := child.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return false
}
