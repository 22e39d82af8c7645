package soak

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	. "deskhand/e2e/harness"
)

// theirFolder holds the user's files, which clients may read and keep trying to write over.
const theirFolder = "theirs"

// bridge is one program, with a --port server that is kept alive as ab keeps it.
type bridge struct {
	*User
	port  int
	files map[string]string
	tally *tally

	mu     sync.Mutex // held for a restart
	server *server
}

// server is one life of the --port process.
type server struct {
	*HTTPDoor
	client *http.Client
	killed atomic.Bool
}

func newBridge(t *testing.T, program *Program, env ...string) *bridge {
	b := &bridge{User: program.BuiltFor(t).User(t, env...), port: fixedPort(), tally: newTally()}
	t.Cleanup(b.checkNothingIsLeft)
	return b
}

// fixedPort is below those that the system hands out, so nothing takes it during a restart.
func fixedPort() int {
	for {
		port := 20_000 + rand.IntN(10_000)
		if probe, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port)); err == nil && probe.Close() == nil {
			return port
		}
	}
}

// open notes the user's files as they are, and starts the server.
func (b *bridge) open() {
	b.files = b.sums()
	b.startServer()
}

func (b *bridge) startServer() {
	b.server = &server{HTTPDoor: b.HTTPOn(b.port), client: &http.Client{Transport: &http.Transport{}}}
}

func (b *bridge) current() *server {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.server
}

func (b *bridge) serverPID() int { return b.current().Process.Process.Pid }

// servers are the --port process, and any that a client started in its absence and that has yet to give way.
func (b *bridge) servers() victim {
	return victim{b.Program.Name + "'s server", b, func(int) bool {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.server.killed.Store(true)
		b.server.Kill()
		for _, pid := range b.onDemandServers() {
			b.kill(pid)
		}
		b.startServer()
		return true
	}}
}

// send reports whether an answer came. Only a kill excuses one that did not.
func (b *bridge) send(to *server, method, path string, body []byte) (answer []byte, answered bool) {
	response, err := to.client.Do(Must(http.NewRequest(method, to.URL+path, bytes.NewReader(body))))
	if err == nil {
		defer response.Body.Close()
		answer, err = io.ReadAll(response.Body)
	}
	switch {
	case err == nil && response.StatusCode != http.StatusOK:
		b.T.Errorf("%s %s: status %d: %s", path, body, response.StatusCode, answer)
	case err != nil && !to.killed.Load():
		b.T.Errorf("%s %s: a server that was not killed gave no answer: %v", path, body, err)
	}
	return answer, err == nil
}

// watchStatus polls as ab does, only more often.
func (b *bridge) watchStatus(ctx context.Context) {
	const stalled = 20 * time.Second
	for ticks := time.Tick(50 * time.Millisecond); ctx.Err() == nil; <-ticks {
		to := b.current()
		began := time.Now()
		answer, answered := b.send(to, http.MethodGet, "/status", nil)
		took := time.Since(began)
		if took > stalled {
			b.T.Errorf("%s's /status took %s", b.Program.Name, took)
		}
		if !answered {
			continue
		}
		b.tally.polled(took)
		var light struct{ Status, LED, Summary string }
		if err := json.Unmarshal(answer, &light); err != nil || light.Status == "" || light.LED == "" || light.Summary == "" {
			b.T.Errorf("/status is malformed: %s", answer)
		}
	}
}

func (b *bridge) sums() map[string]string {
	sums := map[string]string{}
	err := filepath.WalkDir(b.Path(theirFolder), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			sums[path] = fmt.Sprintf("%x %v", sha256.Sum256(b.Read(path)), Must(entry.Info()).ModTime())
		}
		return err
	})
	if err != nil {
		b.T.Fatal(err)
	}
	return sums
}

func (b *bridge) checkFiles() { Equal(b.T, "the user's files", b.sums(), b.files) }

// checkLedger finds each write by its reason, which no other call has.
func (b *bridge) checkLedger() {
	path := filepath.Join(b.Call("status", nil).Get("dataDir").(string), "ledger.jsonl")
	recorded, lines := map[string]int{}, 0
	for line := range bytes.Lines(Must(os.ReadFile(path))) {
		var entry struct {
			Data struct{ Action, Verb, Reason string }
		}
		if err := json.Unmarshal(line, &entry); err != nil || entry.Data.Verb == "" {
			b.T.Errorf("a torn line in the ledger: %q", line)
		}
		lines++
		if entry.Data.Action != "failed" {
			recorded[entry.Data.Reason]++
		}
	}
	for _, reason := range b.tally.writes {
		if recorded[reason] != 1 {
			b.T.Errorf("%q succeeded, and is in the ledger %d times", reason, recorded[reason])
		}
	}
	b.T.Logf("%s: %d lines in the ledger, checked for %d successful writes", b.Program.Name, lines, len(b.tally.writes))
}
