package desktop

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

var (
	noticeUser32        = windows.NewLazySystemDLL("user32.dll")
	noticeCreateWindow  = noticeUser32.NewProc("CreateWindowExW")
	noticeDestroyWindow = noticeUser32.NewProc("DestroyWindow")
	noticeLoadIcon      = noticeUser32.NewProc("LoadIconW")
	noticePostMessage   = noticeUser32.NewProc("PostMessageW")
	noticeThreadWindows = noticeUser32.NewProc("EnumThreadWindows")
	noticeShellIcon     = windows.NewLazySystemDLL("shell32.dll").NewProc("Shell_NotifyIconW")
)

// trayIcon is NOTIFYICONDATAW.
type trayIcon struct {
	size         uint32
	window       uintptr
	id, flags, _ uint32
	icon         uintptr
	tip          [128]uint16
	_            [2]uint32
	body         [256]uint16
	_            uint32
	title        [64]uint16
	_            uint32
	_            windows.GUID
	_            uintptr
}

func clipInto(field []uint16, text string) {
	encoded, _ := windows.UTF16FromString(text) // one with a NUL is left out
	copy(field[:len(field)-1], encoded)
}

// Notify shows a notification from an icon that stays in the tray for a minute.
func Notify(_ context.Context, notice Notice) error {
	const add, remove, withIconTipAndText, informationIcon, messageOnly = 0, 2, 0x2 | 0x4 | 0x10, 32516, ^uintptr(2)
	shown := make(chan error)
	go func() {
		runtime.LockOSThread() // the window lives and dies with this thread
		icon := trayIcon{size: uint32(unsafe.Sizeof(trayIcon{})), id: 1, flags: withIconTipAndText}
		icon.window, _, _ = noticeCreateWindow.Call(0, uintptr(unsafe.Pointer(windows.StringToUTF16Ptr("STATIC"))), 0, 0, 0, 0, 0, 0, messageOnly, 0, 0, 0)
		icon.icon, _, _ = noticeLoadIcon.Call(0, informationIcon)
		clipInto(icon.tip[:], notice.Program)
		clipInto(icon.title[:], notice.Title)
		clipInto(icon.body[:], notice.Body)
		if ok, _, _ := noticeShellIcon.Call(add, uintptr(unsafe.Pointer(&icon))); ok == 0 {
			shown <- fmt.Errorf("%w: it has no taskbar", ErrNoPrompt)
			return
		}
		shown <- nil
		time.Sleep(time.Minute)
		_, _, _ = noticeShellIcon.Call(remove, uintptr(unsafe.Pointer(&icon)))
		_, _, _ = noticeDestroyWindow.Call(icon.window)
	}()
	return <-shown
}

var closeNotice = sync.OnceValue(func() uintptr {
	return windows.NewCallback(func(window, _ uintptr) uintptr {
		const wmClose = 0x10
		_, _, _ = noticePostMessage.Call(window, wmClose, 0, 0)
		return 1
	})
})

// Ask shows a message box. OK has no shortcut key, and Cancel is the default.
func Ask(ctx context.Context, notice Notice, choice string) (bool, error) {
	const pressedOK = 1
	body, err := windows.UTF16PtrFromString(notice.Body + "\n\nOK means: " + choice + ".")
	if err != nil {
		return false, err
	}
	thread, answered := make(chan uint32, 1), make(chan int32, 1)
	go func() {
		runtime.LockOSThread()
		thread <- windows.GetCurrentThreadId()
		pressed, _ := windows.MessageBox(0, body, windows.StringToUTF16Ptr(notice.Title), windows.MB_OKCANCEL|windows.MB_DEFBUTTON2|windows.MB_ICONQUESTION)
		answered <- pressed
	}()
	id, ended := <-thread, ctx.Done()
	for again := (<-chan time.Time)(nil); ; again, ended = time.After(50*time.Millisecond), nil {
		select {
		case pressed := <-answered:
			if pressed == 0 {
				return false, ErrNoPrompt
			}
			return pressed == pressedOK && ctx.Err() == nil, ctx.Err()
		case <-ended:
		case <-again: // the box was not up yet
		}
		_, _, _ = noticeThreadWindows.Call(uintptr(id), closeNotice(), 0)
	}
}
