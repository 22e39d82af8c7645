//go:build !windows

package desktop

import (
	"os/exec"
	"syscall"
)

// StartDetached starts a command that outlives this process and its terminal.
func StartDetached(command *exec.Cmd) error {
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return command.Start()
}

// InBackground is for a helper process. A terminal's interrupt does not reach it before its parent has decided.
func InBackground() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
