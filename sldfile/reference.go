package sldfile

import (
	"bytes"
	"errors"
	"slices"
	"strings"
)

// Reference is one file's record of another, or of itself.
type Reference struct {
	// Path is where the file was on its author's machine. Never open it.
	Path string
	Kind Kind
	// Created is the file's creation time in Unix seconds, or 0. A file whose own differs is
	// probably another one of the same name, but copies share it.
	Created int64
	// Embedded components are inside their parent, and not on disk.
	Embedded bool
	// ImportedFrom is the foreign CAD file that an embedded component is linked to, or "".
	ImportedFrom string
}

// Name is the last element of Path.
func (r *Reference) Name() string { return r.Path[strings.LastIndexAny(r.Path, `\/`)+1:] }

// Imported tells an embedded component that is linked to a foreign CAD file from a virtual one.
func (r *Reference) Imported() bool { return strings.Contains(r.Path, "IC~~") }

// References gives the file's record of itself, and every file that it mentions. For an assembly
// that includes the contents of its sub-assemblies. A drawing may mention a model that no view shows.
func (f *File) References() (self *Reference, others []*Reference, err error) {
	tree, err := f.Tree()
	if err == nil {
		return tree.Files[0], tree.Files[1:], nil
	}
	if !errors.Is(err, ErrAbsent) {
		return nil, nil, err
	}
	header, err := f.read("Header2", MaxBulkBytes)
	if err != nil {
		return nil, nil, err
	}
	self = &Reference{Kind: f.Kind()}
	others = headerReferences(header)
	// A document's own record comes after those of the files that it uses.
	for at, reference := range slices.Backward(others) {
		if reference.Kind == self.Kind {
			self, others = reference, slices.Delete(others, at, at+1)
			break
		}
	}
	return self, slices.DeleteFunc(others, func(r *Reference) bool { return r.Kind == Drawing }), nil
}

// headerReferences matches a pattern, since the stream as a whole is not understood: a path, a
// tag with its top bit set, a title, a type, two bytes and a creation time.
func headerReferences(header []byte) []*Reference {
	var references []*Reference
	seen := map[string]bool{}
	for {
		at := bytes.Index(header, []byte(stringMark))
		if at < 0 {
			return references
		}
		in := cursor{data: header[at:]}
		path := in.string()
		header = header[at+len(stringMark):]
		if !in.failed {
			header = in.data
		}
		kind := KindOfName(path)
		if kind == "" || in.uint16()&0x8000 == 0 {
			continue
		}
		in.string()
		const partType, drawingType = 2, 4
		documentType := in.byte()
		in.take(2)
		created := int64(in.uint32())
		if key := strings.ToLower(path); !in.failed && documentType >= partType && documentType <= drawingType && !seen[key] {
			seen[key] = true
			references = append(references, &Reference{Path: path, Kind: kind, Created: created, Embedded: strings.Contains(path, "VC~~")})
		}
	}
}
