package cli

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/rivo/uniseg"
	"golang.org/x/term"

	"deskhand/internal/bridge/job"
	"deskhand/internal/bridge/text"
)

// meter shows the progress of slow work: on one line of a terminal, or now and then in a log.
type meter struct {
	out      *os.File
	mu       sync.Mutex
	quietTil time.Time
	width    int // of the line now on the terminal
	cleared  bool
}

func newMeter(out *os.File) *meter {
	return &meter{out: out, quietTil: time.Now().Add(time.Second)}
}

func (m *meter) show(progress job.Progress) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.cleared || time.Now().Before(m.quietTil) {
		return
	}
	line := text.Clean(progress.String())
	if !term.IsTerminal(int(m.out.Fd())) {
		fmt.Fprintln(m.out, line)
		m.quietTil = time.Now().Add(5 * time.Second)
		return
	}
	m.erase()
	fmt.Fprint(m.out, line)
	m.width = uniseg.StringWidth(line)
}

func (m *meter) clear() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.erase()
	m.cleared = true
}

func (m *meter) erase() {
	if m.width > 0 {
		fmt.Fprint(m.out, "\r", strings.Repeat(" ", m.width), "\r")
	}
}
