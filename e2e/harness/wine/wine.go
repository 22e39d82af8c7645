// Package wine lets tests on Linux build Windows programs and run them in a private Wine prefix.
//
//	func TestMain(m *testing.M) { defer wine.Shutdown(); m.Run() }
//
//	func TestOnWindows(t *testing.T) {
//		out, err := wine.Shared(t).Command(wine.Build(t, "deskhand/cmd/swx"), "doctor").Output()
//	}
package wine

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"

	"deskhand/e2e/harness"
)

// Prefix is a running Windows installation that no other test process uses.
type Prefix struct {
	dir  string
	env  []string
	lock *flock.Flock
	// holder keeps its desktop open.
	holder *exec.Cmd
}

var shared struct {
	once   sync.Once
	prefix *Prefix
	err    error
}

// Shared returns the one prefix of this test process, which has no display. Shutdown ends it.
func Shared(t testing.TB) *Prefix {
	t.Helper()
	require(t)
	shared.once.Do(func() { shared.prefix, shared.err = boot(nil) })
	if shared.err != nil {
		t.Fatal(shared.err)
	}
	return shared.prefix
}

// New returns a prefix that lasts as long as the test. Its programs, Wine's own included, get env.
// Without a DISPLAY there, their windows are on no screen.
func New(t testing.TB, env ...string) *Prefix {
	t.Helper()
	require(t)
	p, err := boot(env)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.close)
	return p
}

// Shutdown ends the shared prefix and removes what Build made. Call it from TestMain.
func Shutdown() {
	if shared.prefix != nil {
		shared.prefix.close()
	}
	removeBuilds()
}

func require(t testing.TB) {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("Wine tests run on Linux")
	}
	if harness.RaceDetector() {
		t.Skip("what runs under Wine is built without the race detector")
	}
	harness.Long(t)
	harness.Tool(t, "wine")
}

// Dir holds its drive_c.
func (p *Prefix) Dir() string { return p.dir }

// Env is the environment that Wine needs to run a program in this prefix.
func (p *Prefix) Env() []string {
	return append([]string{
		"WINEPREFIX=" + p.dir, "WINEARCH=win64", "WINEDEBUG=-all", "LC_ALL=C.UTF-8", "DISPLAY=",
		"WINEDLLOVERRIDES=mscoree=;mshtml=;winemenubuilder.exe=d",
	}, p.env...)
}

// Command prepares a Windows program: a path from Build, or one of Wine's own such as "cscript".
func (p *Prefix) Command(program string, args ...string) *exec.Cmd {
	return p.unix("wine", append([]string{program}, args...)...)
}

func (p *Prefix) unix(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Env = append(os.Environ(), p.Env()...)
	return cmd
}

// Path spells an absolute Linux path as Windows programs see it.
func Path(unix string) string { return "Z:" + strings.ReplaceAll(unix, "/", `\`) }

// UnixPath is the inverse of Path.
func UnixPath(windows string) string {
	return strings.ReplaceAll(strings.TrimPrefix(windows, "Z:"), `\`, "/")
}

// boot starts the first cached prefix that is free. Making one takes ten seconds and 700 MB, so
// they are kept between runs, and only the registry is reset.
func boot(env []string) (*Prefix, error) {
	cache, err := harness.CacheDir("wine")
	if err != nil {
		return nil, err
	}
	for slot := 0; ; slot++ {
		dir := filepath.Join(cache, strconv.Itoa(slot))
		p := &Prefix{dir: dir, env: env, lock: flock.New(dir + ".lock")}
		if free, err := p.lock.TryLock(); err != nil {
			return nil, err
		} else if !free {
			continue
		}
		if err := p.start(); err != nil {
			p.close()
			return nil, fmt.Errorf("start Wine in %s: %w", dir, err)
		}
		return p, nil
	}
}

func (p *Prefix) start() error {
	p.stop() // a test run that was killed leaves its Wine running
	if p.copyRegistry(".clean", "") != nil {
		if err := p.install(); err != nil {
			return err
		}
	}
	if !slices.ContainsFunc(p.env, func(variable string) bool { return strings.HasPrefix(variable, "DISPLAY=") }) {
		if err := p.useNoScreen(); err != nil {
			return err
		}
	}
	// Wine's services inherit the first program's output and never close it, so that program gets none.
	if err := errors.Join(p.unix("wineserver", "-p").Run(), p.Command("wineboot").Run()); err != nil {
		return err
	}
	return p.holdDesktop()
}

// useNoScreen picks the driver that makes windows without drawing them. The desktop keeps the one that it opens with.
func (p *Prefix) useNoScreen() error {
	hive, err := os.OpenFile(filepath.Join(p.dir, "user.reg"), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = hive.WriteString(`
[Software\\Wine\\Drivers]
"Graphics"="null"
`)
	return errors.Join(err, hive.Close())
}

// holdDesktop opens Wine's desktop, which would close a second after its last user, for the life of the prefix.
// Of several programs that open it at once, all but one can never make a window. A COM server takes its calls
// through one, so theirs would hang.
func (p *Prefix) holdDesktop() error {
	holder := p.Command("cmd", "/c", "rundll32 & echo open & pause") // rundll32 makes a window, and exits
	if _, err := holder.StdinPipe(); err != nil {                    // for pause to wait on
		return err
	}
	out, err := holder.StdoutPipe()
	if err != nil {
		return err
	}
	if err := holder.Start(); err != nil {
		return err
	}
	p.holder = holder
	_, err = bufio.NewReader(out).ReadString('\n')
	return err
}

func (p *Prefix) install() error {
	if err := errors.Join(os.RemoveAll(p.dir), os.Mkdir(p.dir, 0o700)); err != nil {
		return err
	}
	if err := errors.Join(p.Command("wineboot").Run(), p.Command("winecfg", "-v", "win10").Run()); err != nil {
		return err
	}
	p.stop() // writes the registry
	dll := filepath.Join(p.dir, "drive_c", "windows", "system32", "bcryptprimitives.dll")
	if err := os.WriteFile(dll, randomDLL(), 0o644); err != nil {
		return err
	}
	return p.copyRegistry("", ".clean")
}

func (p *Prefix) copyRegistry(fromSuffix, toSuffix string) error {
	for _, hive := range []string{"system.reg", "user.reg"} {
		data, err := os.ReadFile(filepath.Join(p.dir, hive+fromSuffix))
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(p.dir, hive+toSuffix), data, 0o600); err != nil {
			return err
		}
	}
	return nil
}

// stop ends every program in this prefix, and no other. Both commands fail when none is running.
func (p *Prefix) stop() {
	_ = p.unix("wineserver", "-k").Run()
	_ = p.unix("wineserver", "-w").Run()
}

func (p *Prefix) close() {
	p.stop()
	if p.holder != nil {
		_ = p.holder.Wait() // stop has ended it
	}
	_ = p.lock.Unlock()
}
