package host

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"deskhand/internal/bridge/job"
	"deskhand/internal/bridge/verb"
	"deskhand/internal/desktop"
	"deskhand/internal/solidworks/codes"
	"deskhand/internal/solidworks/live"
)

const (
	longestPatience = 20 * time.Second
	mendLimit       = 3 * time.Second
	tailBytes       = 2000
)

// Client is the server's end. It starts a host on demand, and has one request in flight.
type Client struct {
	dir    string
	turn   chan struct{}
	child  *child
	lastID int
	pid    atomic.Int64
}

func NewClient(dataDir string) *Client { return &Client{dir: dataDir, turn: make(chan struct{}, 1)} }

// PID is that of the host, or 0 if none is running.
func (c *Client) PID() int { return int(c.pid.Load()) }

// Busy reports whether a request is in flight.
func (c *Client) Busy() bool { return len(c.turn) > 0 }

type child struct {
	process *exec.Cmd
	stdin   io.WriteCloser
	replies chan Reply
	exited  chan struct{}
}

// logPath takes the host's stderr. A pipe would not do: a process that COM starts can inherit it
// and hold it open.
func (c *Client) logPath() string { return filepath.Join(c.dir, "com-host.log") }

func (c *Client) stderrTail() string {
	written, _ := os.ReadFile(c.logPath())
	return strings.TrimSpace(string(written[max(0, len(written)-tailBytes):]))
}

func (c *Client) spawn() (*child, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(c.dir, 0o700); err != nil {
		return nil, err
	}
	stderr, err := os.OpenFile(c.logPath(), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	defer stderr.Close()
	stdout, theirs, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	h := &child{process: exec.Command(self, Command, c.dir), replies: make(chan Reply), exited: make(chan struct{})}
	h.process.SysProcAttr, h.process.Stdout, h.process.Stderr = desktop.InBackground(), theirs, stderr
	go h.read(stdout)
	if h.stdin, err = h.process.StdinPipe(); err == nil {
		err = h.process.Start()
	}
	if err != nil {
		return nil, err
	}
	c.pid.Store(int64(h.process.Process.Pid))
	go func() {
		_ = h.process.Wait()
		c.pid.Store(0)
		close(h.exited)
	}()
	return h, nil
}

func (h *child) read(stdout io.ReadCloser) {
	defer stdout.Close()
	for lines := bufio.NewReader(stdout); ; {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return
		}
		var reply Reply
		if json.Unmarshal(line, &reply) != nil || reply.ID == 0 {
			continue // a DLL that COM loads may print anything
		}
		select {
		case h.replies <- reply:
		case <-h.exited:
		}
	}
}

// kill ends the host and waits for that.
func (c *Client) kill() {
	if c.child != nil {
		_ = c.child.process.Process.Kill()
		<-c.child.exited
		c.child = nil
	}
}

// Stop ends the host, as the server ends.
func (c *Client) Stop() {
	c.turn <- struct{}{}
	c.kill()
	<-c.turn
}

// Unknown is added to the failure of a request that may or may not have taken effect.
type Unknown struct {
	Outcome    string `json:"outcome"`
	HostStderr string `json:"hostStderr,omitempty"`
}

// Do sends a request, once. If the host dies or ctx ends first, the outcome is unknown.
func (c *Client) Do(ctx context.Context, request Request, report func(job.Progress)) (Reply, error) {
	select {
	case c.turn <- struct{}{}:
		defer func() { <-c.turn }()
	case <-ctx.Done():
	}
	if ctx.Err() != nil {
		return Reply{}, ctx.Err()
	}
	reply, err := c.exchange(ctx, request, report)
	if _, inFlight := errors.AsType[*verb.Error](err); inFlight && request.Op != live.Probe.Name {
		// A new host gives back what the dead one had borrowed. Failing that, the next request does.
		mending, cancel := context.WithTimeout(context.WithoutCancel(ctx), mendLimit)
		defer cancel()
		_, _ = c.exchange(mending, Request{Op: live.FinishRestoring.Name, Args: []byte("{}")}, report)
	}
	return reply, err
}

// send replaces a host that died while it was idle, since that one cannot have read the request.
func (c *Client) send(request Request) (err error) {
	if c.child != nil && c.PID() != 0 && json.NewEncoder(c.child.stdin).Encode(request) == nil {
		return nil
	}
	c.kill()
	if c.child, err = c.spawn(); err != nil {
		return fmt.Errorf("cannot start the COM host: %w", err)
	}
	_ = json.NewEncoder(c.child.stdin).Encode(request) // if this fails, the host's exit says why
	return nil
}

func (c *Client) exchange(ctx context.Context, request Request, report func(job.Progress)) (Reply, error) {
	c.lastID++
	request.ID, request.Patience = c.lastID, longestPatience
	if deadline, ok := ctx.Deadline(); ok {
		request.Patience = min(longestPatience, time.Until(deadline)/3)
	}
	if err := c.send(request); err != nil {
		return Reply{}, err
	}
	for h := c.child; ; {
		var failure *verb.Error
		select {
		case reply := <-h.replies:
			if reply.Progress == nil {
				return reply, nil
			}
			report(*reply.Progress)
			continue
		case <-h.exited:
			failure = verb.Fail(codes.COMHostCrashed, "the COM host ended during %s (%v)", request.Op, h.process.ProcessState)
		case <-ctx.Done():
			failure = verb.Fail(verb.CodeTimedOut, "SOLIDWORKS did not finish %s in time; it may be showing a dialog", request.Op)
			if errors.Is(ctx.Err(), context.Canceled) {
				failure = verb.Fail(verb.CodeCancelled, "%s was cancelled", request.Op)
			}
		}
		c.kill()
		return Reply{}, failure.WithDetails(Unknown{"unknown", c.stderrTail()}).
			WithHint("It may or may not have taken effect, and was not repeated. Look at the document before calling again.")
	}
}
