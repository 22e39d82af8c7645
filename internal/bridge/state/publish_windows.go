package state

import (
	"strings"

	"golang.org/x/sys/windows"
)

func renameNoReplace(from, to string) error {
	source, err := windows.UTF16PtrFromString(extended(from))
	if err != nil {
		return err
	}
	target, err := windows.UTF16PtrFromString(extended(to))
	if err != nil {
		return err
	}
	return windows.MoveFileEx(source, target, windows.MOVEFILE_WRITE_THROUGH)
}

// extended spells an absolute path so that the 260-character limit does not apply.
func extended(path string) string {
	const longestFolder = 247
	switch {
	case len(path) <= longestFolder || strings.HasPrefix(path, `\\?\`):
		return path
	case strings.HasPrefix(path, `\\`):
		return `\\?\UNC\` + path[2:]
	}
	return `\\?\` + path
}
