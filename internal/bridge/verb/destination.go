package verb

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"deskhand/internal/bridge/state"
)

// checkDestinations is the write gate's first rule: nothing is written over what exists.
func (c *Call) checkDestinations() error {
	for _, path := range c.Plan.Destinations {
		if strings.Contains(filepath.Base(path), ":") {
			return invalid("%s: a file name cannot contain a colon", path)
		}
		if taken := occupant(path); taken != "" {
			if err := c.Override(destinationExists(taken)); err != nil {
				return err
			}
			c.replaceable = append(c.replaceable, path)
		}
	}
	return nil
}

func destinationExists(path string) *Error {
	return Fail(CodeDestinationExists, "%s already exists", path).WithHint("Choose a name that is not in use.")
}

// occupant returns what already has path's name, or "". Names are compared as Windows and macOS
// would on every system, since the folder may be shared with them.
func occupant(path string) string {
	if _, err := os.Lstat(path); err == nil {
		return path
	}
	plain := func(name string) string { return norm.NFC.String(strings.TrimRight(name, ". ")) }
	dir, wanted := filepath.Dir(path), plain(filepath.Base(path))
	entries, _ := os.ReadDir(dir) // what cannot be listed is still refused when it is published
	for _, entry := range entries {
		if strings.EqualFold(plain(entry.Name()), wanted) {
			return filepath.Join(dir, entry.Name())
		}
	}
	return ""
}

// Scratch returns a new destination in the data folder, for output that the caller gave no path
// for. Scratch files are pruned.
func (c *Call) Scratch(name string) (string, error) {
	path, err := c.dispatcher.Program.Scratch().NewPath(name)
	if err != nil {
		return "", err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.scratch = append(c.scratch, path)
	return path, nil
}

// Output is the path that the caller gave, or else one from Scratch.
func (c *Call) Output(given OutputPath, name string) (string, error) {
	if given == "" {
		return c.Scratch(name)
	}
	return string(given), nil
}

// Create makes one of the call's destinations. produce writes a file or a folder at staged, which
// has the same name in a hidden folder nearby; it takes its place only when it is whole.
func (c *Call) Create(path string, produce func(staged string) error) error {
	c.mu.Lock()
	granted := slices.Contains(c.Plan.Destinations, path) || slices.Contains(c.scratch, path)
	c.mu.Unlock()
	if !granted {
		return Fail(CodeInternal, "%s tried to write %s, which its plan does not name", c.Verb, path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	stage, err := os.MkdirTemp(filepath.Dir(path), ".partial-")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	defer os.RemoveAll(stage)
	staged := filepath.Join(stage, filepath.Base(path))
	if err := produce(staged); err != nil {
		return err
	}
	if slices.Contains(c.replaceable, path) {
		return replace(staged, path)
	}
	err = state.Publish(staged, path)
	if errors.Is(err, fs.ErrExist) {
		return destinationExists(path)
	}
	return err
}

// WriteFile is Create for a single file.
func (c *Call) WriteFile(path string, write func(io.Writer) error) error {
	return c.Create(path, func(staged string) error { return WriteNew(staged, write) })
}

// WriteNew writes a file inside a staged destination, through to the disk.
func WriteNew(path string, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(file, 64<<10)
	if err := write(buffered); err != nil {
		return errors.Join(err, file.Close())
	}
	return errors.Join(buffered.Flush(), file.Sync(), file.Close())
}

// CopyNew is WriteNew with the content of another file.
func CopyNew(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	return WriteNew(to, func(w io.Writer) error { _, err := io.Copy(w, source); return err })
}

// replace moves staged over final. A folder is merged, so that its other contents survive.
func replace(staged, final string) error {
	info, err := os.Stat(final)
	if err != nil || !info.IsDir() {
		return state.Rename(staged, final)
	}
	entries, err := os.ReadDir(staged)
	if err != nil {
		return Fail(CodeDestinationExists, "%s is a folder, and a file never replaces one", final)
	}
	for _, entry := range entries {
		if err := replace(filepath.Join(staged, entry.Name()), filepath.Join(final, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}
