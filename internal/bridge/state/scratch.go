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

const scratchCount = 300

// Scratch holds a program's files of no lasting value. Others may keep theirs in the same folder.
type Scratch struct {
	Dir, Program string
	Keep         time.Duration
}

// NewPath returns an unused path that ends in name. It first prunes what is older than Keep or
// beyond the newest 300 entries.
func (s Scratch) NewPath(name string) (string, error) {
	if err := os.MkdirAll(s.Dir, 0o700); err != nil {
		return "", err
	}
	entries, err := os.ReadDir(s.Dir)
	if err != nil {
		return "", err
	}
	var newestFirst []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && s.Owns(entry.Name()) {
			newestFirst = append(newestFirst, info)
		}
	}
	slices.SortFunc(newestFirst, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for rank, info := range newestFirst {
		if rank >= scratchCount-1 || time.Since(info.ModTime()) > s.Keep {
			_ = os.RemoveAll(filepath.Join(s.Dir, info.Name())) // one that is in use goes next time
		}
	}
	return filepath.Join(s.Dir, s.Program+"-"+strings.ToLower(rand.Text()[:8])+"-"+filepath.Base(name)), nil
}

// Owns reports whether NewPath gave an entry its name.
func (s Scratch) Owns(name string) bool {
	rest, marked := strings.CutPrefix(name, s.Program+"-")
	random, _, _ := strings.Cut(rest, "-")
	return marked && len(random) == 8 && strings.Trim(random, "abcdefghijklmnopqrstuvwxyz234567") == ""
}
