package intent

import (
	"cmp"
	"math"
	"slices"

	"deskhand/internal/cad/mesh"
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
	var places []place
	if root := tree.Root(c.Name); root != nil {
		for _, top := range root.Components {
			places = addPlaces(places, top.Name, top, mesh.Unmoved(), 0)
		}
	}
	mates := []Mate{}
	for _, m := range stored {
		mate := Mate{Stored: m, MateInfo: report.MateInfo{
			Name: m.Name, Type: mateType(m.Class), Kind: typeOf(m.Class), Components: []string{}, Suppressed: m.Suppressed,
		}}
		if value, known := ValueOf(m.Value); known {
			mate.Expression = value.String()
		}
		mate.tie(places)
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

// place is where a component of any level is in the assembly, with the top-level component that it is in.
type place struct {
	top  string
	pose mesh.Pose
}

func addPlaces(places []place, top string, c sldfile.Component, parent mesh.Pose, depth int) []place {
	const deepest, most = 64, 200_000 // a damaged tree can be circular
	pose, placed := mesh.PoseOf(c.Transform)
	if !placed || depth > deepest || len(places) > most {
		return places
	}
	pose = pose.Then(parent)
	places = append(places, place{top, pose})
	for _, child := range c.Model.Components {
		places = addPlaces(places, top, child, pose, depth+1)
	}
	return places
}

func (p place) isAt(q mesh.Pose) bool {
	const micron, turn = 1e-3, 2e-6
	return math.Abs(p.pose.Origin.X-q.Origin.X) < micron && p.pose.Origin.Sub(q.Origin).Length() < micron &&
		p.pose.X.Sub(q.X).Length() < turn && p.pose.Y.Sub(q.Y).Length() < turn
}

// tie names the components by their places.
func (m *Mate) tie(places []place) {
	var sides [][]string
	for _, placement := range m.Stored.Placements {
		var names []string
		pose, _ := mesh.PoseOf(placement)
		for _, p := range places {
			if p.isAt(pose) && (names == nil || names[len(names)-1] != p.top) {
				names = append(names, p.top)
			}
		}
		if names != nil {
			sides = append(sides, names)
		}
	}
	m.Unnamed = max(2, len(m.Stored.Placements)) - len(sides)
	// No mate ties a component to itself, so two sides that could each be either of two are one of each.
	if len(m.Stored.Placements) == 2 && len(sides) == 2 && len(sides[0]) == 2 && slices.Equal(sides[0], sides[1]) {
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
