//go:build linux

// Package xvfb runs a virtual X display with a window manager.
package xvfb

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/jezek/xgb/xproto"

	"deskhand/internal/desktop"
)

// The size of the screen.
const (
	Width  = 1600
	Height = 1000
)

// Programs are those that Start needs.
var Programs = []string{"Xvfb", "openbox"}

// Display is a running Xvfb under Openbox.
type Display struct {
	*desktop.X11
	Name      string // for DISPLAY
	processes []*exec.Cmd
}

// Start returns once the window manager is at work.
func Start() (*Display, error) {
	d := &Display{}
	if err := d.start(); err != nil {
		d.Close()
		return nil, fmt.Errorf("start a display: %w", err)
	}
	return d, nil
}

func (d *Display) start() error {
	announcement, theirs, err := os.Pipe()
	if err != nil {
		return err
	}
	defer announcement.Close()
	server := exec.Command("Xvfb", "-displayfd", "3", "-screen", "0", fmt.Sprintf("%dx%dx24", Width, Height), "-nolisten", "tcp", "-noreset")
	server.ExtraFiles = []*os.File{theirs}
	if err := errors.Join(d.run(server), theirs.Close()); err != nil {
		return err
	}
	number, err := bufio.NewReader(announcement).ReadString('\n')
	if err != nil {
		return err
	}
	d.Name = ":" + strings.TrimSpace(number)
	if d.X11, err = desktop.OpenX11(d.Name); err != nil {
		return err
	}
	// In the middle, where it starts, the pointer would enter and leave each window that a test opens.
	xproto.WarpPointer(d.Conn, 0, d.Root, 0, 0, 0, 0, Width-1, Height-1)
	manager := exec.Command("openbox", "--sm-disable")
	manager.Env = append(os.Environ(), "DISPLAY="+d.Name, "XDG_CONFIG_HOME="+os.DevNull, "XDG_CACHE_HOME="+os.DevNull)
	if err := d.run(manager); err != nil {
		return err
	}
	return d.AwaitManager()
}

// AwaitManager returns once the window manager has dealt with all that came before. It asks until
// it is answered, since a new Openbox announces itself before it listens.
func (d *Display) AwaitManager() error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	probe, err := xproto.NewWindowId(d.Conn)
	if err != nil {
		return err
	}
	xproto.CreateWindow(d.Conn, 0, probe, d.Root, 0, 0, 1, 1, 0, xproto.WindowClassInputOutput, 0, 0, nil)
	defer xproto.DestroyWindow(d.Conn, probe)
	var asked time.Time
	for ticks := time.Tick(2 * time.Millisecond); d.Property(probe, "_NET_FRAME_EXTENTS") == nil; <-ticks {
		if ctx.Err() != nil {
			return errors.New("openbox does not answer")
		}
		if time.Since(asked) > 200*time.Millisecond { // on a busy machine, asking faster builds a queue that never drains
			asked = time.Now()
			d.Ask(probe, "_NET_REQUEST_FRAME_EXTENTS")
		}
	}
	return nil
}

func (d *Display) run(command *exec.Cmd) error {
	if err := command.Start(); err != nil {
		return err
	}
	d.processes = append(d.processes, command)
	return nil
}

// Close ends the display and its window manager.
func (d *Display) Close() {
	if d.X11 != nil {
		d.Conn.Close()
	}
	for _, process := range d.processes {
		_ = process.Process.Signal(syscall.SIGTERM)
	}
	for _, process := range d.processes {
		_ = process.Wait()
	}
}
