// Package desktop looks at the user's processes and windows through the system's own calls.
// What could not be looked at is an error, never an empty list.
package desktop

import (
	"image"
	"slices"
	"strings"
)

// Identity tells a process from a later one that reuses its id.
type Identity struct {
	PID     int   `json:"pid"`
	Created int64 `json:"created"` // Unix nanoseconds; 0 when unknown, which is no identity
}

// Process is one of the user's running programs.
type Process struct {
	Identity
	// Parent may have ended, and its id may since have gone to another process.
	Parent int
	Image  string // the executable's file name
	// The figures are 0 when the system does not give them.
	PrivateBytes, WorkingSetBytes, Handles int64
	Threads                                []Thread
}

// Thread ids are reused too.
type Thread struct {
	ID      int
	Created int64
}

// Is reports whether the process runs one of these executables.
func (p Process) Is(images ...string) bool {
	return slices.ContainsFunc(images, func(name string) bool { return strings.EqualFold(p.Image, name) })
}

// Window is a visible top-level window.
type Window struct {
	Handle       int64
	PID          int
	Class, Title string
	Rect         image.Rectangle
	// Owner is 0 for an application's own frame. A modal dialog disables its owner.
	Owner        int64
	OwnerEnabled bool
	Tool         bool // a palette or a notice, with no taskbar entry
	Minimised    bool
	Foreground   bool
	Hung         bool // its thread has read no message for five seconds
}

// Control is a child of a window, at any depth.
type Control struct {
	Handle      int64
	ID          int
	Class, Text string
	Visible     bool
	// Unread marks a text field that did not answer, whose Text is therefore unknown.
	Unread bool
}

// Message is one that is posted to a window.
type Message string

const (
	Close    Message = "WM_CLOSE"
	SysClose Message = "SC_CLOSE" // as from the window's own menu
	Click    Message = "BM_CLICK"
)
