package desktop

import (
	"errors"
	"fmt"
	"os"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// threadRecord is SYSTEM_THREAD_INFORMATION. A process's record is followed by those of its threads.
type threadRecord struct {
	_, _, created int64
	_             uint32
	_, _, id      uintptr
	_             [5]uint32
}

// Processes lists those of this logon session, all as they were at one instant.
func Processes() ([]Process, error) {
	var session uint32
	if err := windows.ProcessIdToSessionId(uint32(os.Getpid()), &session); err != nil {
		return nil, fmt.Errorf("list processes: %w", err)
	}
	var table []uint64 // for its alignment
	var err error = windows.STATUS_INFO_LENGTH_MISMATCH
	for size := uint32(1 << 18); errors.Is(err, windows.STATUS_INFO_LENGTH_MISMATCH); size += 1 << 16 {
		table = make([]uint64, size/8)
		err = windows.NtQuerySystemInformation(windows.SystemProcessInformation, unsafe.Pointer(&table[0]), uint32(len(table)*8), &size)
	}
	if err != nil {
		return nil, fmt.Errorf("list processes: %w", err)
	}
	var all []Process
	for at := unsafe.Pointer(&table[0]); ; {
		record := (*windows.SYSTEM_PROCESS_INFORMATION)(at)
		if record.SessionID == session {
			all = append(all, processOf(record))
		}
		if record.NextEntryOffset == 0 {
			return all, nil
		}
		at = unsafe.Add(at, record.NextEntryOffset)
	}
}

func processOf(record *windows.SYSTEM_PROCESS_INFORMATION) Process {
	p := Process{
		Identity: Identity{int(record.UniqueProcessID), unixNanoseconds(record.CreateTime)},
		Parent:   int(record.InheritedFromUniqueProcessID), Image: record.ImageName.String(),
		PrivateBytes: int64(record.PagefileUsage), WorkingSetBytes: int64(record.WorkingSetSize), Handles: int64(record.HandleCount),
	}
	if record.NumberOfThreads > 0 {
		first := (*threadRecord)(unsafe.Add(unsafe.Pointer(record), unsafe.Sizeof(*record)))
		for _, thread := range unsafe.Slice(first, record.NumberOfThreads) {
			p.Threads = append(p.Threads, Thread{int(thread.id), unixNanoseconds(thread.created)})
		}
	}
	return p
}

func unixNanoseconds(ticks int64) int64 {
	if ticks == 0 {
		return 0
	}
	return (&windows.Filetime{LowDateTime: uint32(ticks), HighDateTime: uint32(ticks >> 32)}).Nanoseconds()
}

// IdentityOf takes a handle, which keeps the process's id from being reused while it is open.
func IdentityOf(process windows.Handle) (Identity, error) {
	var created, unused windows.Filetime
	pid, err := windows.GetProcessId(process)
	if err == nil {
		err = windows.GetProcessTimes(process, &created, &unused, &unused, &unused)
	}
	return Identity{int(pid), created.Nanoseconds()}, err
}

// Terminate ends that very process and waits for that. One that has ended already is no error.
func Terminate(id Identity) error {
	const access = windows.PROCESS_TERMINATE | windows.PROCESS_QUERY_LIMITED_INFORMATION | windows.SYNCHRONIZE
	process, err := windows.OpenProcess(access, false, uint32(id.PID))
	if errors.Is(err, windows.ERROR_INVALID_PARAMETER) {
		return nil
	} else if err != nil {
		return fmt.Errorf("end process %d: %w", id.PID, err)
	}
	defer windows.CloseHandle(process) //nolint:errcheck // nothing to be done about it
	if now, err := IdentityOf(process); err != nil || now != id {
		return err
	}
	err = windows.TerminateProcess(process, 1) // this fails for one that is already on its way out
	if ended, _ := windows.WaitForSingleObject(process, uint32(10*time.Second/time.Millisecond)); ended == windows.WAIT_OBJECT_0 {
		return nil
	}
	return errors.Join(fmt.Errorf("process %d is still running", id.PID), err)
}
