package state

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// tailBytes is how much of a log's end is read back.
const tailBytes = 4 << 20

// Log is a file of JSON lines that any number of processes append to.
type Log[T any] struct {
	Path    string
	Version int
	// MaxBytes, when set, is the size at which the log starts afresh and keeps one predecessor.
	MaxBytes int64
}

// Append adds one record with a single write, so concurrent writers never interleave.
func (l Log[T]) Append(record T) error {
	line, err := json.Marshal(envelope[T]{l.Version, record})
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(l.Path), 0o700); err != nil {
		return err
	}
	if info, err := os.Stat(l.Path); err == nil && l.MaxBytes > 0 && info.Size() > l.MaxBytes {
		_ = os.Rename(l.Path, l.predecessor()) // another writer may have just done it
	}
	file, err := os.OpenFile(l.Path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(append(line, '\n'))
	return errors.Join(err, file.Close())
}

// Recent returns the newest records, oldest first. It passes over torn lines and newer formats.
func (l Log[T]) Recent() ([]T, error) {
	var records []T
	for _, path := range []string{l.predecessor(), l.Path} {
		raw, err := readTail(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for line := range bytes.Lines(raw) {
			var stored envelope[T]
			if json.Unmarshal(line, &stored) == nil && stored.FormatVersion <= l.Version {
				records = append(records, stored.Data)
			}
		}
	}
	return records, nil
}

func (l Log[T]) predecessor() string { return l.Path + ".1" }

func readTail(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.NewSectionReader(file, max(0, info.Size()-tailBytes), tailBytes))
}
