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
	"strings"
	"sync/atomic"
	"time"

	"deskhand/internal/bridge/job"
	"deskhand/internal/bridge/verb"
	"deskhand/internal/swx/live"
	"deskhand/internal/swx/sim"
)

const (
	longestPatience = 20 * time.Second
	mendLimit       = 3 * time.Second
	stderrTail      = 2000 // bytes
)

// Absence says why SOLIDWORKS cannot be asked anything, or is nil if it may be. It starts nothing,
// and "could not look" counts as "may be running".
func Absence() error {
	if Simulated() {
		return nil
	}
	if !Installed() {
		return notInstalled()
	}
	if pids, err := processes(); err == nil && len(pids) == 0 {
		return notRunning()
	}
	return nil
}

// Instances lists the process ids of SOLIDWORKS, without COM, so it answers while that hangs.
func (c *Client) Instances() ([]int, error) {
	if !Simulated() {
		return processes()
	}
	world, err := sim.Load(c.dir)
	if err != nil || world.Started == 0 {
		return nil, err
	}
	return []int{world.PID}, nil
}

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
	replies chan Reply // closed once it has exited
	stderr  tail
}

// tail keeps the end of what is written to it.
type tail struct{ text []byte }

func (t *tail) Write(p []byte) (int, error) {
	t.text = append(t.text, p...)
	t.text = t.text[max(0, len(t.text)-stderrTail):]
	return len(p), nil
}

func (c *Client) spawn() (*child, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	h := &child{process: exec.Command(self, Command, c.dir), replies: make(chan Reply)}
	h.process.SysProcAttr, h.process.Stderr = withoutConsole(), &h.stderr
	stdout, err := h.process.StdoutPipe()
	if err == nil {
		h.stdin, err = h.process.StdinPipe()
	}
	if err == nil {
		err = h.process.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot start the COM host: %w", err)
	}
	pid := int64(h.process.Process.Pid)
	c.pid.Store(pid)
	go func() {
		defer close(h.replies)
		defer c.pid.CompareAndSwap(pid, 0)
		for lines := bufio.NewReader(stdout); ; {
			line, err := lines.ReadBytes('\n')
			if err != nil {
				_ = h.process.Wait()
				return
			}
			var reply Reply
			if json.Unmarshal(line, &reply) == nil && reply.ID != 0 { // an add-in's DLL may print anything
				h.replies <- reply
			}
		}
	}()
	return h, nil
}

// kill ends the host and waits for that.
func (c *Client) kill() {
	if c.child != nil {
		_ = c.child.process.Process.Kill()
		for range c.child.replies { // until it has exited
		}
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
	if _, inFlight := errors.AsType[*verb.Error](err); inFlight {
		// A new host gives back what the dead one had borrowed. Failing that, the next request does.
		mending, cancel := context.WithTimeout(context.WithoutCancel(ctx), mendLimit)
		defer cancel()
		_, _ = c.exchange(mending, Request{Op: live.Mend.Name, Args: []byte("{}")}, report)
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
		return err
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
		case reply, alive := <-h.replies:
			switch {
			case !alive:
				failure = verb.Fail(CodeCrashed, "the COM host ended during %s (%v)", request.Op, h.process.ProcessState)
			case reply.ID != request.ID:
				continue
			case reply.Progress != nil:
				report(*reply.Progress)
				continue
			default:
				return reply, nil
			}
		case <-ctx.Done():
			failure = verb.Fail(verb.CodeTimedOut, "SOLIDWORKS did not finish %s in time; it may be showing a dialog", request.Op)
			if errors.Is(ctx.Err(), context.Canceled) {
				failure = verb.Fail(verb.CodeCancelled, "%s was cancelled", request.Op)
			}
		}
		c.kill()
		return Reply{}, failure.WithDetails(Unknown{"unknown", strings.TrimSpace(string(h.stderr.text))}).
			WithHint("It may or may not have taken effect, and was not repeated. Look at the document before calling again.")
	}
}
