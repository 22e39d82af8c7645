package desktop

import (
	"context"

	"golang.org/x/sys/windows"
)

// OpenURL shows a web address in the user's own browser.
func OpenURL(_ context.Context, address string) error {
	return windows.ShellExecute(0, nil, windows.StringToUTF16Ptr(address), nil, nil, windows.SW_SHOWNORMAL)
}
