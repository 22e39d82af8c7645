//go:build windows || darwin

package vault

import "context"

// findKeyring has nothing to look for: here the keyring is part of the system.
func findKeyring(context.Context) error { return nil }
