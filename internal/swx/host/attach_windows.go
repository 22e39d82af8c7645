package host

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"

	"deskhand/internal/bridge/verb"
	"deskhand/internal/com"
	"deskhand/internal/desktop"
	"deskhand/internal/swx/guard"
	"deskhand/internal/swx/sldworks"
)

func enterApartment() error { return com.EnterApartment() }

func withoutConsole() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
}

// Installed reports whether SOLIDWORKS is registered with COM.
func Installed() bool {
	key, err := registry.OpenKey(registry.CLASSES_ROOT, `SldWorks.Application\CLSID`, registry.QUERY_VALUE)
	return err == nil && key.Close() == nil
}

// processes lists the running instances of SOLIDWORKS, without COM.
func processes() ([]int, error) { return desktop.ProcessesNamed("SLDWORKS.exe") }

// attach takes the instance that SWX_SOLIDWORKS_PID names, or else the oldest. It never starts one.
func attach() (com.Object, guard.Session, error) {
	var chosen guard.Session
	names, err := com.RunningNames()
	if err != nil {
		return nil, chosen, err
	}
	wanted := os.Getenv("SWX_SOLIDWORKS_PID")
	for _, name := range names {
		_, digits, _ := strings.Cut(name, sldworks.MonikerPrefix)
		pid, err := strconv.Atoi(digits)
		if err != nil || wanted != "" && wanted != digits {
			continue
		}
		// Without its start time, a session cannot be told from a later one with the same id.
		if created, err := desktop.ProcessCreated(pid); err == nil && (chosen.PID == 0 || created.UnixNano() < chosen.Started) {
			chosen = guard.Session{PID: pid, Started: created.UnixNano()}
		}
	}
	if chosen.PID != 0 {
		root, err := com.Attach(fmt.Sprint(sldworks.MonikerPrefix, chosen.PID))
		if !errors.Is(err, com.ErrNotRunning) {
			return root, chosen, err
		}
	}
	switch pids, err := processes(); {
	case err != nil:
		return nil, chosen, err
	case len(pids) > 0:
		return nil, chosen, verb.Fail(CodeUnreachable, "SOLIDWORKS is running as process %v, but cannot be reached over COM", pids).
			WithHint("It may be starting or waiting for a sign-in, only one of it and swx may be elevated, or SWX_SOLIDWORKS_PID may name another.")
	case Installed():
		return nil, chosen, notRunning()
	}
	return nil, chosen, notInstalled()
}
