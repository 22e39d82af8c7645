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
	// Sides are the things that are mated, except the assembly's own planes.
	Sides []MateSide
	// Names are those of top-level components, as some mates note them. One may since have been replaced.
	Names []string
}

// MateSide is one thing that is mated. It does not name its component.
type MateSide struct {
	// Placement is where the component was in the assembly when the mate was last solved.
	Placement Transform
	// Key is the same for the sides of one component throughout a list of mates. It is 0 if it was not found.
	Key int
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
			mates = append(mates, Mate{
				ID: n.id, Name: n.name, Class: n.class, Suppressed: n.suppressed, Value: mateValue(n.class, nodes[start+1:end]),
				Sides: sidesIn(span, n.id), Names: componentNamesIn(span),
			})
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

// sidesIn finds each pair of placements that the mate's id follows closely. Some have a mark for "not set" in place of the id.
func sidesIn(data []byte, id int) (sides []MateSide) {
	const mark, notSet, idWithin = "\x01\x00", "\xC7\xCF\xFF\xFF", 24
	wanted := little.AppendUint32(nil, uint32(id))
	for at := 0; ; at++ {
		found := bytes.Index(data[at:], []byte(mark))
		if at += found; found < 0 {
			return sides
		}
		in := cursor{data: data[at+len(mark):]}
		if !in.placement().Known() || !in.skip(mark) {
			continue
		}
		t := in.placement()
		if next := in.data[:min(len(in.data), idWithin)]; t.Known() && (bytes.Contains(next, wanted) || bytes.Contains(next, []byte(notSet))) {
			sides, data, at = append(sides, MateSide{t, componentKey(data[:at])}), in.data, 0
		}
	}
}

// componentKey reads the last side's pointer to its component, which follows three class tags and the number 2.
// At its first use the component is written out there as a path, and the pointer to the top of that serves.
func componentKey(data []byte) int {
	isTag := func(at int) bool { return little.Uint16(data[at:])&isClassTag != 0 && data[at+1] != 0xFF }
	for at := len(data) - 10; at >= 0; at-- {
		if little.Uint16(data[at+6:]) != 2 || !isTag(at) || !isTag(at+2) || !isTag(at+4) {
			continue
		}
		in := cursor{data: data[at+8:]}
		pointer := in.uint16()
		if pointer >= longTag && in.uint16() == 0 && in.uint16() >= isClassTag && in.uint32() > 0 {
			pointer = in.uint16()
		}
		if pointer < longTag {
			return pointer
		}
		break
	}
	return 0
}

// componentNamesIn takes the first name of each path such as "arm-1@robot/pin-2@arm" that a placement follows.
func componentNamesIn(data []byte) (names []string) {
	for at := range stringsIn(data) {
		in := cursor{data: data[at:]}
		path := in.rawString()
		if in.take(4); in.skip("\x01\x00\x00\x00") && in.placement().Known() {
			if name, _, isPath := strings.Cut(fromUTF16(path), "@"); isPath {
				names = append(names, name)
			}
		}
	}
	return names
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
