package rename

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"deskhand/internal/bridge/state"
	"deskhand/internal/bridge/verb"
	"deskhand/internal/cad/project"
)

// change is one file's step from one content to another. A checksum of "" is no file.
type change struct {
	Path   string `json:"path"`
	Before string `json:"before"`
	After  string `json:"after"`
	// Backup names the copy of the earlier content, in the journal's folder.
	Backup string `json:"backup,omitempty"`
}

type record struct {
	Changes []change `json:"changes"`
	// Folders were made for the changes, the outer ones first.
	Folders []string `json:"folders,omitempty"`
	// Settled is set once all changes are made, or all undone.
	Settled bool `json:"settled"`
}

// journal writes each change down before it makes it, so that all can be undone after a crash.
type journal struct {
	dir string
	record
}

const journalPrefix, stagedSuffix = "rename ", ".swx-renaming"

func newJournal(backups string) *journal {
	return &journal{dir: filepath.Join(backups, journalPrefix+time.Now().Format("2006-01-02 15.04.05.000000"))}
}

func (j *journal) file() state.File[record] {
	return state.File[record]{Path: filepath.Join(j.dir, "journal.json"), Version: 1}
}

func checksum(path string) (string, error) {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	sum, _, err := project.FileChecksum(path)
	return sum, err
}

// copyFile keeps the file's mode and time.
func copyFile(from, to string) error {
	info, err := os.Stat(from)
	if err == nil {
		err = verb.CopyNew(from, to)
	}
	if err != nil {
		return err
	}
	return errors.Join(os.Chtimes(to, time.Time{}, info.ModTime()), os.Chmod(to, info.Mode()))
}

// place gives path the content of source in one step, or removes it if source is "".
func place(path, source string, move func(from, to string) error) error {
	if source == "" {
		return os.Remove(path)
	}
	defer os.Remove(path + stagedSuffix)
	if err := copyFile(source, path+stagedSuffix); err != nil {
		return err
	}
	return move(path+stagedSuffix, path)
}

// note backs a file up, and writes down its change to the content of source. Its checksum must still be before.
func (j *journal) note(path, before, source string) (err error) {
	c := change{Path: path, Before: before}
	if now, err := checksum(path); err != nil || now != before {
		return cmp.Or(err, fmt.Errorf("%s was changed by something else meanwhile", path))
	}
	if source != "" {
		if c.After, err = checksum(source); err != nil {
			return err
		}
	}
	if before != "" {
		c.Backup = fmt.Sprintf("%d %s.bak", len(j.Changes), filepath.Base(path)) // a name that SOLIDWORKS never opens
		if err := errors.Join(os.MkdirAll(j.dir, 0o700), copyFile(path, filepath.Join(j.dir, c.Backup))); err != nil {
			return err
		}
	}
	outer := len(j.Folders)
	for dir := filepath.Dir(path); project.Exists(dir) != nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		j.Folders = slices.Insert(j.Folders, outer, dir)
	}
	j.Changes = append(j.Changes, c)
	if err := j.file().Save(j.record); err != nil {
		return err
	}
	return os.MkdirAll(filepath.Dir(path), 0o777)
}

// put is place, noted first.
func (j *journal) put(path, before, source string) error {
	if err := j.note(path, before, source); err != nil {
		return err
	}
	if before == "" {
		return place(path, source, state.Publish)
	}
	return place(path, source, state.Rename)
}

// move takes one step on disk, so that the file is never in both places.
func (j *journal) move(m Move, sum string) error {
	if err := j.note(m.To, "", m.From); err != nil {
		return err
	}
	if err := j.note(m.From, sum, ""); err != nil {
		return err
	}
	return state.Publish(m.From, m.To)
}

func (j *journal) settle() error {
	j.Settled = true
	return j.file().Save(j.record)
}

// undo stops at a file that someone else has changed since. The project is whole after each of its steps.
func (j *journal) undo() error {
	for i, c := range slices.Backward(j.Changes) {
		_ = os.Remove(c.Path + stagedSuffix) // which a crash may have left
		now, err := checksum(c.Path)
		switch {
		case err != nil || now == c.Before:
		case now != c.After:
			err = fmt.Errorf("%s has been changed since", c.Path)
		case c.Before == "":
			err = os.Remove(c.Path)
		default:
			err = place(c.Path, filepath.Join(j.dir, c.Backup), state.Rename)
		}
		if j.Changes = j.Changes[:i+1]; err != nil {
			return err
		}
		if err := j.file().Save(record{Changes: j.Changes[:i], Folders: j.Folders}); err != nil {
			return err
		}
	}
	for _, dir := range slices.Backward(j.Folders) {
		_ = os.Remove(dir) // unless something else is in it
	}
	j.Changes = nil
	return j.settle()
}

// Interrupted lists the folders of the renames that were cut off.
func Interrupted(backups string) (dirs []string, err error) {
	entries, _ := os.ReadDir(backups) // there is none before the first backup
	for _, entry := range entries {
		j := journal{dir: filepath.Join(backups, entry.Name())}
		if !entry.IsDir() {
			continue
		}
		if j.record, err = j.file().Load(); err != nil {
			return nil, err
		}
		if len(j.Changes) > 0 && !j.Settled {
			dirs = append(dirs, j.dir)
		}
	}
	return dirs, nil
}

// Undo puts back the files of a rename, unless that has been settled. Its watchdog and a new server may both call it.
func Undo(dir string) (err error) {
	lock := flock.New(filepath.Join(dir, "undo.lock"))
	defer lock.Close()
	if err := lock.Lock(); err != nil {
		return err
	}
	j := journal{dir: dir}
	if j.record, err = j.file().Load(); err != nil || j.Settled {
		return err
	}
	return j.undo()
}
