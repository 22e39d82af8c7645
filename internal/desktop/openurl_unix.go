//go:build unix

package desktop

import (
	"context"
	"os/exec"
	"runtime"
	"time"
)

// OpenURL shows a web address in the user's own browser.
func OpenURL(ctx context.Context, address string) error {
	opener := exec.Command("xdg-open", address)
	if runtime.GOOS == "darwin" {
		opener = exec.Command("open", address)
	}
	if err := opener.Start(); err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- opener.Wait() }()
	select {
	case err := <-ended:
		return err
	case <-time.After(2 * time.Second): // it has become the browser
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
