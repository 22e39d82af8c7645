package desktop

import (
	"fmt"
	"image"
	"runtime"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"
)

var (
	stackingUser32          = windows.NewLazySystemDLL("user32.dll")
	procSetWindowPos        = stackingUser32.NewProc("SetWindowPos")
	procGetWindowRect       = stackingUser32.NewProc("GetWindowRect")
	procGetWindow           = stackingUser32.NewProc("GetWindow")
	procIsIconic            = stackingUser32.NewProc("IsIconic")
	procSetProp             = stackingUser32.NewProc("SetPropW")
	procGetProp             = stackingUser32.NewProc("GetPropW")
	procShowWindowAsync     = stackingUser32.NewProc("ShowWindowAsync")
	procMonitorFromWindow   = stackingUser32.NewProc("MonitorFromWindow")
	procSetForegroundWindow = stackingUser32.NewProc("SetForegroundWindow")
	procAttachThreadInput   = stackingUser32.NewProc("AttachThreadInput")
)

// StackedWindow is a visible top-level window.
type StackedWindow struct {
	Handle    windows.HWND
	PID       int
	Class     string
	Rect      image.Rectangle
	Owned     bool // a dialog, menu or bubble of another window
	Minimised bool
	OnScreen  bool // some part of it is on a monitor
}

// Callbacks are never freed, so there is one, which fills enumerated.
var (
	enumerating sync.Mutex
	enumerated  []windows.HWND
	collectHWND = sync.OnceValue(func() uintptr {
		return windows.NewCallback(func(h windows.HWND, _ uintptr) uintptr {
			enumerated = append(enumerated, h)
			return 1
		})
	})
)

// Stack lists the visible top-level windows from the top down.
func Stack() ([]StackedWindow, error) {
	enumerating.Lock()
	defer enumerating.Unlock()
	enumerated = enumerated[:0]
	if err := windows.EnumWindows(collectHWND(), nil); err != nil {
		return nil, fmt.Errorf("list windows: %w", err)
	}
	var stack []StackedWindow
	for _, h := range enumerated {
		if windows.IsWindowVisible(h) {
			stack = append(stack, describeStacked(h))
		}
	}
	return stack, nil
}

// describeStacked ignores errors: they mean that the window has just closed, and leave it with no owner and no size.
func describeStacked(h windows.HWND) StackedWindow {
	const gwOwner, monitorDefaultToNull = 4, 0
	var pid uint32
	var class [256]uint16
	var r windows.Rect
	_, _ = windows.GetWindowThreadProcessId(h, &pid)
	_, _ = windows.GetClassName(h, &class[0], int32(len(class)))
	_, _, _ = procGetWindowRect.Call(uintptr(h), uintptr(unsafe.Pointer(&r)))
	owner, _, _ := procGetWindow.Call(uintptr(h), gwOwner)
	iconic, _, _ := procIsIconic.Call(uintptr(h))
	monitor, _, _ := procMonitorFromWindow.Call(uintptr(h), monitorDefaultToNull)
	return StackedWindow{
		Handle: h, PID: int(pid), Class: windows.UTF16ToString(class[:]),
		Rect:  image.Rect(int(r.Left), int(r.Top), int(r.Right), int(r.Bottom)),
		Owned: owner != 0, Minimised: iconic != 0, OnScreen: monitor != 0,
	}
}

// SendToBottom puts a window beneath all others without activating any.
func SendToBottom(h windows.HWND) error {
	const bottom, noSize, noMove, noActivate = 1, 0x1, 0x2, 0x10
	if ok, _, err := procSetWindowPos.Call(uintptr(h), bottom, 0, 0, 0, 0, noSize|noMove|noActivate); ok == 0 {
		return fmt.Errorf("send window to the bottom: %w", err)
	}
	return nil
}

// BringToFront asks for a window to be restored, raised and given the keyboard.
// Windows may refuse, so check GetForegroundWindow afterwards.
func BringToFront(w StackedWindow) {
	if w.Minimised {
		_, _, _ = procShowWindowAsync.Call(uintptr(w.Handle), windows.SW_RESTORE)
	}
	// Only the thread that has the input may give it away, so join that thread for a moment.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	self := uintptr(windows.GetCurrentThreadId())
	if holder, err := windows.GetWindowThreadProcessId(windows.GetForegroundWindow(), nil); err == nil {
		_, _, _ = procAttachThreadInput.Call(self, uintptr(holder), 1)
		defer procAttachThreadInput.Call(self, uintptr(holder), 0) //nolint:errcheck // fails only if the attach did
	}
	_, _, _ = procSetForegroundWindow.Call(uintptr(w.Handle))
}

// Mark attaches a named property to a window, for any process to see with IsMarked.
func Mark(h windows.HWND, name string) {
	_, _, _ = procSetProp.Call(uintptr(h), uintptr(unsafe.Pointer(windows.StringToUTF16Ptr(name))), 1)
}

// IsMarked tells whether Mark was called on a window.
func IsMarked(h windows.HWND, name string) bool {
	value, _, _ := procGetProp.Call(uintptr(h), uintptr(unsafe.Pointer(windows.StringToUTF16Ptr(name))))
	return value != 0
}
