package host

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"deskhand/internal/com"
	"deskhand/internal/desktop"
	"deskhand/internal/solidworks/machine"
	"deskhand/internal/solidworks/sldworks"
)

func enterApartment() error { return com.EnterApartment() }

// attach takes the instance that SWX_SOLIDWORKS_PID names, or else the oldest. It never starts one.
func attach() (com.Object, desktop.Identity, error) {
	var chosen desktop.Identity
	names, err := com.RunningNames()
	if err != nil {
		return nil, chosen, err
	}
	running, err := desktop.Processes()
	if err != nil {
		return nil, chosen, err
	}
	wanted := os.Getenv("SWX_SOLIDWORKS_PID")
	for _, name := range names {
		_, digits, _ := strings.Cut(name, sldworks.MonikerPrefix)
		pid, _ := strconv.Atoi(digits)
		// Without its start time, a session cannot be told from a later one with the same id.
		p := machine.Processes(running).ByPID(pid)
		if pid != 0 && p.Created != 0 && (wanted == "" || wanted == digits) && (chosen.PID == 0 || p.Created < chosen.Created) {
			chosen = p.Identity
		}
	}
	if chosen.PID != 0 {
		root, err := com.Attach(fmt.Sprint(sldworks.MonikerPrefix, chosen.PID))
		if !errors.Is(err, com.ErrNotRunning) {
			return root, chosen, err
		}
	}
	absence, unreachable := Real{}.Absence(), Unreachable()
	return nil, chosen, cmp.Or(absence, unreachable)
}
