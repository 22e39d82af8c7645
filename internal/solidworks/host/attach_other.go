//go:build !windows

package host

import (
	"deskhand/internal/com"
	"deskhand/internal/desktop"
)

func enterApartment() error { return nil }

func attach() (com.Object, desktop.Identity, error) { return nil, desktop.Identity{}, NotInstalled() }
