// Package peer tells whether the other end of a local connection belongs to this user.
package peer

import (
	"errors"
	"net"
	"net/netip"
)

// ErrOtherUser means that the other end was identified, and is not ours.
var ErrOtherUser = errors.New("the connection belongs to another user")

// CheckTCP returns nil only if a process of this user provably holds the other end of conn.
func CheckTCP(conn net.Conn) error {
	client, err := netip.ParseAddrPort(conn.RemoteAddr().String())
	if err != nil {
		return err
	}
	server, err := netip.ParseAddrPort(conn.LocalAddr().String())
	if err != nil {
		return err
	}
	return checkTCP(client, server)
}

var errClosed = errors.New("no process holds the other end of the connection")
