package session

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"deskhand/internal/bridge/verb"
	"deskhand/internal/pup/cdp"
	"deskhand/internal/pup/cond"
	"deskhand/internal/pup/keeper"
	"deskhand/internal/pup/page"
	video "deskhand/internal/pup/record"
)

// reopenLimit is how long a reopened tab may take to load before the call that needs it goes on.
const reopenLimit = 10 * time.Second

// Session is a window and the popups that came from it.
type Session struct {
	Name    string
	m       *Manager
	profile *profile
	saved   record // guarded by m.saving

	record    record
	reviving  bool  // its record has the tabs that it is to get back
	link      *link // nil while its tabs are not open
	tabs      []*Tab
	popups    []*Tab // those that the caller has not heard of, closed ones too
	downloads []*Download
	begun     int // downloads, ever
	recording *video.Recording
	updated   *Update
}

// Profile names the session's profile.
func (s *Session) Profile() string { return s.profile.name }

func (s *Session) liveLink() *link {
	if l := cond.Read(&s.m.mu, func() *link { return s.link }); l != nil && l.alive() {
		return l
	}
	return nil
}

// needLink is liveLink for a session that was ready a moment ago.
func (s *Session) needLink() (*link, error) {
	if l := s.liveLink(); l != nil {
		return l, nil
	}
	return nil, page.ErrBrowserGone()
}

// own makes a tab the session's. The lock is held.
func (s *Session) own(l *link, tab *Tab) {
	if tab.ID == "" {
		s.record.TabsOpened++
		tab.ID = "t" + strconv.Itoa(s.record.TabsOpened)
	}
	tab.owner, s.link, s.tabs = s, l, append(s.tabs, tab)
	if !tab.asked {
		const mostPopups = 20
		s.popups = append(s.popups[max(0, len(s.popups)-mostPopups):], tab)
	}
	s.record.UserTouched = s.record.UserTouched || l.attended
	if s.record.Emulation != (page.Emulation{}) {
		tab.Emulate(s.record.Emulation)
	}
	s.m.saveSoon()
}

// revive gets the session's tabs back: from the running browser if it has them, or else by reopening them.
func (s *Session) revive(ctx context.Context) error {
	m := s.m
	var saved []savedTab
	m.mu.Change(func() { s.noteTabs(); saved, s.reviving = s.record.Tabs, true })
	defer m.save()
	defer m.mu.Change(func() { s.reviving, s.record.RecoverAttempts = false, 0 })

	opened, err := s.openTabs(ctx, saved)
	if len(opened) > 0 && len(saved) > 0 { // only its own pages can be blamed on a session
		m.mu.Change(func() { s.record.RecoverAttempts = 1 })
		m.save()
	}
	var loading sync.WaitGroup
	for i, tab := range opened {
		if i < len(saved) && saved[i].URL != "about:blank" {
			// A page that no longer loads keeps its address, and shows why.
			loading.Go(func() { _, _ = tab.Navigate(ctx, saved[i].URL, page.Trip{Limit: reopenLimit, Leave: true}) })
		}
	}
	loading.Wait()
	if err == nil && len(saved) > 0 {
		s.Placement(ctx)
	}
	return err
}

// openTabs joins or starts the browser, and opens a blank tab for each saved one unless they are still there.
func (s *Session) openTabs(ctx context.Context, saved []savedTab) (opened []*Tab, err error) {
	m := s.m
	if err := s.profile.turn.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer s.profile.turn.Release(1)
	if err := m.launches.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer m.launches.Release(1)
	l, err := m.connect(ctx, s.profile, true)
	if err != nil || s.liveLink() == l {
		return nil, err
	}
	m.mu.Change(func() { s.record.UserTouched = false })
	for i := range max(1, len(saved)) {
		var target cdp.Target
		if i == 0 {
			target, err = keeper.OpenWindow.Do(ctx, l.Keeper, cdp.None{})
		} else {
			target, err = s.createTab(ctx, l, opened[0])
		}
		if err != nil {
			return opened, err
		}
		id := ""
		if i < len(saved) {
			id = saved[i].ID
		}
		tab, err := s.claim(ctx, l, target, id)
		if err != nil {
			return opened, err
		}
		opened = append(opened, tab)
	}
	return opened, nil
}

// createTab opens a blank tab beside another. The browser puts it in the window where a tab was last selected.
func (s *Session) createTab(ctx context.Context, l *link, beside *Tab) (cdp.Target, error) {
	shared := cond.Read(&s.m.mu, func() bool { return len(l.tabs) > len(s.tabs) })
	if shared {
		cdp.TargetActivate.Send(l.Root, cdp.Target{TargetID: beside.TargetID})
	}
	target, err := cdp.TargetCreate.Do(ctx, l.Root, cdp.NewTarget{URL: "about:blank", Background: true})
	if shared && !l.Guarded && !cond.Read(&s.m.mu, func() bool { return l.attended }) {
		s.place(ctx, keeper.Lower, beside)
	}
	return target, err
}

// claim makes a new target the session's tab. The profile's turn is held.
func (s *Session) claim(ctx context.Context, l *link, target cdp.Target, id string) (tab *Tab, err error) {
	err = s.m.mu.Until(ctx, func() bool { tab = l.tabs[target.TargetID]; return tab != nil || !l.alive() })
	if tab == nil {
		return nil, cmp.Or(err, page.ErrBrowserGone())
	}
	s.m.mu.Change(func() {
		tab.ID, tab.asked = id, true
		s.own(l, tab)
	})
	return tab, nil
}

// Tab returns the tab with this id, or with none the active one.
func (s *Session) Tab(id string) (*Tab, error) {
	s.m.mu.Lock()
	defer s.m.mu.Unlock()
	var ids []string
	for _, tab := range s.tabs {
		if tab.ID == id {
			return tab, nil
		}
		ids = append(ids, tab.ID)
	}
	switch {
	case ids == nil:
		return nil, page.ErrTabClosed()
	case id == "":
		return s.activeTab(), nil
	}
	return nil, verb.Fail("tab_not_found", "session %s has no tab %q", s.Name, id).WithHint("Its tabs are " + strings.Join(ids, ", ") + ".")
}

// activeTab gives nil while the session has none. The lock is held.
func (s *Session) activeTab() *Tab {
	if len(s.tabs) == 0 {
		return nil
	}
	return s.tabs[max(0, slices.IndexFunc(s.tabs, func(tab *Tab) bool { return tab.ID == s.record.ActiveTab }))]
}

// StoppedTab returns a tab with an open dialog, the preferred one if it has any, or nil.
func (s *Session) StoppedTab(preferred *Tab) *Tab {
	for _, tab := range append([]*Tab{preferred}, s.Tabs()...) {
		if tab != nil && tab.Dialog() != nil {
			return tab
		}
	}
	return nil
}

// Tabs returns the open tabs, oldest first.
func (s *Session) Tabs() []*Tab {
	return cond.Read(&s.m.mu, func() []*Tab { return slices.Clone(s.tabs) })
}

// OpenTab adds a blank tab, and makes it the active one.
func (s *Session) OpenTab(ctx context.Context) (*Tab, error) {
	l, err := s.needLink()
	if err != nil {
		return nil, err
	}
	s.Reclaim(ctx)
	if err := s.profile.turn.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer s.profile.turn.Release(1)
	tabs := s.Tabs()
	if len(tabs) == 0 {
		return nil, page.ErrTabClosed()
	}
	target, err := s.createTab(ctx, l, tabs[0])
	if err != nil {
		return nil, err
	}
	tab, err := s.claim(ctx, l, target, "")
	if err == nil {
		s.Select(ctx, tab)
	}
	return tab, err
}

// Select makes a tab the one that calls go to.
func (s *Session) Select(ctx context.Context, tab *Tab) {
	s.m.mu.Change(func() { s.record.ActiveTab = tab.ID })
	s.m.saveSoon()
	s.Reclaim(ctx)
	s.Show(tab)
}

// Show brings a tab to the front of its window, where that cannot bring the window forward.
func (s *Session) Show(tab *Tab) {
	if l := s.liveLink(); l != nil && l.Guarded {
		cdp.TargetActivate.Send(l.Root, cdp.Target{TargetID: tab.TargetID})
	}
}

// Activate makes the session the one that calls go to when they name none.
func (s *Session) Activate() {
	s.m.mu.Change(func() { s.record.Activated = time.Now() })
	s.m.save()
}

// UserTouched tells whether the user has had the window, and so may have unsaved work in it.
func (s *Session) UserTouched() bool {
	return cond.Read(&s.m.mu, func() bool { return s.record.UserTouched })
}

// CloseTab closes a tab, and the session with its last.
func (s *Session) CloseTab(ctx context.Context, tab *Tab, leave bool) error {
	if len(s.Tabs()) == 1 {
		return s.Close(ctx, leave)
	}
	if err := tab.Close(ctx, leave); err != nil {
		return err
	}
	if active, err := s.Tab(""); err == nil {
		s.Reclaim(ctx)
		s.Show(active)
	}
	return nil
}

// Close closes the session's tabs, and the browser if they were its last. The profile stays.
func (s *Session) Close(ctx context.Context, leave bool) error {
	if err := s.Join(ctx); err != nil {
		return err
	}
	for i, tab := range slices.Backward(s.Tabs()) {
		var err error
		switch {
		case i > 0:
			err = tab.Close(ctx, leave)
		case !leave:
			// The last tab is only asked, since closing a browser's last window may cost its session cookies.
			if _, refusal := tab.Navigate(ctx, "about:blank", page.Trip{Limit: reopenLimit}); verb.HasCode(refusal, page.CodeCancelled) {
				err = refusal
			}
		}
		if err != nil {
			return err
		}
	}
	return s.end(ctx)
}

// HomeProfile names the profile that the session was opened on.
func (s *Session) HomeProfile() string {
	return cond.Read(&s.m.mu, func() string { return cmp.Or(s.record.HomeProfile, s.record.Profile) })
}

// MoveTo closes the session, and returns a new one with its name and addresses on another profile.
func (s *Session) MoveTo(ctx context.Context, profile string, leave bool) (*Session, error) {
	if fold(profile) == s.Profile() {
		return s, nil
	}
	r := cond.Read(&s.m.mu, func() record { s.noteTabs(); return s.record })
	r.Profile, r.HomeProfile = fold(profile), s.HomeProfile()
	if err := s.Close(ctx, leave); err != nil {
		return nil, err
	}
	var moved *Session
	s.m.mu.Change(func() { moved = s.m.add(r) })
	return moved, moved.revive(ctx)
}

// Join connects to the session's browser if that is still running, and otherwise does nothing.
func (s *Session) Join(ctx context.Context) error {
	if s.liveLink() != nil {
		return nil
	}
	if err := s.profile.turn.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.profile.turn.Release(1)
	if _, err := s.m.connect(ctx, s.profile, false); !errors.Is(err, keeper.ErrNotRunning) {
		return err
	}
	return nil
}

// Guard keeps a password out of every reply, this server's and the next one's, for as long as the browser runs.
func (s *Session) Guard(ctx context.Context, password string) error {
	s.m.secrets.Guard(password)
	l, err := s.needLink()
	if err == nil {
		_, err = keeper.Guard.Do(ctx, l.Keeper, keeper.Secret{Value: password})
	}
	return err
}

// Emulation returns how the session's tabs differ from the real browser.
func (s *Session) Emulation() page.Emulation {
	return cond.Read(&s.m.mu, func() page.Emulation { return s.record.Emulation })
}

// Emulate applies to every tab, present and future. It waits only for the one given.
func (s *Session) Emulate(ctx context.Context, e page.Emulation, awaited *Tab) error {
	s.m.mu.Change(func() { s.record.Emulation = e })
	s.m.save()
	for _, tab := range s.Tabs() {
		if tab != awaited {
			tab.Emulate(e)
		}
	}
	return awaited.Emulate(e)(ctx)
}

// Record begins a video of a tab.
func (s *Session) Record(ctx context.Context, tab *Tab, format string) (*video.Recording, error) {
	if cond.Read(&s.m.mu, func() bool { return s.recording != nil }) {
		return nil, verb.Fail("already_recording", "session %s is being recorded", s.Name).WithHint("Finish that with record_stop.")
	}
	s.Show(tab)
	recording, err := video.Start(ctx, tab.Session(), format, s.m.incomingDir())
	if err == nil {
		s.m.mu.Change(func() { s.recording = recording })
	}
	return recording, err
}

// Recording returns the video being made, or nil.
func (s *Session) Recording() *video.Recording {
	return cond.Read(&s.m.mu, func() *video.Recording { return s.recording })
}

// TakeRecording is Recording for the caller who will end it.
func (s *Session) TakeRecording() (recording *video.Recording) {
	s.m.mu.Change(func() { recording, s.recording = s.recording, nil })
	return recording
}
