package page

import (
	"errors"
	"strings"

	"deskhand/internal/bridge/verb"
	"deskhand/internal/pup/cdp"
	"deskhand/internal/pup/codes"
)

func errCrashed() error {
	return verb.Fail(codes.PageCrashed, "the page has crashed").WithHint("Use reload or navigate to start it again.")
}

// ErrTabClosed is the failure of a call on a tab that has closed.
func ErrTabClosed() error {
	return verb.Fail(codes.TabClosed, "the tab has closed").WithHint("list_tabs shows those that are left.")
}

// ErrBrowserGone is the failure of a call whose browser has ended.
func ErrBrowserGone() error {
	return verb.Fail(codes.BrowserGone, "the browser has ended").
		WithHint("The next call reopens the session's tabs. Look before repeating this one.")
}

// isStale tells whether a command failed because its document or frame no longer exists.
func isStale(err error) bool {
	refusal, ok := errors.AsType[*cdp.Error](err)
	if !ok {
		return errors.Is(err, cdp.ErrDetached)
	}
	message := strings.ToLower(refusal.Message)
	for _, sign := range []string{"context", "could not find object", "node with given id", "no frame", "frame with the given id",
		"navigated or closed", "session with given id"} {
		if strings.Contains(message, sign) {
			return true
		}
	}
	return false
}

// refusal is an agent's reason not to act.
type refusal struct {
	Code      verb.Code `json:"code"`
	Message   string    `json:"message"`
	Transient bool      `json:"transient"`
}

func (r *refusal) Error() string { return r.Message }

// Unwrap gives callers the coded failure.
func (r *refusal) Unwrap() error { return verb.Fail(r.Code, "%s", r.Message).WithHint(hints[r.Code]) }

var hints = map[verb.Code]string{
	codes.ElementGone:      "Take a new snapshot, and use a ref from it.",
	codes.ElementNotFound:  "Take a snapshot to see what the page has, and use a ref from it.",
	codes.AmbiguousElement: "Nothing was done. Use a ref from a snapshot to say which one.",
	codes.ElementChanged:   "Nothing was done. Take a new snapshot, and use a ref from it.",
	codes.DropRefused:      "The page takes no drop there. Take a snapshot, and try another element or an edge.",
	codes.ElementCovered:   "Nothing was done. Dismiss or use what covers it first.",
	codes.ElementHidden:    "Nothing was done. Open the menu, tab or section that holds it first. Some menus open on hover.",
	codes.ElementDisabled:  "Nothing was done. The page may want other fields filled first.",
	codes.ElementMoving:    "Nothing was done. Try again when it has come to rest.",
	codes.WrongElement:     "Nothing was done. Take a snapshot to find the right element.",
	codes.OptionNotFound:   "Nothing was chosen. Name an option as the page shows it.",
	codes.FocusLost:        "The page moved the focus. Take a snapshot to see what it shows and what the field holds.",
	codes.ValueRejected:    "The page limits or changes what is entered. Take a snapshot. For a field, try type, which presses each key.",
	codes.InputLost:        "Take a snapshot to see what the page shows before trying again.",
}

func isTransient(err error) bool {
	r, ok := errors.AsType[*refusal](err)
	return ok && r.Transient
}
