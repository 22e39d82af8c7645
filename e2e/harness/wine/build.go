package wine

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"deskhand/e2e/harness"
)

var builds struct {
	sync.Mutex
	programs map[string]string
}

// Build compiles a main package for Windows, once for each test process, and returns the
// executable's Linux path. It is named after the package.
func Build(t testing.TB, pkg string) string {
	t.Helper()
	return compile(t, path.Base(pkg)+".exe", pkg, "build")
}

// RunTests runs those tests of a package that match pattern, compiled for Windows, and fails t if
// one fails or none matches. They must not use t.TempDir: Wine 8 cannot do os.RemoveAll.
func (p *Prefix) RunTests(t *testing.T, pkg, pattern string, env ...string) {
	t.Helper()
	cmd := p.Command(compile(t, path.Base(pkg)+".test.exe", pkg, "test", "-c", "-vet=off"), "-test.v", "-test.run", pattern)
	cmd.Env = append(cmd.Env, env...)
	if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), "--- PASS") {
		t.Fatalf("%s under Wine: %v\n%s", pkg, err, out)
	}
}

func compile(t testing.TB, name, pkg string, goArgs ...string) string {
	t.Helper()
	builds.Lock()
	defer builds.Unlock()
	key := fmt.Sprint(pkg, goArgs)
	if exe, ok := builds.programs[key]; ok {
		return exe
	}
	dir, err := os.MkdirTemp("", "wine-build") //nolint:usetesting // outlives this test
	if err != nil {
		t.Fatal(err)
	}
	exe := filepath.Join(dir, name)
	if err := harness.Compile(exe, pkg, []string{"GOOS=windows", "GOARCH=amd64", "CGO_ENABLED=0"}, goArgs...); err != nil {
		_ = os.RemoveAll(dir)
		t.Fatal(err)
	}
	if builds.programs == nil {
		builds.programs = map[string]string{}
	}
	builds.programs[key] = exe
	return exe
}

func removeBuilds() {
	for _, exe := range builds.programs {
		_ = os.RemoveAll(filepath.Dir(exe))
	}
}
