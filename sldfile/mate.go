package sldfile

import (
	"bytes"
	"fmt"
	"math"
	"strings"
)

// Mate ties components of an assembly together.
type Mate struct {
	ID   int
	Name string
	// Class is the same in every language, such as "moMateConcentric". It is "" if it could not be told.
	Class string
	// Suppressed is nil if it could not be read.
	Suppressed *bool
	// Value is the distance or angle of a mate that has one.
	Value Dimension
	// Placements tell the components. Each thing that is mated records where its component is in the assembly.
	// The assembly's own planes record nothing.
	Placements []Transform
}

// Mates lists an assembly's own mates in one configuration. It gives ErrAbsent if they are not stored, or if not all were found.
func (f *File) Mates(c Configuration) ([]Mate, error) {
	data, err := f.read(fmt.Sprintf("Contents/Config-%d-MatesList", c.ID), MaxBulkBytes)
	if err != nil {
		return nil, err
	}
	in := cursor{data: data}
	if f.Version() >= 8000 {
		in.take(4)
	}
	count, nodes := in.uint16(), findNodes(data, f.Version())
	findStatuses(data, nodes, f.Version())
	nameClasses(nodes, func(n node) []string { return []string{stem(n.name)} })
	var mates []Mate
	inPlace := 0
	for start, end := 0, 1; start < len(nodes); start, end = end, end+1 {
		for end < len(nodes) && nodes[end].id == dimensionID {
			end++
		}
		span := data[nodes[start].at:]
		if end < len(nodes) {
			span = data[nodes[start].at:max(nodes[start].at, nodes[end].at)]
		}
		// An in-place mate holds three older ones, which the tree does not show.
		if nodes[start].id < inPlace && nodes[start].id >= inPlace-3 {
			continue
		}
		if count, inPlace = count-1, 0; nodes[start].class == "moMateInPlace" {
			inPlace = nodes[start].id
		}
		if n := nodes[start]; !strings.HasSuffix(n.class, "Folder_c") && !strings.HasSuffix(n.name, "___EndTag___") {
			mates = append(mates, Mate{n.id, n.name, n.class, n.suppressed, mateValue(n.class, nodes[start+1:end]), placementsIn(span, n.id)})
		}
	}
	if count != 0 || in.failed {
		return nil, fmt.Errorf("a whole list of mates: %w", ErrAbsent)
	}
	return mates, nil
}

func mateValue(class string, records []node) (d Dimension) {
	for _, record := range records {
		switch value := record.number(); {
		case record.name != "D1" && len(records) > 1, !(math.Abs(value) < 1e6):
		case strings.HasSuffix(class, "DistanceDim_c"):
			d = Dimension{Name: record.name, Quantity: Length, Value: value}
		case strings.HasSuffix(class, "AngleDim_c"):
			d = Dimension{Name: record.name, Quantity: Angle, Value: value}
		}
	}
	return d
}

// placementsIn finds each pair of placements that the mate's id follows closely.
func placementsIn(data []byte, id int) (found []Transform) {
	const mark, idWithin = "\x01\x00", 24
	wanted := little.AppendUint32(nil, uint32(id))
	for {
		at := bytes.Index(data, []byte(mark))
		if at < 0 {
			return found
		}
		in := cursor{data: data[at+len(mark):]}
		data = data[at+1:]
		if !in.placement().Known() || !in.skip(mark) {
			continue
		}
		if t := in.placement(); t.Known() && bytes.Contains(in.data[:min(len(in.data), idWithin)], wanted) {
			found, data = append(found, t), in.data
		}
	}
}

// placement reads a rigid transform, or gives the zero one.
func (c *cursor) placement() Transform {
	t, turned := Transform{0: 1, 5: 1, 10: 1}, c.byte()
	if turned > 1 {
		return Transform{}
	}
	for row := 3 - 3*turned; row < 4; row++ {
		square := 0.0
		for i := 4 * row; i < 4*row+3; i++ {
			t[i] = math.Float64frombits(c.unsigned(8))
			square += t[i] * t[i]
		}
		if !(square < 1e8) || (row < 3 && math.Abs(square-1) > 2e-6) {
			return Transform{}
		}
	}
	if t[15] = math.Float64frombits(c.unsigned(8)); math.Abs(t[15]-1) < 1e-9 && c.byte() <= 1 && !c.failed {
		return t
	}
	return Transform{}
}
