package sldfile

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"sync"
)

// MassOverride is a mass that was set in SOLIDWORKS in place of the computed one.
type MassOverride struct {
	Mass float64
	// Volume is the model's at that time. An import can set a mass that is only this much water.
	Volume float64
}

// MassOverride gives ErrAbsent if the configuration has none. Whether its centre of mass and inertia were set too is not known.
func (f *File) MassOverride(c Configuration) (MassOverride, error) {
	// Twelve figures, of which the fourth is the volume and the sixth the mass. Then five switches, of which the first three are on
	// for an override. Then the accuracy of the calculation.
	const figures, on = 12 * 8, "\x01\x00\x00\x00\x01\x00\x00\x00\x01\x00\x00\x00"
	data, err := f.optional("Contents/CMgr", MaxBulkBytes)
	if err != nil {
		return MassOverride{}, err
	}
	span := sync.OnceValues(func() (from, to int) { return f.spanOf(c, data) }) // few files need it
	for at := figures; at < len(data); at++ {
		found := bytes.Index(data[at:], []byte(on))
		if found < 0 {
			break
		}
		at += found
		figure := func(i int) float64 { return math.Float64frombits(little.Uint64(data[at-figures+8*i:])) }
		in := cursor{data: data[at+len(on):]}
		fourth, fifth, accuracy := in.uint32(), in.uint32(), math.Float64frombits(in.unsigned(8))
		o := MassOverride{Mass: figure(5), Volume: figure(3)}
		isRecord := fourth <= 1 && fifth <= 1 && accuracy > 0.9 && accuracy < 1 && o.Mass > 1e-12 && o.Mass < 1e9
		if !isRecord {
			continue
		}
		if from, to := span(); from <= at && at < to {
			return o, nil
		}
	}
	return MassOverride{}, fmt.Errorf("a mass override: %w", ErrAbsent)
}

// spanOf finds a configuration's record among those of all of them. The span is empty if it is not there.
func (f *File) spanOf(c Configuration, data []byte) (from, to int) {
	configurations, _ := f.Configurations() // with none, no span is found
	names := map[int]string{}
	for _, other := range configurations {
		names[other.ID] = other.Name
	}
	nodes := slices.DeleteFunc(findNodes(data, f.Version()), func(n node) bool { return n.name == "" || names[n.id] != n.name })
	switch own := slices.IndexFunc(nodes, func(n node) bool { return n.id == c.ID }); {
	case own < 0:
		return 0, 0
	case own+1 < len(nodes):
		return nodes[own].at, nodes[own+1].at
	default:
		return nodes[own].at, len(data)
	}
}
