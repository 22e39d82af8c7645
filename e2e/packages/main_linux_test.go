// Package packages tests both programs as they are shipped, and the manual's commands.
package packages

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	. "deskhand/e2e/harness"
	"deskhand/e2e/harness/wine"
)

var (
	// scratch lasts for all tests. bin holds the programs, built from the checkout.
	scratch, bin string
	site         *httptest.Server
)

func TestMain(m *testing.M) {
	scratch = Must(os.MkdirTemp("", "packages"))
	defer os.RemoveAll(scratch)
	defer wine.Shutdown()
	site = httptest.NewServer(http.HandlerFunc(serve))
	defer site.Close()
	bin = filepath.Join(scratch, "bin")
	for _, name := range []string{"swx", "pup"} {
		Must(Build(bin, name, "deskhand/cmd/"+name))
	}
	m.Run()
}

// serve stands in for example.com, and for the address of the packages.
func serve(w http.ResponseWriter, r *http.Request) {
	if name, found := strings.CutPrefix(r.URL.Path, "/dist/"); found {
		http.ServeFile(w, r, filepath.Join(scratch, "clone", "dist", name))
	} else if r.FormValue("q") != "" {
		fmt.Fprint(w, "<!doctype html><title>Results</title><h1>Results</h1>")
	} else {
		fmt.Fprint(w, `<!doctype html><title>Example</title><h1>Example</h1><form><input name=q aria-label=Search><button>Go</button></form>`)
	}
}

// shell is a user at a terminal with no display, whose PATH starts with a folder of programs.
type shell struct {
	*testing.T
	dir, home string
	env       []string
}

func newShell(t *testing.T, programs string) shell {
	s := shell{T: t, dir: t.TempDir(), home: t.TempDir()}
	s.env = append(Environment(s.home), "PATH="+programs+":"+os.Getenv("PATH"), "DISPLAY=", "WAYLAND_DISPLAY=",
		"SWX_SCRATCH_DIR="+filepath.Join(s.home, "swx"), "PUP_HOME="+filepath.Join(s.home, "pup"))
	t.Cleanup(func() {
		if _, err := os.Stat(filepath.Join(s.home, "pup")); err == nil {
			s.run(bin + "/pup close-window --all; " + bin + "/pup stop-server")
		}
		s.run(bin + "/swx stop-server; SWX_MOCK=1 " + bin + "/swx stop-server")
	})
	return s
}

// run requires every command of a script to succeed.
func (s shell) run(script string) string {
	s.Helper()
	command := exec.Command("bash", "-euxo", "pipefail", "-c", strings.ReplaceAll(script, "https://example.com", site.URL))
	command.Dir, command.Env = s.dir, s.env
	output, err := command.CombinedOutput()
	if err != nil {
		s.Fatalf("%v\n%s", err, output)
	}
	return string(output)
}

var cloned = sync.OnceValues(func() (string, error) {
	dir := filepath.Join(scratch, "clone")
	return dir, exec.Command("git", "clone", "--quiet", "--depth=1", "file://"+Root(), dir).Run()
})

// clone is a copy of the last commit, with nothing beside it.
func clone(t *testing.T) string {
	Long(t)
	Tool(t, "git")
	return Must(cloned())
}

var packaged = sync.OnceValues(func() ([]byte, error) {
	command := exec.Command("go", "run", "./packaging", "-tested-only", "-url", site.URL+"/dist")
	command.Dir = Must(cloned())
	return command.CombinedOutput()
})

// dist returns the one package that matches a pattern.
func dist(t *testing.T, pattern string) string {
	dir := clone(t)
	Tool(t, "goreleaser")
	if output, err := packaged(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	found := Must(filepath.Glob(filepath.Join(dir, "dist", pattern)))
	if len(found) != 1 {
		t.Fatalf("%s matches %v", pattern, found)
	}
	return found[0]
}
