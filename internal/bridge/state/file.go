// Package state keeps files on disk so that a crash never leaves half of one.
package state

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// ErrNewerFormat marks a file that a later release wrote.
var ErrNewerFormat = errors.New("it was written by a newer release")

// File is a JSON document that carries its format version.
type File[T any] struct {
	Path    string
	Version int
}

type envelope[T any] struct {
	FormatVersion int `json:"formatVersion"`
	Data          T   `json:"data"`
}

// Load reads the document. A file that does not exist gives the zero T.
func (f File[T]) Load() (T, error) {
	var value T
	raw, err := os.ReadFile(f.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return value, nil
	}
	if err != nil {
		return value, err
	}
	var stored envelope[json.RawMessage]
	if err := json.Unmarshal(raw, &stored); err != nil {
		return value, fmt.Errorf("%s is damaged: %w", f.Path, err)
	}
	if stored.FormatVersion > f.Version {
		return value, fmt.Errorf("%s has format %d: %w", f.Path, stored.FormatVersion, ErrNewerFormat)
	}
	if err := json.Unmarshal(stored.Data, &value); err != nil {
		return value, fmt.Errorf("%s is damaged: %w", f.Path, err)
	}
	return value, nil
}

// Save replaces the document.
func (f File[T]) Save(value T) error {
	raw, err := json.MarshalIndent(envelope[T]{f.Version, value}, "", "  ")
	if err != nil {
		return err
	}
	return Replace(f.Path, append(raw, '\n'))
}

// Replace gives one of our own files new content, in one step, readable by this user only.
func Replace(path string, content []byte) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	staged, err := os.CreateTemp(dir, "."+filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(staged.Name())
	_, err = staged.Write(content)
	if err := errors.Join(err, staged.Sync(), staged.Close()); err != nil {
		return err
	}
	return os.Rename(staged.Name(), path)
}
