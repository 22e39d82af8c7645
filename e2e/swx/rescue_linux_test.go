package swx

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	. "deskhand/e2e/harness"
)

func TestAFullDiskRefusesBeforeClosing(t *testing.T) {
	s := lasting(t, allowWrites)
	s.withUnsavedWork()
	disk := filepath.Join(s.simDir, "recovery")
	if err := os.Mkdir(disk, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Mount("tmpfs", disk, "tmpfs", 0, "size=12k"); err != nil { // room for one copy and its list
		t.Skip("this user cannot mount a small disk: ", err)
	}
	defer syscall.Unmount(disk, syscall.MNT_DETACH) //nolint:errcheck // removing the folder then fails
	s.Call("shutdown", quickly()).Refused("rescue_failed", "disk has room").Has("preserved.0.name", "Part1").Has("closed", []any{})
	Equal(t, "documents", len(s.titles()), 4)
}
