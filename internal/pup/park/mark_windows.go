package park

import (
	"context"
	"strings"
	"sync"

	"golang.org/x/sys/windows"

	"deskhand/internal/desktop"
)

// marked has a lock of its own, since parking holds the desk's for seconds.
type marked struct {
	mu      sync.Mutex
	windows map[windows.HWND]*marking
}

type marking struct {
	suffix string
	flash  Flash
}

// mark runs change on what is kept of w, if w is found.
func (d *win32) mark(ctx context.Context, w Window, change func(windows.HWND, *marking)) {
	d.mu.Lock()
	found, ok := d.find(ctx, w)
	d.mu.Unlock()
	if ok {
		d.marked.mu.Lock()
		defer d.marked.mu.Unlock()
		if d.marked.windows[found.Handle] == nil {
			d.marked.windows[found.Handle] = &marking{}
		}
		change(found.Handle, d.marked.windows[found.Handle])
	}
}

func (d *win32) Mark(ctx context.Context, w Window, suffix string) (marks Marks) {
	d.mark(ctx, w, func(h windows.HWND, m *marking) {
		if m.suffix == "" {
			m.suffix = suffix
		}
		m.refresh(h)
		marks = Marks{uint64(h), m.flash}
	})
	return marks
}

// Flash cannot see its effect: Windows tells no one whether a button is flashing.
func (d *win32) Flash(ctx context.Context, w Window, on bool) State {
	state := Failed
	d.mark(ctx, w, func(h windows.HWND, m *marking) {
		state = UserForeground
		if windows.GetForegroundWindow() == h {
			return
		}
		desktop.Flash(h, on)
		state, m.flash = Backgrounded, m.flash.after(on)
	})
	return state
}

func (all *marked) refresh() {
	all.mu.Lock()
	defer all.mu.Unlock()
	for h, m := range all.windows {
		if windows.IsWindow(h) {
			m.refresh(h)
		} else {
			delete(all.windows, h)
		}
	}
}

// refresh puts the suffix back after the browser has set a new title, and notices the user's visit.
func (m *marking) refresh(h windows.HWND) {
	if windows.GetForegroundWindow() == h {
		m.flash = m.flash.after(false)
	}
	if now := desktop.Title(h); !strings.HasSuffix(now, m.suffix) {
		desktop.SetTitle(h, now+m.suffix)
	}
}
