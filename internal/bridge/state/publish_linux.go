package state

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

func renameNoReplace(from, to string) error {
	err := unix.Renameat2(unix.AT_FDCWD, from, unix.AT_FDCWD, to, unix.RENAME_NOREPLACE)
	if !errors.Is(err, unix.EINVAL) {
		return err
	}
	// NFS lacks the flag. There a link claims a file's name, and mkdir a folder's.
	info, err := os.Lstat(from)
	if err != nil {
		return err
	}
	if !info.IsDir() {
		return unix.Link(from, to)
	}
	if err := unix.Mkdir(to, 0o700); err != nil {
		return err
	}
	return unix.Rename(from, to)
}
