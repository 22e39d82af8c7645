package session

import (
	"context"
	"time"

	"deskhand/internal/bridge/verb"
	"deskhand/internal/pup/browser"
	"deskhand/internal/pup/cdp"
	"deskhand/internal/pup/cond"
	"deskhand/internal/pup/keeper"
	"deskhand/internal/pup/park"
)

// Placement verifies where the active tab's window is, first parking it if it is new or stranded.
func (s *Session) Placement(ctx context.Context) park.State {
	tab, err := s.Tab("")
	if err != nil {
		return park.NoWindow
	}
	return s.place(ctx, keeper.Park, tab)
}

// Raise gives a tab's window to the user, and records why.
func (s *Session) Raise(ctx context.Context, tab *Tab, byVerb, reason string) error {
	l, err := s.needLink()
	if err != nil {
		return err
	}
	if l.Headless {
		return verb.Fail("no_display", "there is no window to show: with no display, the browser runs headless").
			WithHint("Show the user a screenshot instead, or start pup where there is a desktop.")
	}
	s.m.mu.Change(func() { s.record.LastForeground = &Foreground{time.Now().UTC(), byVerb, reason} })
	s.m.saveSoon()
	state := s.place(ctx, keeper.Raise, tab)
	if _, err := cdp.TargetActivate.Do(ctx, l.Root, cdp.Target{TargetID: tab.TargetID}); err != nil {
		return err
	}
	if state != park.UserForeground {
		return verb.Fail("raise_failed", "the window was asked to come forward, but was not seen to").WithHint("Ask the user to click it in the taskbar.")
	}
	return nil
}

// Lower takes the session's windows back from the user.
func (s *Session) Lower(ctx context.Context) park.State {
	state := park.NoWindow
	for _, tab := range s.Tabs() {
		if placed := s.place(ctx, keeper.Lower, tab); state != park.Failed {
			state = placed
		}
	}
	s.Reclaim(ctx)
	return state
}

// Reclaim must come before anything that makes the browser ask for the focus. It guards again a
// window that the user took and has since left, and tells whether they are still working in one.
func (s *Session) Reclaim(ctx context.Context) (inUse bool) {
	l := s.liveLink()
	if l == nil || !cond.Read(&s.m.mu, func() bool { return l.attended }) {
		return false
	}
	usage, err := keeper.Reclaim.Do(ctx, l.Keeper, cdp.None{})
	if err == nil && !usage.InUse {
		s.m.mu.Change(func() { l.attend(false) })
	}
	return cond.Read(&s.m.mu, func() bool { return l.attended })
}

// TabInfo describes a tab.
type TabInfo struct {
	TabID  string  `json:"tabId"`
	Active bool    `json:"active"`
	URL    string  `json:"url"`
	Title  *string `json:"title"`
}

// Describe describes a tab. Its title is unknown once it has closed.
func (s *Session) Describe(ctx context.Context, tab *Tab) TabInfo {
	active, _ := s.Tab("")
	info := TabInfo{TabID: tab.ID, Active: tab == active, URL: tab.URL()}
	if title, err := tab.Title(ctx); err == nil {
		info.Title = &title
	}
	return info
}

// Browser describes a session's browser.
type Browser struct {
	browser.Install
	Version string `json:"version"`
	PID     int    `json:"pid"`
}

// Info describes a session.
type Info struct {
	SessionID      string      `json:"sessionId"`
	Active         bool        `json:"active" doc:"calls that name no session go to this one"`
	Profile        string      `json:"profile"`
	Background     park.State  `json:"background" doc:"what was verified: backgrounded, user-foreground, park-failed or no-window"`
	Running        bool        `json:"running" doc:"if not, the next call on it reopens its tabs"`
	Headless       bool        `json:"headless,omitempty" doc:"there is no display, so the browser has no window"`
	TabCount       int         `json:"tabCount"`
	URL            string      `json:"url"`
	Title          *string     `json:"title"`
	LastForeground *Foreground `json:"lastForeground,omitempty"`
}

// Info describes the session as it is, without starting its browser.
func (s *Session) Info(ctx context.Context) Info {
	info := Info{SessionID: s.Name, Active: s.m.Resolve("") == fold(s.Name), Profile: s.Profile(), Background: s.Placement(ctx)}
	s.m.mu.Change(func() {
		s.noteTabs()
		info.TabCount, info.LastForeground = len(s.record.Tabs), s.record.LastForeground
		for i, saved := range s.record.Tabs {
			if i == 0 || saved.ID == s.record.ActiveTab {
				info.URL = saved.URL
			}
		}
	})
	if tab, err := s.Tab(""); err == nil {
		info.Title = s.Describe(ctx, tab).Title
	}
	if l := s.liveLink(); l != nil {
		info.Running, info.Headless = true, l.Headless
	}
	return info
}

// Processes describes the session's browser and keeper, or gives nil for each when they do not run.
func (s *Session) Processes(ctx context.Context) (*Browser, *keeper.Vitals) {
	l := s.liveLink()
	if l == nil {
		return nil, nil
	}
	vitals, err := keeper.Inspect.Do(ctx, l.Keeper, cdp.None{})
	if err != nil {
		return nil, nil
	}
	return &Browser{l.Browser, l.Version, l.PID}, &vitals
}
