package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"deskhand/internal/bridge/state"
	"deskhand/internal/bridge/verb"
	"deskhand/internal/pup/cdp"
	"deskhand/internal/pup/cond"
)

const (
	// oldestVersion is the first that can report closed shadow roots cheaply.
	oldestVersion = 140
	keptWords     = 600 // bytes
	startLimit    = 40 * time.Second
	exitLimit     = 10 * time.Second
)

var flags = []string{
	"--remote-debugging-pipe", "--no-startup-window", "--no-first-run", "--no-default-browser-check",
	// This keeps session cookies; see also preferences and forgetTabs.
	"--restore-last-session", "--hide-crash-restore-bubble",
	// A covered window must go on drawing and running its timers.
	"--disable-backgrounding-occluded-windows", "--disable-background-timer-throttling", "--disable-renderer-backgrounding",
	// Signing in to a site must not turn the profile into one of the user's own.
	"--allow-browser-signin=false", "--disable-sync", "--disable-signin-promo", "--disable-search-engine-choice-screen",
	"--disable-background-networking", "--disable-component-update", "--disable-default-apps",
	"--disable-hang-monitor", "--disable-prompt-on-repost", "--disable-ipc-flooding-protection",
	"--disable-back-forward-cache", "--allow-pre-commit-input", "--disable-smooth-scrolling",
	// The pipe would set navigator.webdriver, and sites would then refuse the user's own sign-in.
	"--disable-blink-features=AutomationControlled",
	"--disable-features=" + strings.Join([]string{
		"SigninIntercept", "DiceWebSigninInterception", "ProfilePicker", "msImplicitSignin",
		"CalculateNativeWinOcclusion", "Translate", "MediaRouter", "OptimizationHints", "AutofillServerCommunication",
		// A page must stay in the tab that pup is attached to.
		"Prerender2",
		// These hold back input, or the page's reaction to it, until the next frame.
		"PaintHolding", "DeferRendererTasksAfterInput",
		"RenderDocument",
	}, ","),
}

// preferences start each profile. The browser must not keep passwords of its own, and its
// offers to do so take the keyboard from the page. Unless it is set to restore its session, it
// deletes session cookies when its last window closes.
const preferences = `{
  "session": {"restore_on_startup": 1},
  "credentials_enable_service": false,
  "profile": {"password_manager_leak_detection": false, "default_content_setting_values": {"automatic_downloads": 1}},
  "autofill": {"profile_enabled": false, "credit_card_enabled": false},
  "translate": {"enabled": false},
  "download_bubble": {"partial_view_enabled": false}
}`

// Process is a running browser.
type Process struct {
	Install
	Version string
	PID     int
	Conn    *cdp.Conn

	silent   <-chan struct{} // closed when the browser and all its helpers have ended
	launcher *os.Process
	launched chan struct{} // closed when the launcher has ended
	pipes    []*os.File
}

// Launch starts the first candidate that answers, and remembers it. tap sees every message.
func Launch(ctx context.Context, dataDir, profileDir string, deskFlags []string, tap func(cdp.Message, []byte)) (*Process, error) {
	candidates := Candidates(dataDir)
	if len(candidates) == 0 {
		return nil, NotFound()
	}
	if err := prepare(profileDir); err != nil {
		return nil, err
	}
	var failures []string
	for _, candidate := range candidates {
		// A browser whose keeper has just died takes a moment to close.
		if !cond.Poll(ctx, exitLimit, func() bool { return !inUse(profileDir) }) {
			return nil, verb.Fail("profile_in_use", "a browser that pup did not start is using %s", profileDir).
				WithHint("Close that browser, or open the session with another profile.")
		}
		forgetTabs(profileDir)
		process, err := start(ctx, candidate, profileDir, deskFlags, tap)
		if err == nil {
			remember(dataDir, candidate)
			return process, nil
		}
		failures = append(failures, fmt.Sprintf("%s %v", candidate.Path, err))
	}
	return nil, verb.Fail("browser_launch_failed", "no browser would start: %s", strings.Join(failures, "; ")).
		WithHint("Repair that browser, or choose another with the use verb.")
}

func prepare(profileDir string) error {
	path := filepath.Join(profileDir, "Default", "Preferences")
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return state.Replace(path, []byte(preferences))
}

// forgetTabs keeps the browser from restoring its old tabs. Sessions reopen their own.
func forgetTabs(profileDir string) {
	entries, _ := os.ReadDir(filepath.Join(profileDir, "Default"))
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), "Sessions") {
			os.RemoveAll(filepath.Join(profileDir, "Default", entry.Name()))
		}
	}
}

// remember ignores failures, which only cost a slower start next time.
func remember(dataDir string, worked Install) {
	file := ChoiceFile(dataDir)
	choice, _ := file.Load()
	if worked.Name != "custom" && (choice.Worked == nil || *choice.Worked != worked) {
		choice.Worked = &worked
		_ = file.Save(choice)
	}
}

// start judges a browser by its pipe alone: Edge's launcher ends at once, having handed
// the pipe to another process.
func start(ctx context.Context, install Install, profileDir string, deskFlags []string, tap func(cdp.Message, []byte)) (*Process, error) {
	theirIn, commands, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	replies, theirOut, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, theirIn.Close(), commands.Close())
	}
	command := exec.Command(install.Path, slices.Concat(flags, deskFlags, []string{"--user-data-dir=" + profileDir})...)
	if os.Geteuid() == 0 {
		command.Args = append(command.Args, "--no-sandbox") // Chrome will not run as root with one
	}
	var complaint lastWords
	if err = passPipes(command, theirIn, theirOut); err == nil {
		err = startLogged(command, &complaint)
	}
	theirIn.Close()
	theirOut.Close()
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot be run: %w", err), commands.Close(), replies.Close())
	}
	p := &Process{
		Install: install, Conn: cdp.NewConn(commands), silent: complaint.done,
		launcher: command.Process, launched: make(chan struct{}), pipes: []*os.File{commands, replies},
	}
	go func() {
		_ = command.Wait() // the pipe tells whether the browser lives
		close(p.launched)
	}()
	go p.Conn.Read(replies, tap)
	if err := p.greet(ctx); err != nil {
		if !errors.Is(err, errTooOld) {
			_ = p.launcher.Kill()
		}
		p.Close()
		if errors.Is(err, cdp.ErrClosed) {
			return nil, fmt.Errorf("ended at once: %s", cmp.Or(complaint.String(), command.ProcessState.String()))
		}
		return nil, err
	}
	return p, nil
}

var errTooOld = fmt.Errorf("pup needs version %d or later", oldestVersion)

func (p *Process) greet(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, startLimit, fmt.Errorf("did not answer within %s", startLimit))
	defer cancel()
	root := p.Conn.Session("")
	listing := cdp.SystemInfoGetProcessInfo.Start(root, cdp.None{})
	version, err := cdp.BrowserGetVersion.Do(ctx, root, cdp.None{})
	if err != nil {
		return err
	}
	_, p.Version, _ = strings.Cut(version.Product, "/")
	major, _, _ := strings.Cut(p.Version, ".")
	if n, _ := strconv.Atoi(major); n < oldestVersion {
		return fmt.Errorf("is version %s: %w", p.Version, errTooOld)
	}
	processes, err := listing.Wait(ctx)
	for _, process := range processes.ProcessInfo {
		if process.Type == "browser" {
			p.PID = process.ID
		}
	}
	return err
}

// Close ends the browser, and waits until it has saved its cookies and let go of the profile.
func (p *Process) Close() {
	cdp.BrowserClose.Send(p.Conn.Session(""), cdp.None{})
	select {
	case <-p.launched:
	case <-time.After(exitLimit):
		_ = p.launcher.Kill()
		<-p.launched
	}
	select {
	case <-p.silent:
	case <-time.After(exitLimit):
	}
	for _, pipe := range p.pipes {
		pipe.Close()
	}
}

// lastWords keeps the end of what a process wrote to stderr.
type lastWords struct {
	mu   sync.Mutex
	text string
	done chan struct{}
}

func (l *lastWords) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return strings.Join(strings.Fields(l.text), " ")
}

// startLogged uses a pipe of its own, since exec would wait for every child of the browser to close it.
func startLogged(command *exec.Cmd, into *lastWords) error {
	stderr, theirs, err := os.Pipe()
	if err != nil {
		return err
	}
	defer theirs.Close()
	command.Stderr, into.done = theirs, make(chan struct{})
	go func() {
		defer close(into.done)
		defer stderr.Close()
		for buffer := make([]byte, 4096); ; {
			n, err := stderr.Read(buffer)
			if err != nil {
				return
			}
			into.mu.Lock()
			into.text += string(buffer[:n])
			into.text = into.text[max(0, len(into.text)-keptWords):]
			into.mu.Unlock()
		}
	}()
	return command.Start()
}
