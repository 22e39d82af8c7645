package abhost

import (
	"fmt"
	"slices"

	"deskhand/e2e/harness"
)

// Toast is a notification that a bridge raised.
type Toast struct {
	Title, Body, Level, Scenario string
	Buttons                      []struct{ ID, Label string }
	// ID is the stand-in's name for it, and Target the peer that shows it, if not this machine.
	ID, Target string `json:"-"`

	answer Reply
}

func (h *Host) notify(call Call) Reply {
	toast := &Toast{Target: call.Target, answer: Reply{"pending": true}}
	h.decode(call, toast)
	if toast.Title == "" || !slices.Contains([]string{"", "info", "warning", "error", "emergency"}, toast.Level) {
		h.t.Errorf("notify_user takes a title and a known level, not %s", call.Args)
	}
	h.change(func() {
		h.toasts = append(h.toasts, toast)
		toast.ID = fmt.Sprint("toast-", len(h.toasts))
	})
	return Reply{"id": toast.ID}
}

func (h *Host) response(call Call) Reply {
	var in struct{ ID string }
	h.decode(call, &in)
	return locked(h, func() Reply {
		for _, toast := range h.toasts {
			if toast.ID == in.ID && toast.Target == call.Target {
				return toast.answer
			}
		}
		h.t.Errorf("notify_response asked for %q, which that machine never showed", in.ID)
		return Reply{"pending": true}
	})
}

func (h *Host) targets(Call) Reply {
	return locked(h, func() Reply { return Reply{"clients": append([]string{Name}, h.peers...)} })
}

// Toasts returns the notifications so far, oldest first.
func (h *Host) Toasts() (toasts []Toast) {
	h.change(func() {
		for _, toast := range h.toasts {
			toasts = append(toasts, *toast)
		}
	})
	return toasts
}

// AwaitToast returns the nth notification, counting from 1, once it has been raised.
func (h *Host) AwaitToast(n int) Toast {
	h.t.Helper()
	harness.Await(h.t, fmt.Sprint("ab shows notification ", n), func() bool { return len(h.Toasts()) >= n })
	return h.Toasts()[n-1]
}

// Click is the user pressing the button with this label. With "" they dismiss the notification.
func (h *Host) Click(toast Toast, label string) {
	h.t.Helper()
	answer := Reply{"pending": false, "dismissed": label == ""}
	for _, button := range toast.Buttons {
		if button.Label == label {
			answer["buttonId"] = button.ID
		}
	}
	if label != "" && answer["buttonId"] == nil {
		h.t.Errorf("%q has no button %q", toast.Title, label)
	}
	h.change(func() {
		h.toasts[slices.IndexFunc(h.toasts, func(t *Toast) bool { return t.ID == toast.ID })].answer = answer
	})
}
