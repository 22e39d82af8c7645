package harness

import (
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"
)

// skipped is set once a test could not run, after which verb coverage means nothing.
var skipped atomic.Bool

// Lacks skips the test for want of something. CI has everything, so there it fails.
func Lacks(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("CI must have %s", what)
	}
	skipped.Store(true)
	t.Skipf("needs %s", what)
}

// Tool returns the path of an installed program.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Lacks(t, "the program "+name)
	}
	return path
}

// Shared returns a path in the folder "shared" beside the checkout, which holds the real CAD files
// and the API table that may not be copied into it.
func Shared(t testing.TB, elements ...string) string {
	t.Helper()
	path := filepath.Join(filepath.Dir(Root()), "shared", filepath.Join(elements...))
	if _, err := os.Stat(path); err != nil {
		Lacks(t, path)
	}
	return path
}

// Await polls for something that gives no event. The limit only keeps a broken test from hanging.
func Await(t testing.TB, what string, happened func() bool) {
	t.Helper()
	limit := time.After(90 * time.Second)
	// A look may start a process, so looks grow rarer, and leave the processor to what is awaited.
	for pause := 2 * time.Millisecond; !happened(); pause = min(2*pause, 100*time.Millisecond) {
		select {
		case <-time.After(pause):
		case <-limit:
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// Long leaves a test out of an everyday run. CI asks for it.
func Long(t testing.TB) {
	t.Helper()
	if os.Getenv("DESKHAND_LONG") == "" {
		t.Skip("it takes long: set DESKHAND_LONG=1")
	}
}

// Must takes the value of a set-up step that has no reason to fail.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
