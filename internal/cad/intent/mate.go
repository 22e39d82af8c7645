package intent

import (
	"cmp"
	"slices"

	"deskhand/internal/cad/report"
	"deskhand/sldfile"
)

// Mate is one of an assembly's own mates, with the top-level components that it ties.
type Mate struct {
	report.MateInfo
	Stored sldfile.Mate
}

// Mates gives sldfile.ErrAbsent if those of the configuration are not stored.
func Mates(file *sldfile.File, c sldfile.Configuration, tree *sldfile.Tree) ([]Mate, error) {
	stored, err := file.Mates(c)
	if err != nil {
		return nil, err
	}
	owners := ownersOf(stored, tree.Root(c.Name))
	mates := []Mate{}
	for _, m := range stored {
		mate := Mate{Stored: m, MateInfo: report.MateInfo{
			Name: m.Name, Type: mateType(m.Class), Kind: typeOf(m.Class), Components: []string{}, Suppressed: m.Suppressed,
		}}
		if value, known := ValueOf(m.Value); known {
			mate.Expression = value.String()
		}
		mate.tie(owners)
		mates = append(mates, mate)
	}
	return mates, nil
}

// mateType is "other" for a kind that the modelling script does not make.
func mateType(class string) string {
	if class == "" {
		return "unknown"
	}
	return cmp.Or(map[string]string{
		"MateCoincident": "coincident", "MateConcentric": "concentric", "MateParallel": "parallel", "MateTangent": "tangent",
		"MateWidth": "width", "MateDistanceDim": "distance", "MateLimitDistanceDim": "distance",
		"MatePlanarAngleDim": "angle", "MateLimitPlanarAngleDim": "angle",
	}[typeOf(class)], "other")
}

func (m *Mate) tie(owners owners) {
	var sides [][]string
	for _, side := range m.Stored.Sides {
		if names := owners.of(side); names != nil {
			sides = append(sides, names)
		}
	}
	// A noted name stands in for a side whose component has moved, if nothing in the note is at odds with the other sides.
	noted := slices.DeleteFunc(slices.Clone(m.Stored.Names), func(name string) bool {
		return slices.ContainsFunc(sides, func(names []string) bool { return slices.Contains(names, name) })
	})
	if len(sides)+len(noted) <= len(m.Stored.Sides) {
		for _, name := range noted {
			if owners.present[name] {
				sides = append(sides, []string{name})
			}
		}
	}
	m.Unnamed = max(2, len(m.Stored.Sides)) - len(sides)
	// No mate ties a component to itself, so two sides that could each be either of two are one of each.
	if len(m.Stored.Sides) == 2 && len(sides) == 2 && len(sides[0]) == 2 && slices.Equal(sides[0], sides[1]) {
		sides = [][]string{sides[0][:1], sides[0][1:]}
	}
	for _, names := range sides {
		switch {
		case len(names) > 1:
			m.Candidates = append(m.Candidates, names)
		case !slices.Contains(m.Components, names[0]):
			m.Components = append(m.Components, names[0])
		}
	}
}
