package peer

import (
	"fmt"
	"net/netip"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
)

// checkTCP looks for the client's end among this user's sockets. Without cgo, only lsof can list them.
func checkTCP(client, server netip.AddrPort) error {
	listing, err := exec.Command("/usr/sbin/lsof", "-nP", "-Fn", "-a",
		"-u", strconv.Itoa(os.Geteuid()), "-iTCP:"+strconv.Itoa(int(client.Port()))).Output()
	if err != nil {
		return fmt.Errorf("%w: lsof: %w", errClosed, err)
	}
	if !slices.Contains(strings.Fields(string(listing)), "n"+client.String()+"->"+server.String()) {
		return ErrOtherUser
	}
	return nil
}
