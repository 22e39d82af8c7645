//go:build linux

// This program times pup against its peers and against the bare protocol, taking turns on one
// page. It needs chromium, Xvfb, openbox and npm. docs/pup-benchmarks.md describes the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"deskhand/e2e/harness"
	"deskhand/e2e/harness/xvfb"
)

var (
	rounds = flag.Int("rounds", 30, "timed rounds, after two that are not")
	only   = flag.String("only", "", "run only the tools whose name contains one of these, such as CLI,floor")
)

// rest lets the machine finish with one call before the next is timed.
const rest = 100 * time.Millisecond

var operations = []string{"navigate", "snapshot", "click", "eval", "screenshot"}

// tool is one way of driving a browser. Each call returns what the tool answered.
type tool struct {
	name string
	// open starts the tool and its browser on a page, with a viewport of 1280 by 720.
	open       func(url string) error
	navigate   func(url string) (string, error)
	snapshot   func() (string, error)
	click      func(snapshot string) (string, error) // the Save button, by its ref in snapshot
	eval       func(expression string) (string, error)
	screenshot func() (string, error)
	close      func()
	// remark, if set, gives one more line for the report.
	remark func() (string, error)

	times         map[string][]time.Duration
	snapshotBytes int
}

// stage is what the tools share.
type stage struct {
	ctx    context.Context
	dir    string
	pup    string
	peers  string // node_modules
	chrome string // a wrapper that gives every tool's browser the same extra flags
}

func main() {
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	dir, err := os.MkdirTemp("", "pup-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	display, err := xvfb.Start()
	if err != nil {
		return err
	}
	defer display.Close()
	s := &stage{ctx: ctx, dir: dir}
	if err := errors.Join(os.Setenv("DISPLAY", display.Name), s.prepare()); err != nil {
		return err
	}
	site := httptest.NewServer(http.HandlerFunc(servePage))
	defer site.Close()

	tools := slices.DeleteFunc(s.tools(), func(t *tool) bool {
		return !slices.ContainsFunc(strings.Split(*only, ","), func(part string) bool { return strings.Contains(t.name, part) })
	})
	for _, t := range tools {
		log.Printf("starting %s", t.name)
		defer t.close()
		if err := t.open(site.URL); err != nil {
			return fmt.Errorf("%s: %w", t.name, err)
		}
	}
	const warmUps = 2
	for round := range warmUps + *rounds {
		for turn := range tools {
			t := tools[(round+turn)%len(tools)]
			if round <= warmUps {
				t.times = map[string][]time.Duration{}
			}
			if err := errors.Join(ctx.Err(), t.round(fmt.Sprint(site.URL, "/?round=", round))); err != nil {
				return fmt.Errorf("%s: %w", t.name, err)
			}
		}
	}
	return report(os.Stdout, tools)
}

// round times each operation once, and checks that the click landed.
func (t *tool) round(url string) error {
	var snapshot, value string
	calls := []func() error{
		func() error { _, err := t.navigate(url); return err },
		func() (err error) { snapshot, err = t.snapshot(); return err },
		func() error { _, err := t.click(snapshot); return err },
		func() (err error) { value, err = t.eval("document.title"); return err },
		func() error { _, err := t.screenshot(); return err },
	}
	for i, call := range calls {
		time.Sleep(rest)
		started := time.Now()
		if err := call(); err != nil {
			return fmt.Errorf("%s: %w", operations[i], err)
		}
		t.times[operations[i]] = append(t.times[operations[i]], time.Since(started))
	}
	t.snapshotBytes = len(snapshot)
	if !strings.Contains(value, "saved once") || !strings.Contains(snapshot, "Widget 100") {
		return fmt.Errorf("the click did not land, or the snapshot is not whole; the title is %s", value)
	}
	return nil
}

func (s *stage) prepare() (err error) {
	if s.pup, err = harness.Build(s.dir, "pup", "deskhand/cmd/pup", "-trimpath", "-ldflags=-s -w"); err != nil {
		return err
	}
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		return err
	}
	flags := "--disable-background-networking --disable-component-update --disable-backgrounding-occluded-windows"
	if os.Geteuid() == 0 {
		flags += " --no-sandbox"
	}
	s.chrome = filepath.Join(s.dir, "chrome")
	return errors.Join(os.WriteFile(s.chrome, fmt.Appendf(nil, "#!/bin/sh\nexec '%s' %s \"$@\"\n", chromium, flags), 0o755), s.installPeers())
}

// servePage serves a form and a table of 100 rows, each with a link and a button.
func servePage(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	fmt.Fprint(w, `<!doctype html><title>Orders</title><link rel=icon href="data:,"><h1>Orders</h1><form>
<label>Name <input name=name></label> <label>Email <input type=email name=email></label>
<label>Country <select><option>Norway<option>Chile<option>Japan</select></label> <label><input type=checkbox> Express</label>
<button type=button onclick="document.title = document.title === 'Orders' ? 'saved once' : 'saved again'">Save</button></form>
<table><thead><tr><th>No.<th>Part<th>Price<th>Details<th>Action<tbody>`)
	for i := 1; i <= 100; i++ {
		fmt.Fprintf(w, `<tr><td>%d<td>Widget %[1]d<td>$%[1]d.50<td><a href="/parts/%[1]d">View %[1]d</a><td><button>Order %[1]d</button>`, i)
	}
	fmt.Fprint(w, "</table>")
}
