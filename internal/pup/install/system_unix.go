//go:build unix

package install

import (
	"errors"

	"golang.org/x/sys/unix"
)

func freeBytes(path string) (uint64, error) {
	var disk unix.Statfs_t
	err := unix.Statfs(path, &disk)
	return disk.Bavail * uint64(disk.Bsize), err
}

func isDiskFull(err error) bool { return errors.Is(err, unix.ENOSPC) || errors.Is(err, unix.EDQUOT) }

func runElevated(_, _ string) (ended func() bool, err error) { return nil, errors.ErrUnsupported }
