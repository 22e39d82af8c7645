// Package notify reaches the user: through ab where it offers that, and otherwise on the desktop itself.
package notify

import (
	"context"
	"errors"
	"strings"
	"time"
	"unicode"

	"deskhand/internal/bridge/ab"
	"deskhand/internal/desktop"
)

// The ways in which a notice is shown.
const (
	ThroughAB = "ab"
	OnDesktop = "desktop"
)

// hostLimit is how long ab gets before the desktop is used instead.
const hostLimit = 5 * time.Second

// Notice is a message for the user.
type Notice struct {
	desktop.Notice
	// Everywhere also sends it, as a plain notification, to the user's other machines that run ab.
	Everywhere bool
}

// Quote makes someone else's words fit to stand in a notice: one short line that cannot pose as ours.
func Quote(words string) string {
	const longest = 160
	words = strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) || r == '“' || r == '”' {
			return ' '
		}
		return r
	}, words)
	line := []rune(strings.Join(strings.Fields(words), " "))
	if len(line) > longest {
		line = append(line[:longest], '…')
	}
	return "“" + string(line) + "”"
}

// Tell shows a notice, and says in which way.
func Tell(ctx context.Context, host ab.Client, n Notice) (way string, err error) {
	if _, err := toast(ctx, host, n, ""); err == nil {
		return ThroughAB, nil
	}
	ctx, cancel := context.WithTimeout(ctx, hostLimit)
	defer cancel()
	return OnDesktop, desktop.Notify(ctx, n.Notice)
}

// Ask shows a notice with a choice, and waits to hear whether the user takes it. Only someone at
// this machine can. With no way to ask, the error is desktop.ErrNoPrompt.
func Ask(ctx context.Context, host ab.Client, n Notice, choice string) (agreed bool, err error) {
	id, err := toast(ctx, host, n, choice)
	if err != nil {
		return desktop.Ask(ctx, n.Notice, choice)
	}
	pressed, err := host.AwaitChoice(ctx, id)
	return pressed == agree, err
}

const agree = "agree"

func toast(ctx context.Context, host ab.Client, n Notice, choice string) (ab.ToastID, error) {
	ctx, cancel := context.WithTimeout(ctx, hostLimit)
	defer cancel()
	if offered, _ := ab.NotifyUser.Offered(ctx, host); !offered {
		return ab.ToastID{}, errors.New("ab has no notifications")
	}
	plain := ab.Toast{Title: n.Title, Body: n.Body}
	here := plain
	if choice != "" {
		here.Scenario, here.Buttons = "reminder", []ab.Button{{ID: agree, Label: choice}, {ID: "decline", Label: "Not now"}}
	}
	id, err := ab.NotifyUser.Call(ctx, host, here)
	if err == nil && n.Everywhere {
		peers, _ := host.Peers(ctx) // this machine has been told, whatever becomes of the others
		for _, peer := range peers {
			_, _ = ab.NotifyUser.Call(ctx, host.To(peer), plain)
		}
	}
	return id, err
}
