// Package identity makes pup's windows known as its own: by an icon and a title anywhere, and
// through ab by an entry of their own in the taskbar.
package identity

import (
	"context"
	"errors"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"deskhand/internal/bridge/ab"
	"deskhand/internal/bridge/state"
)

// GroupVariable, set to "grouped", puts all sessions under one taskbar button.
const GroupVariable = "PUP_TASKBAR"

// baseID is the launcher that the user can pin, and the group of all windows when they are grouped.
const baseID = "Adom.Pup"

// TitleSuffix ends the title of a session's windows.
func TitleSuffix(session string) string { return " (session: " + session + ")" }

const (
	register    ab.Verb[app, result]      = "desktop_register_app_identity"
	unregister  ab.Verb[appID, result]    = "desktop_unregister_app_identity"
	setIdentity ab.Verb[stamp, result]    = "desktop_set_window_identity"
	setBadge    ab.Verb[badge, result]    = "desktop_taskbar"
	setJumpList ab.Verb[jumpList, result] = "desktop_set_window_jumplist"
)

type (
	appID struct {
		AppID  string `json:"appId"`
		Reason string `json:"reason"`
	}
	app struct {
		appID
		DisplayName string `json:"displayName"`
		IconPath    string `json:"iconPath"`
		Shortcut    bool   `json:"shortcut"`
	}
	stamp struct {
		appID
		Window   uint64 `json:"hwnd"`
		IconPath string `json:"iconPath"`
	}
	badge struct {
		Window  uint64  `json:"hwnd"`
		Overlay overlay `json:"overlay"`
		Reason  string  `json:"reason"`
	}
	overlay struct {
		Icon    []byte `json:"icon"`
		Tooltip string `json:"tooltip"`
	}
	jumpList struct {
		appID
		Tasks []Task `json:"tasks"`
	}
	result struct {
		Applied *bool `json:"applied"`
	}
)

const reason = "to set pup's windows apart from the user's own browser"

// Task is an entry of a taskbar button's menu. ab's CLI is run with Args.
type Task struct {
	Title string `json:"title"`
	Args  string `json:"args"`
}

// Session is what the taskbar is to show for one session.
type Session struct {
	Name    string
	Windows []uint64
	// Branded is set for a browser that the user may have open too. Its windows also get a badge.
	Branded bool
	Task    Task
}

// Report says what ab confirmed. Each part is "applied", "unsupported" or the failure, and empty if it was not needed.
type Report struct {
	AppID    string `json:"appId"`
	Launcher string `json:"launcher"`
	Identity string `json:"identity"`
	Badge    string `json:"badge,omitempty"`
	JumpList string `json:"jumpList,omitempty"`
}

// Taskbar keeps ab's taskbar in step with the sessions. It works in the background, since ab can
// take seconds, and tries a step that failed again at the next change.
type Taskbar struct {
	host    ab.Client
	icon    string
	file    state.File[[]string] // the sessions' app ids, for a server that follows one that was killed
	changed chan struct{}

	// These belong to Run.
	launcher        bool
	registered      []string
	stamped, badged map[uint64]bool
	tasks           map[string]Task

	mu      sync.Mutex
	reports map[string]Report
}

// NewTaskbar touches nothing.
func NewTaskbar(dataDir string, host ab.Client) *Taskbar {
	return &Taskbar{
		host: host, icon: filepath.Join(dataDir, "pup.ico"), changed: make(chan struct{}, 1),
		file:    state.File[[]string]{Path: filepath.Join(dataDir, "pup-taskbar.json"), Version: 1},
		stamped: map[uint64]bool{}, badged: map[uint64]bool{}, tasks: map[string]Task{},
	}
}

// Changed asks for another look at the sessions. It never waits.
func (t *Taskbar) Changed() {
	select {
	case t.changed <- struct{}{}:
	default:
	}
}

// Report gives nil for a session that ab has not been asked about.
func (t *Taskbar) Report(session string) *Report {
	t.mu.Lock()
	defer t.mu.Unlock()
	if report, ok := t.reports[session]; ok {
		return &report
	}
	return nil
}

// Run works until ctx ends.
func (t *Taskbar) Run(ctx context.Context, sessions func() []Session) {
	if err := state.Replace(t.icon, iconFile()); err != nil {
		log.Printf("cannot write the icon: %v", err)
	}
	t.registered, _ = t.file.Load() // at worst an entry stays in the registry
	for {
		t.update(ctx, sessions())
		select {
		case <-t.changed:
		case <-ctx.Done():
			return
		}
	}
}

func (t *Taskbar) update(ctx context.Context, sessions []Session) {
	if _, err := register.Offered(ctx, t.host); err != nil {
		return
	}
	// Windows reads an app's registration when its first window appears, so this comes early.
	launcher := once(&t.launcher, func() error { return do(ctx, t, register, app{appID{baseID, reason}, "Adom Pup", t.icon, true}) })
	reports, open := map[string]Report{}, map[uint64]bool{}
	for _, s := range sessions {
		for _, window := range s.Windows {
			open[window] = true
		}
		if len(s.Windows) > 0 {
			report := t.show(ctx, s)
			report.Launcher = outcome(launcher)
			reports[s.Name] = report
		}
	}
	closed := func(window uint64, _ bool) bool { return !open[window] } // its handle may be used again
	maps.DeleteFunc(t.stamped, closed)
	maps.DeleteFunc(t.badged, closed)
	t.remember(slices.DeleteFunc(slices.Clone(t.registered), func(id string) bool {
		return !slices.ContainsFunc(sessions, func(s Session) bool { return idOf(s) == id }) && t.remove(ctx, id)
	}))
	t.mu.Lock()
	defer t.mu.Unlock()
	t.reports = reports
}

func idOf(s Session) string {
	if os.Getenv(GroupVariable) == "grouped" {
		return baseID
	}
	return baseID + "." + s.Name
}

func (t *Taskbar) show(ctx context.Context, s Session) Report {
	id := appID{idOf(s), reason}
	report := Report{AppID: id.AppID}
	var identity, badges error
	if id.AppID != baseID && !slices.Contains(t.registered, id.AppID) {
		if identity = do(ctx, t, register, app{id, "Adom Pup" + TitleSuffix(s.Name), t.icon, false}); identity == nil {
			t.remember(append(slices.Clone(t.registered), id.AppID))
		}
	}
	for _, window := range s.Windows {
		if !t.stamped[window] {
			err := do(ctx, t, setIdentity, stamp{id, window, t.icon})
			t.stamped[window], identity = err == nil, errors.Join(identity, err)
		}
		if !t.badged[window] && (s.Branded || identity != nil) {
			err := do(ctx, t, setBadge, badge{window, overlay{iconPNG(32), "pup" + TitleSuffix(s.Name)}, reason})
			t.badged[window], badges = err == nil, errors.Join(badges, err)
		}
		if t.badged[window] || badges != nil {
			report.Badge = outcome(badges)
		}
	}
	report.Identity = outcome(identity)
	if slices.Contains(t.registered, id.AppID) { // the shell ignores the list of any other
		if err := t.setTask(ctx, id, s.Task); err != nil || s.Task != (Task{}) {
			report.JumpList = outcome(err)
		}
	}
	return report
}

func (t *Taskbar) setTask(ctx context.Context, id appID, task Task) error {
	if shown, known := t.tasks[id.AppID]; known && shown == task {
		return nil
	}
	list := jumpList{id, []Task{}}
	if task != (Task{}) {
		list.Tasks = append(list.Tasks, task)
	}
	err := do(ctx, t, setJumpList, list)
	if err == nil || errors.Is(err, errUnsupported) && task == (Task{}) {
		t.tasks[id.AppID] = task
		return nil
	}
	return err
}

func (t *Taskbar) remove(ctx context.Context, id string) (removed bool) {
	_ = t.setTask(ctx, appID{id, reason}, Task{}) // the list of an id that is gone is never shown
	delete(t.tasks, id)
	return do(ctx, t, unregister, appID{id, reason}) == nil
}

func (t *Taskbar) remember(registered []string) {
	if slices.Equal(registered, t.registered) {
		return
	}
	t.registered = registered
	if err := t.file.Save(registered); err != nil {
		log.Printf("cannot save the taskbar's entries: %v", err)
	}
}

var errUnsupported = errors.New("unsupported")

func do[In any](ctx context.Context, t *Taskbar, v ab.Verb[In, result], in In) error {
	offered, err := v.Offered(ctx, t.host)
	switch {
	case err != nil:
		return err
	case !offered:
		return errUnsupported
	}
	done, err := v.Call(ctx, t.host, in)
	if err == nil && done.Applied != nil && !*done.Applied {
		err = errors.New(string(v) + ": ab did not apply it")
	}
	return err
}

// once runs step unless it has succeeded before.
func once(done *bool, step func() error) (err error) {
	if !*done {
		err = step()
		*done = err == nil
	}
	return err
}

func outcome(err error) string {
	switch {
	case err == nil:
		return "applied"
	case errors.Is(err, errUnsupported):
		return errUnsupported.Error()
	}
	return err.Error()
}
