package sldfile

import (
	"slices"
	"strings"
)

// Context lists the assemblies in which a part was edited in context, and then the other parts there that its
// features refer to. The part opens without them. Whether such a reference is locked or broken is not known.
func (f *File) Context() ([]*Reference, error) {
	if f.Kind() != Part {
		return nil, nil
	}
	header, err := f.optional("Header2", MaxBulkBytes)
	// The header names the assemblies, the part itself, and those that it derives from.
	var found []*Reference
	seen := map[string]bool{}
	for _, reference := range headerReferences(header) {
		if seen[strings.ToLower(reference.Name())] = true; reference.Kind == Assembly {
			found = append(found, reference)
		}
	}
	if found == nil {
		return nil, err
	}
	configurations, err := f.Configurations()
	if err != nil {
		return nil, err
	}
	active, _ := FindConfiguration(configurations, "")
	features, err := f.optional(resolvedStream(active), MaxBulkBytes)
	const longestPath = 2048
	for at := range stringsIn(features) {
		in := cursor{data: features[at:]}
		if text := in.rawString(); len(text) < longestPath && slices.Contains(text, '\\') {
			path := fromUTF16(text)
			reference := &Reference{Path: path, Kind: KindOfName(path), Embedded: strings.Contains(path, "VC~~")}
			if name := strings.ToLower(reference.Name()); reference.Kind == Part && !seen[name] {
				found, seen[name] = append(found, reference), true
			}
		}
	}
	return found, err
}
