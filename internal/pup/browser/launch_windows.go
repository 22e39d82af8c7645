package browser

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/windows"
)

// passPipes lets the browser inherit the pipes, and names their handles on its command line.
func passPipes(command *exec.Cmd, in, out *os.File) error {
	handles := []syscall.Handle{syscall.Handle(in.Fd()), syscall.Handle(out.Fd())}
	for _, handle := range handles {
		if err := syscall.SetHandleInformation(handle, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT); err != nil {
			return err
		}
	}
	command.SysProcAttr = &syscall.SysProcAttr{AdditionalInheritedHandles: handles}
	command.Args = append(command.Args,
		fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", handles[0], handles[1]),
		// Some relaunches would not pass the handles on.
		"--edge-skip-compat-layer-relaunch", "--do-not-de-elevate")
	return nil
}

// inUse tells whether a living browser holds the profile.
func inUse(profileDir string) bool {
	lock, err := os.OpenFile(filepath.Join(profileDir, "lockfile"), os.O_WRONLY, 0)
	if err == nil {
		lock.Close()
	}
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION)
}
