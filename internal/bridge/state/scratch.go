package state

import (
	"crypto/rand"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	scratchAge   = 48 * time.Hour
	scratchCount = 300
)

// ScratchPath returns an unused path in dir that ends in name. It first prunes what is older
// than 48 hours or beyond the newest 300 entries, so dir must hold nothing of lasting value.
func ScratchPath(dir, name string) (string, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return "", err
	}
	var newestFirst []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			newestFirst = append(newestFirst, info)
		}
	}
	slices.SortFunc(newestFirst, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for rank, info := range newestFirst {
		if rank >= scratchCount-1 || time.Since(info.ModTime()) > scratchAge {
			_ = os.RemoveAll(filepath.Join(dir, info.Name())) // one that is in use goes next time
		}
	}
	return filepath.Join(dir, strings.ToLower(rand.Text()[:8])+"-"+filepath.Base(name)), nil
}
