//go:build !windows

package host

import (
	"syscall"

	"deskhand/internal/com"
	"deskhand/internal/swx/guard"
)

func enterApartment() error { return nil }

// withoutConsole also keeps a terminal's interrupt from reaching the host before its parent has decided.
func withoutConsole() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// Installed is false: SOLIDWORKS runs only on Windows.
func Installed() bool { return false }

// processes lists the running instances of SOLIDWORKS.
func processes() ([]int, error) { return nil, nil }

func attach() (com.Object, guard.Session, error) { return nil, guard.Session{}, notInstalled() }
