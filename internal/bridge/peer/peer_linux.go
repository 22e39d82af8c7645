package peer

import (
	"encoding/binary"
	"net/netip"
	"os"

	"golang.org/x/sys/unix"
)

// socketID is the kernel's inet_diag_sockid.
type socketID struct {
	SourcePort, DestinationPort [2]byte
	Source, Destination         [16]byte
	Interface                   uint32
	Cookie                      [2]uint32
}

type diagRequest struct {
	Header              unix.NlMsghdr
	Family, Protocol, _ uint8
	_                   uint8
	States              uint32
	ID                  socketID
}

type diagReply struct {
	Header     unix.NlMsghdr
	_          [4]uint8
	ID         socketID
	_          [3]uint32
	UID, Inode uint32
}

// checkTCP asks sock_diag for the client's socket.
func checkTCP(client, server netip.AddrPort) error {
	const any32 = ^uint32(0)
	request := diagRequest{Family: unix.AF_INET6, Protocol: unix.IPPROTO_TCP, States: any32}
	request.Header = unix.NlMsghdr{Len: uint32(binary.Size(request)), Type: unix.SOCK_DIAG_BY_FAMILY, Flags: unix.NLM_F_REQUEST}
	if client.Addr().Is4() {
		request.Family = unix.AF_INET
	}
	id := &request.ID
	id.Cookie = [2]uint32{any32, any32}
	binary.BigEndian.PutUint16(id.SourcePort[:], client.Port())
	binary.BigEndian.PutUint16(id.DestinationPort[:], server.Port())
	copy(id.Source[:], client.Addr().AsSlice())
	copy(id.Destination[:], server.Addr().AsSlice())
	message, err := binary.Append(nil, binary.NativeEndian, request)
	if err != nil {
		return err
	}

	socket, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, unix.NETLINK_SOCK_DIAG)
	if err != nil {
		return os.NewSyscallError("sock_diag", err)
	}
	defer unix.Close(socket)
	if _, err := unix.Write(socket, message); err != nil {
		return os.NewSyscallError("sock_diag", err)
	}
	answer := make([]byte, 1024)
	n, err := unix.Read(socket, answer)
	if err != nil {
		return os.NewSyscallError("sock_diag", err)
	}
	var reply diagReply
	_, err = binary.Decode(answer[:n], binary.NativeEndian, &reply)
	switch {
	// A client that sent its request and closed shows as root's, with no inode. When the socket
	// is gone altogether, the kernel may answer with a listener on that port.
	case err != nil, reply.Header.Type != unix.SOCK_DIAG_BY_FAMILY, reply.Inode == 0, reply.ID.DestinationPort != id.DestinationPort:
		return errClosed
	case int(reply.UID) != os.Geteuid():
		return ErrOtherUser
	}
	return nil
}
