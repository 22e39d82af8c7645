package sldfile

import (
	"bytes"
	"errors"
	"slices"
)

// Stamp counts the changes to the model in this configuration. It is 0 if it was not recorded.
func (c Configuration) Stamp() int { return c.stamp }

// Derivation is a feature that takes from another part, its master: an inserted or mirrored part, or a piece of a split one.
type Derivation struct {
	Master *Model
	// Stamp is the one that the master had when the feature was last rebuilt, or 0 if that was not found.
	Stamp int
	// IsPiece is set if it takes one body as that was at some step of the master. Otherwise it takes the finished master.
	IsPiece    bool
	IsMirrored bool
	// Bodies are its copies of the master's.
	Bodies []Transmit
	// TakesMore is set if the part may also take planes, axes or sketches from the master.
	TakesMore bool
}

// externalFeature is a feature that refers to another file, in one configuration of its own.
type externalFeature struct {
	// id is 0 in old files.
	id                        int
	name, kind, configuration string
	suppressed                bool
	model                     *Model
}

// Derivations lists those of a part in one configuration. Suppressed ones and in-context references are not among them.
func (f *File) Derivations(c Configuration) ([]Derivation, error) {
	if f.Kind() != Part {
		return nil, nil
	}
	tree, err := f.Tree()
	if errors.Is(err, ErrAbsent) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	features := slices.DeleteFunc(tree.external, func(e externalFeature) bool {
		return e.configuration != c.Name || e.suppressed || KindOfName(e.model.File.Path) != Part
	})
	if len(features) == 0 {
		return nil, nil
	}
	stream, err := f.optional(resolvedStream(c), MaxBulkBytes)
	if err != nil {
		return nil, err
	}
	if features[0].id == 0 {
		identify(features, findNodes(stream, f.Version()))
	}
	derivations, byID := make([]Derivation, len(features)), map[int]*Derivation{}
	takesMore := bytes.Contains(stream, []byte("moDerivedFeatRef_w"))
	for i, e := range features {
		derivations[i] = Derivation{
			Master: e.model, TakesMore: takesMore, IsMirrored: e.kind == "MirrorStock" || e.kind == "moMirrorStock_c",
		}
		derivations[i].IsPiece = !derivations[i].IsMirrored && e.kind != "Stock" && e.kind != "moStock_c"
		if e.id != 0 {
			byID[e.id] = &derivations[i]
		}
	}
	return derivations, readMasterRecords(stream, byID)
}

// identify finds the features' ids by their names.
func identify(features []externalFeature, nodes []node) {
	ids := map[string]int{}
	for _, n := range nodes {
		ids[n.name] = n.id
	}
	for i := range features {
		features[i].id = ids[features[i].name]
	}
}

// readMasterRecords reads each record of a master: its stamp, its placement, the id of the feature, and perhaps its bodies.
// Everything that was taken from the master has such a record, and those that have not changed keep an older stamp.
func readMasterRecords(stream []byte, byID map[int]*Derivation) error {
	const mark, beforeID, bodyWithin = "\x01\x00", 10, 400
	room := MaxBulkBytes
	for at := 4; at < len(stream); at++ {
		found := bytes.Index(stream[at:], []byte(mark))
		if found < 0 {
			break
		}
		at += found
		in := cursor{data: stream[at+len(mark):]}
		if !in.placement().Known() {
			continue
		}
		in.take(beforeID)
		d := byID[in.uint32()]
		if d == nil {
			continue
		}
		d.Stamp = max(d.Stamp, int(little.Uint32(stream[at-4:])))
		for {
			gap := bytes.Index(in.data[:min(len(in.data), bodyWithin)], []byte(packetMark))
			if gap < 4 {
				break
			}
			in.take(gap - 4)
			data, err := unzipBlocks(in.take(in.uint32()), room)
			if err != nil {
				return err
			}
			d.Bodies, room, at = append(d.Bodies, Transmit{Data: data}), room-len(data), len(stream)-len(in.data)
		}
	}
	return nil
}
