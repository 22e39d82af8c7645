package wine_test

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"deskhand/e2e/harness/wine"
)

func TestMain(m *testing.M) {
	defer wine.Shutdown()
	m.Run()
}

// The test runs itself as a Windows program, which needs the DLL and leaves a file behind.
func TestWindowsProgramRuns(t *testing.T) {
	if name := os.Getenv("PROOF"); name != "" {
		if err := os.WriteFile(name, []byte(runtime.GOOS+rand.Text()), 0o600); err != nil {
			t.Fatal(err)
		}
		return
	}
	proof := filepath.Join(t.TempDir(), "proof")
	wine.Shared(t).RunTests(t, "deskhand/e2e/harness/wine", t.Name(), "PROOF="+wine.Path(proof))
	if got, err := os.ReadFile(proof); err != nil || string(got[:7]) != "windows" {
		t.Fatalf("the program wrote %q, %v", got, err)
	}
}
