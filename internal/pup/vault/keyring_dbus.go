//go:build unix && !darwin

package vault

import (
	"context"

	"deskhand/internal/desktop"
)

// findKeyring looks for the Secret Service first, since the library would start a bus of its own for want of one.
func findKeyring(ctx context.Context) error {
	bus, err := desktop.SessionBus()
	if err != nil {
		return err
	}
	defer bus.Close()
	return bus.Object("org.freedesktop.secrets", "/org/freedesktop/secrets").CallWithContext(ctx, "org.freedesktop.DBus.Peer.Ping", 0).Err
}
