package sldfile

import (
	"bytes"
	"fmt"
	"math"
	"slices"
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
		if isRecord && f.lastConfigurationIn(data[:at]) == c.Name {
			return o, nil
		}
	}
	return MassOverride{}, fmt.Errorf("a mass override: %w", ErrAbsent)
}

// lastConfigurationIn names the configuration whose record data ends in, or gives "".
func (f *File) lastConfigurationIn(data []byte) string {
	configurations, _ := f.Configurations() // with none, there is no name to give
	for _, n := range slices.Backward(findNodes(data, f.Version())) {
		if slices.ContainsFunc(configurations, func(c Configuration) bool { return c.ID == n.id && c.Name == n.name }) {
			return n.name
		}
	}
	return ""
}
