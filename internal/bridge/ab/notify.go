package ab

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"
)

// The verbs by which a bridge reaches the user.
const (
	NotifyUser     Verb[Toast, ToastID]  = "notify_user"
	NotifyResponse Verb[ToastID, Answer] = "notify_response"
	OpenURL        Verb[Address, None]   = "desktop_open_url"
)

// Toast is a notification.
type Toast struct {
	Title    string   `json:"title"`
	Body     string   `json:"body"`
	Level    string   `json:"level,omitempty"`    // info, warning, error or emergency
	Scenario string   `json:"scenario,omitempty"` // "reminder" keeps it up until it is answered
	Buttons  []Button `json:"buttons,omitempty"`
}

// Button is a choice on a Toast.
type Button struct {
	ID    string `json:"id"`
	Label string `json:"label"`
}

// ToastID names a Toast. Its JSON type is not documented, so it goes back as it came.
type ToastID struct {
	ID json.RawMessage `json:"id"`
}

// Answer is the state of a Toast. Hosts differ in where they put the choice.
type Answer struct {
	Pending   bool   `json:"pending"`
	Dismissed bool   `json:"dismissed"`
	ButtonID  string `json:"buttonId"`
	Button    string `json:"button"`
	Response  string `json:"response"`
}

// Address is a page for the user's own browser.
type Address struct {
	URL string `json:"url"`
}

// AwaitChoice waits until the user answers a Toast, and gives the id of their button, or "" if they dismissed it.
func (c Client) AwaitChoice(ctx context.Context, toast ToastID) (string, error) {
	if toast.ID == nil {
		return "", errors.New("ab gave the notification no id")
	}
	for ticks := time.Tick(250 * time.Millisecond); ; {
		answer, err := NotifyResponse.Call(ctx, c, toast)
		if err != nil || answer.Dismissed {
			return "", err
		}
		if choice := cmp.Or(answer.ButtonID, answer.Button, answer.Response); choice != "" && !answer.Pending {
			return choice, nil
		}
		select {
		case <-ticks:
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
}

// Peers names the user's other machines that run ab.
func (c Client) Peers(ctx context.Context) ([]string, error) {
	const targets Verb[None, struct{ Clients []string }] = "targets"
	all, err := targets.Call(ctx, c, None{})
	if err != nil {
		return nil, err
	}
	var self struct{ ClientName, Name, Hostname string }
	_ = c.exchange(ctx, http.MethodGet, "/status", nil, &self) // the system's own name for this machine is left
	hostname, _ := os.Hostname()
	slices.Sort(all.Clients)
	return slices.DeleteFunc(slices.Compact(all.Clients), func(name string) bool {
		return strings.EqualFold(name, cmp.Or(self.ClientName, self.Name, self.Hostname, hostname))
	}), nil
}
