package desktop

import (
	"os"
	"os/exec"
	"slices"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// StartDetached starts a command with no console, which outlives this process. MCP clients put their servers in a job
// that ends every descendant along with the client, so the command is started outside that job. After ErrTiedToJob,
// nothing has been started, and the command still can be.
func StartDetached(command *exec.Cmd) error {
	attributes := &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
	command.SysProcAttr = attributes
	if !isInJob(windows.CurrentProcess()) {
		return command.Start()
	}
	// Only the innermost job shows its limits, so leaving all jobs is the surest way.
	switch parent := parentOutsideJobs(); {
	case parent != 0:
		defer windows.Close(parent)
		attributes.ParentProcess = syscall.Handle(parent) // a process joins the job of the parent that it is given
	case jobLimits()&windows.JOB_OBJECT_LIMIT_BREAKAWAY_OK != 0:
		attributes.CreationFlags |= windows.CREATE_BREAKAWAY_FROM_JOB
	case IsTiedToJob():
		return ErrTiedToJob
	}
	return command.Start()
}

// IsTiedToJob reports whether this process's children would end when its job is closed.
func IsTiedToJob() bool {
	limits := jobLimits()
	return limits&windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE != 0 && limits&windows.JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK == 0
}

// jobLimits are those of the innermost job that this process is in, or 0.
func jobLimits() uint32 {
	var info windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	_ = windows.QueryInformationJobObject(0, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&info)), uint32(unsafe.Sizeof(info)), nil) // it fails outside a job
	return info.BasicLimitInformation.LimitFlags
}

// parentOutsideJobs opens the nearest ancestor, or else the user's Explorer, that is in no job. It is 0 if there is none.
func parentOutsideJobs() windows.Handle {
	own, _ := Processes()
	var candidates []Process
	for pid := os.Getpid(); ; {
		i := slices.IndexFunc(own, func(p Process) bool { return p.PID == pid })
		if i < 0 || slices.ContainsFunc(candidates, func(p Process) bool { return p.PID == pid }) {
			break
		}
		candidates, pid = append(candidates, own[i]), own[i].Parent
	}
	candidates = append(candidates, slices.DeleteFunc(own, func(p Process) bool { return !p.Is("explorer.exe") })...)
	for _, p := range candidates {
		const access = windows.PROCESS_CREATE_PROCESS | windows.PROCESS_DUP_HANDLE | windows.PROCESS_QUERY_INFORMATION
		handle, err := windows.OpenProcess(access, false, uint32(p.PID))
		if err != nil {
			continue
		}
		if !isInJob(handle) && isThisUsers(handle) {
			return handle
		}
		_ = windows.Close(handle)
	}
	return 0
}

func isInJob(process windows.Handle) bool {
	var member int32
	ok, _, _ := windows.NewLazySystemDLL("kernel32.dll").NewProc("IsProcessInJob").Call(uintptr(process), 0, uintptr(unsafe.Pointer(&member)))
	return ok == 0 || member != 0
}

// isThisUsers matters because a process runs as its parent's user.
func isThisUsers(process windows.Handle) bool {
	var token windows.Token
	if windows.OpenProcessToken(process, windows.TOKEN_QUERY, &token) != nil {
		return false
	}
	defer token.Close()
	theirs, err := token.GetTokenUser()
	ours, unknown := windows.GetCurrentProcessToken().GetTokenUser()
	return err == nil && unknown == nil && theirs.User.Sid.Equals(ours.User.Sid)
}

// InBackground is for a helper process, which would otherwise open a console if its parent has none.
func InBackground() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
}
