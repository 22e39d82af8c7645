package rename

import (
	"io"
	"os"
	"os/exec"

	"deskhand/internal/desktop"
)

// WatchdogCommand is the hidden command that runs Watch.
const WatchdogCommand = "watch-rename"

// Watch waits until the process that makes a rename has closed its end of parent, and undoes the rename if that was cut off.
// Left for later, a half-made rename could be built on.
func Watch(parent io.Reader, dir string) error {
	_, _ = io.Copy(io.Discard, parent) // however it ends, the parent has gone
	return Undo(dir)
}

func startWatchdog(dir string) (dismiss func(), err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	watchdog := exec.Command(self, WatchdogCommand, dir)
	watchdog.SysProcAttr = desktop.InBackground()
	if _, err := watchdog.StdinPipe(); err != nil {
		return nil, err
	}
	return func() { _, _ = watchdog.Process.Kill(), watchdog.Wait() }, watchdog.Start()
}
