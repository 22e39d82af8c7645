package desktop

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

func user32(name string) *windows.LazyProc { return stackingUser32.NewProc(name) }

var (
	procIsWindowEnabled       = user32("IsWindowEnabled")
	procIsHungAppWindow       = user32("IsHungAppWindow")
	procGetWindowLong         = user32("GetWindowLongW")
	procGetDlgCtrlID          = user32("GetDlgCtrlID")
	procInternalGetWindowText = user32("InternalGetWindowText")
	procSendMessageTimeout    = user32("SendMessageTimeoutW")
	procPostMessage           = user32("PostMessageW")
	procGetLastInputInfo      = user32("GetLastInputInfo")
)

func is(proc *windows.LazyProc, h uintptr) bool {
	yes, _, _ := proc.Call(h)
	return uint32(yes) != 0
}

// Windows lists the visible top-level windows from the top down. It waits for none of them.
func Windows() ([]Window, error) {
	const gwOwner, toolWindow = 4, 0x80
	extendedStyle := -20
	stack, err := Stack()
	front := windows.GetForegroundWindow()
	var all []Window
	for _, w := range stack {
		h := uintptr(w.Handle)
		owner, _, _ := procGetWindow.Call(h, gwOwner)
		style, _, _ := procGetWindowLong.Call(h, uintptr(extendedStyle))
		all = append(all, Window{
			Handle: int64(h), PID: w.PID, Class: w.Class, Title: caption(h), Rect: w.Rect,
			Owner: int64(owner), OwnerEnabled: is(procIsWindowEnabled, owner), Tool: style&toolWindow != 0,
			Minimised: w.Minimised, Foreground: w.Handle == front, Hung: is(procIsHungAppWindow, h),
		})
	}
	return all, err
}

// caption is the text that the system holds for a window, which needs no answer from its program.
func caption(h uintptr) string {
	var text [2048]uint16
	_, _, _ = procInternalGetWindowText.Call(h, uintptr(unsafe.Pointer(&text[0])), uintptr(len(text)))
	return windows.UTF16ToString(text[:])
}

// Controls lists a window's children.
func Controls(window int64) ([]Control, error) {
	enumerating.Lock()
	enumerated = enumerated[:0]
	windows.EnumChildWindows(windows.HWND(window), collectHWND(), nil)
	children := slices.Clone(enumerated)
	enumerating.Unlock()
	if !windows.IsWindow(windows.HWND(window)) {
		return nil, fmt.Errorf("window %d has closed", window)
	}
	var all []Control
	for _, child := range children {
		id, _, _ := procGetDlgCtrlID.Call(uintptr(child))
		c := Control{
			Handle: int64(child), ID: int(int32(id)), Class: describeStacked(child).Class,
			Text: caption(uintptr(child)), Visible: windows.IsWindowVisible(child),
		}
		if c.Visible && strings.Contains(strings.ToLower(c.Class), "edit") {
			c.Text, c.Unread = fieldText(uintptr(child))
		}
		all = append(all, c)
	}
	return all, nil
}

// fieldText must ask, since a text field keeps its own content.
func fieldText(h uintptr) (text string, unread bool) {
	const getText, abortIfHung, milliseconds = 0xD, 2, 500
	var buffer [512]uint16
	var length uintptr
	answered, _, _ := procSendMessageTimeout.Call(h, getText, uintptr(len(buffer)), uintptr(unsafe.Pointer(&buffer[0])),
		abortIfHung, milliseconds, uintptr(unsafe.Pointer(&length)))
	return windows.UTF16ToString(buffer[:]), answered == 0
}

// Post queues a message for a window, and does not wait for its effect.
func Post(window int64, message Message) error {
	code := map[Message][2]uintptr{Close: {0x10, 0}, SysClose: {0x112, 0xF060}, Click: {0xF5, 0}}[message]
	if ok, _, err := procPostMessage.Call(uintptr(window), code[0], code[1], 0); ok == 0 {
		return fmt.Errorf("post %s to window %d: %w", message, window, err)
	}
	return nil
}

// Idle is how long ago the user last touched the keyboard or the mouse.
func Idle() (time.Duration, error) {
	last := struct{ size, tick uint32 }{size: 8}
	if ok, _, err := procGetLastInputInfo.Call(uintptr(unsafe.Pointer(&last))); ok == 0 {
		return 0, fmt.Errorf("read the time of the last input: %w", err)
	}
	return time.Duration(max(0, int32(uint32(windows.DurationSinceBoot().Milliseconds())-last.tick))) * time.Millisecond, nil
}
