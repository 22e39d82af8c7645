//go:build linux

package pup_test

import (
	"sync"
	"testing"

	"deskhand/e2e/harness"
)

// Starting a browser costs more than most tests do. Each of these gets a new session, site and
// folder, in a browser that an earlier one has finished with.
func TestShared(t *testing.T) {
	t.Parallel()
	display := commonDisplay(t)
	var mu sync.Mutex
	var idle []*browser
	borrow := func() (b *browser) {
		mu.Lock()
		defer mu.Unlock()
		if len(idle) == 0 {
			return newBrowserOn(t, display)
		}
		b, idle = idle[0], idle[1:]
		return b
	}
	for _, test := range []struct {
		name string
		run  func(*browser)
	}{
		{"Click", testClick},
		{"Fields", testFields},
		{"Downloads", testDownloads},
		{"CodeEditors", testCodeEditors},
		{"Lists", testLists},
		{"DrawnLists", testDrawnLists},
		{"Widgets", testWidgets},
		{"ReusedRows", testReusedRows},
		{"Grids", testGrids},
		{"TellingWhatHappened", testTellingWhatHappened},
		{"Prompts", testPrompts},
		{"UnaskedDownloads", testUnaskedDownloads},
		{"Dialogs", testDialogs},
		{"Popups", testPopups},
		{"Snapshot", testSnapshot},
		{"Frames", testFrames},
		{"Passwords", testPasswords},
		{"Logs", testLogs},
		{"Screenshots", testScreenshots},
		{"Recording", testRecording},
		{"Watch", testWatch},
		{"FailingPages", testFailingPages},
		{"ASessionOutlivesAServerKilledAsItRejoins", testASessionOutlivesAServerKilledAsItRejoins},
		{"ANavigationThatLostItsServerCanBeRepeated", testANavigationThatLostItsServerCanBeRepeated},
		{"ABrowserThatEndsDuringACallIsNamedAsTheCause", testABrowserThatEndsDuringACallIsNamedAsTheCause},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			lender := borrow()
			t.Cleanup(func() {
				mu.Lock()
				defer mu.Unlock()
				if !t.Failed() {
					idle = append(idle, lender)
				}
			})
			test.run(lender.withNewSession(t, test.name))
		})
	}
}

// withNewSession opens a session before it closes the others, so the browser keeps running.
func (b *browser) withNewSession(t *testing.T, session string) *browser {
	b = b.in(t)
	b.Dir, b.session = t.TempDir(), session
	b.openSite()
	b.door = sync.OnceValue(func() *harness.MCPDoor { return b.MCP() })
	b.do("open_window", args{"sessionId": session, "profile": "default"})
	for _, other := range b.status().Sessions {
		if other.SessionID != session {
			b.Call("close_window", args{"sessionId": other.SessionID, "beforeUnload": "accept"}).OK()
		}
	}
	return b
}
