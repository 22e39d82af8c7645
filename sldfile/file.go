// Package sldfile reads SOLIDWORKS parts, assemblies and drawings on any system, with no SOLIDWORKS.
//
// It gives what the last save recorded: properties, configurations, materials, cut lists, the
// component tree, references, features, mates, previews, drawing tables, the display mesh and the data of the exact bodies.
// Each method inflates only the streams that it needs. Lengths are metres and masses kilograms.
//
// Files are treated as untrusted. Sizes are limited, offsets are checked, and a stored path is
// only ever text: it comes from the author's machine and may name a network share.
package sldfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
	"strings"
)

// The causes that errors wrap.
var (
	ErrEmpty      = errors.New("the file is empty")
	ErrLFSPointer = errors.New("it is a Git LFS pointer, not the file itself")
	ErrFormat     = errors.New("it is not a SOLIDWORKS file")
	ErrDamaged    = errors.New("the file is truncated or damaged")
	ErrTooLarge   = errors.New("it is past the size limit")
	ErrAbsent     = errors.New("the file does not hold it")
)

// Limits on the inflated size of one stream.
const (
	MaxBulkBytes  = 256 << 20 // a component tree, table, mesh or embedded file
	MaxOtherBytes = 16 << 20
)

// Kind is what a document is.
type Kind string

// The kinds of document.
const (
	Part     Kind = "part"
	Assembly Kind = "assembly"
	Drawing  Kind = "drawing"
)

// KindOfName goes by a file name's extension, in any letter case. It gives "" for any other.
func KindOfName(name string) Kind {
	switch strings.ToLower(name[max(0, len(name)-len(".sldprt")):]) {
	case ".sldprt":
		return Part
	case ".sldasm":
		return Assembly
	case ".slddrw":
		return Drawing
	}
	return ""
}

// container is a set of named streams.
type container interface {
	names() []string
	// read gives ErrAbsent for a name that it lacks.
	read(name string, limit int) ([]byte, error)
}

// File is an open document. It is not safe for concurrent use.
type File struct {
	streams container
	closer  io.Closer
	// room is what is left for embedded files, which share one limit however deep they nest.
	room int
}

// Open opens the document at path.
func Open(path string) (*File, error) {
	// Opening a pipe or device could block for ever, so look first.
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, &fs.PathError{Op: "read", Path: path, Err: fmt.Errorf("%w: it is a folder or device", ErrFormat)}
	}
	handle, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	file, err := New(handle, info.Size())
	if err != nil {
		handle.Close()
		return nil, &fs.PathError{Op: "read", Path: path, Err: err}
	}
	file.closer = handle
	return file, nil
}

// New reads a document of the given size from r.
func New(r io.ReaderAt, size int64) (*File, error) {
	if size == 0 {
		return nil, ErrEmpty
	}
	head, err := readAt(r, 0, int(min(size, 32)))
	if err != nil {
		return nil, err
	}
	file := &File{room: MaxBulkBytes}
	switch {
	case bytes.HasPrefix(head, []byte(compoundMark)):
		file.streams, err = openCompound(r)
		if err == nil && file.Version() == 0 {
			err = ErrFormat // Office documents use this container too
		}
	case len(head) >= 8 && string(head[4:8]) == "\x00\x00\x00\x04":
		file.streams, err = openArchive(r, size)
	case bytes.HasPrefix(head, []byte("version https://git-lfs")):
		err = ErrLFSPointer
	default:
		err = ErrFormat
	}
	if err != nil {
		return nil, err
	}
	return file, nil
}

// Close releases a file that Open opened.
func (f *File) Close() error {
	if f.closer == nil {
		return nil
	}
	return f.closer.Close()
}

// IsOLE2 reports whether the file has the container of 2014 and earlier.
func (f *File) IsOLE2() bool {
	_, ok := f.streams.(*compound)
	return ok
}

// Streams lists the names of the file's streams.
func (f *File) Streams() []string { return f.streams.names() }

// Stream inflates one stream.
func (f *File) Stream(name string) ([]byte, error) { return f.read(name, MaxBulkBytes) }

func (f *File) read(name string, limit int) ([]byte, error) {
	data, err := f.streams.read(name, limit)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", strings.TrimPrefix(name, "\x05"), err)
	}
	return data, nil
}

// optional reads a stream whose absence means that there is nothing to tell.
func (f *File) optional(name string, limit int) ([]byte, error) {
	data, err := f.read(name, limit)
	if errors.Is(err, ErrAbsent) {
		return nil, nil
	}
	return data, err
}

// Kind goes by the file's content, whatever its name.
func (f *File) Kind() Kind {
	kind := Drawing
	for _, name := range f.streams.names() {
		switch {
		case name == treeStream || strings.HasSuffix(name, "-MatesList"):
			return Assembly
		case name == configurationStream || name == featuresStream || name == "Contents/Config-0-Partition":
			kind = Part
		}
	}
	return kind
}

// Version is the internal number of the release that last saved a file, or 0 if it has none.
type Version int

// Version tells which release last saved the file.
func (f *File) Version() Version {
	for _, name := range f.streams.names() {
		if rest, ok := strings.CutPrefix(name, "_MO_VERSION_"); ok {
			digits, _, _ := strings.Cut(rest, "/")
			if number, err := strconv.Atoi(digits); err == nil && number > 0 {
				return Version(number)
			}
		}
	}
	return 0
}

// Year is the release's name, such as 2024. It reports false for one before 2007.
func (v Version) Year() (int, bool) {
	if v >= 5000 {
		return 2007 + int(v)/1000, true
	}
	for back, first := range []Version{4700, 4400, 4100, 3800, 3400} {
		if v >= first {
			return 2011 - back, true
		}
	}
	return 0, false
}

func readAt(r io.ReaderAt, offset int64, size int) ([]byte, error) {
	data := make([]byte, size)
	n, err := r.ReadAt(data, offset)
	switch {
	case n == size:
		return data, nil
	case errors.Is(err, io.EOF):
		return nil, damaged("it ends too soon")
	}
	return nil, err
}

func damaged(format string, args ...any) error {
	return fmt.Errorf("%w (%s)", ErrDamaged, fmt.Sprintf(format, args...))
}

func tooLarge(limit int) error { return fmt.Errorf("%w of %d MiB", ErrTooLarge, limit>>20) }
