package local

import (
	"context"
	"errors"
	"net"
	"syscall"
	"time"

	"github.com/Microsoft/go-winio"
	"golang.org/x/sys/windows"

	"deskhand/internal/bridge/peer"
)

func pipeName(e Endpoint) string { return `\\.\pipe\deskhand-` + e.digest() }

func listen(e Endpoint) (net.Listener, error) {
	sid, err := peer.OwnSID()
	if err != nil {
		return nil, err
	}
	listener, err := winio.ListenPipe(pipeName(e), &winio.PipeConfig{
		SecurityDescriptor: "D:P(A;;GA;;;" + sid + ")", InputBufferSize: 64 << 10, OutputBufferSize: 64 << 10,
	})
	if err != nil {
		return nil, err
	}
	// Wine gives the first caller to an instance that is never served, so be that caller.
	// On Windows this finds the pipe busy until Accept, and gives up at once.
	instant := time.Millisecond
	if first, err := winio.DialPipe(pipeName(e), &instant); err == nil {
		first.Close()
	}
	return listener, nil
}

// dial checks who listens, since any user may create a pipe of this name first.
func dial(ctx context.Context, e Endpoint) (net.Conn, error) {
	conn, err := winio.DialPipeContext(ctx, pipeName(e))
	if err != nil {
		return nil, err
	}
	pipe, ok := conn.(interface{ Fd() uintptr })
	if !ok {
		return nil, errors.Join(errors.New("the pipe has no handle"), conn.Close())
	}
	var pid uint32
	if err = windows.GetNamedPipeServerProcessId(windows.Handle(pipe.Fd()), &pid); err == nil {
		err = peer.CheckProcess(pid)
	}
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}

func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
}
