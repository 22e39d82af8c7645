// Package formats holds both programs to the files that earlier releases stored.
//
// The samples in testdata/v1 come from real runs, and are never made again: a new format gets a new
// folder beside them. The runs named the user's folder /proc/self/cwd, so the stored paths, and the
// digests of paths, hold in any folder.
package formats

import (
	"os"
	"path/filepath"
	"testing"

	. "deskhand/e2e/harness"
)

// here is the user's folder for a --port server, which stays where it was started. One on demand does not.
const here = "/proc/self/cwd/"

var (
	swx = Swx()
	pup = Pup()
	bin string
)

func TestMain(m *testing.M) {
	bin = Must(os.MkdirTemp("", "formats"))
	defer os.RemoveAll(bin)
	for _, program := range []*Program{swx, pup} {
		Must(Build(bin, program.Name, program.Package))
	}
	m.Run()
}

// upgraded is a user whose data folder and documents an earlier release left.
func upgraded(t *testing.T, program *Program, env ...string) *User {
	t.Parallel()
	u := program.User(t, append(env, "SWX_PATIENCE=10m", "PUP_PATIENCE=10m")...)
	u.Via = []string{filepath.Join(bin, program.Name)}
	for from, to := range map[string]string{program.Name: u.DataDir, "work": u.Dir} {
		if err := os.CopyFS(to, os.DirFS(filepath.Join("testdata", "v1", from))); err != nil {
			t.Fatal(err)
		}
	}
	return u
}
