package harness

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"

	"github.com/gofrs/flock"
)

// OverlayVariable names a file for go build -overlay, by which a program is built with changed sources.
const OverlayVariable = "DESKHAND_OVERLAY"

// Build compiles a main package into dir, with the race detector if the tests have it.
func Build(dir, name, pkg string, flags ...string) (exe string, err error) {
	exe = filepath.Join(dir, name)
	if runtime.GOOS == "windows" {
		exe += ".exe"
	}
	command, env := []string{"build", "-overlay=" + os.Getenv(OverlayVariable)}, []string{"CGO_ENABLED=0"}
	if RaceDetector() {
		command, env = append(command, "-race"), nil
	}
	return exe, Compile(exe, pkg, env, append(command, flags...)...)
}

// Compile has a go command, such as "build", write a package's executable to exe. The latest of each
// name is kept, since go then leaves out the linking, which takes seconds, if nothing has changed.
func Compile(exe, pkg string, env []string, command ...string) error {
	cache, err := CacheDir("programs")
	if err != nil {
		return err
	}
	kept := filepath.Join(cache, filepath.Base(exe))
	lock := flock.New(kept + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	build := exec.Command("go", slices.Concat(command, []string{"-buildvcs=false", "-o", kept, pkg})...)
	build.Dir, build.Env = Root(), append(os.Environ(), env...)
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("build %s: %w\n%s", pkg, err, output)
	}
	return copyProgram(kept, exe)
}

func copyProgram(from, to string) error {
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	// A child that is forked meanwhile would hold the file open for writing, and it could not be run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(to, content, 0o755)
}

// CacheDir is a folder for what is slow to make, and lasts between runs.
func CacheDir(name string) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "deskhand-"+name)
	return dir, os.MkdirAll(dir, 0o700)
}
