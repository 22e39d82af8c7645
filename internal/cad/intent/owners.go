package intent

import (
	"math"
	"slices"

	"deskhand/internal/cad/mesh"
	"deskhand/sldfile"
)

// owners tells which top-level component a side of a mate belongs to.
type owners struct {
	present map[string]bool
	places  []place
	// byKey has the components that fit all the placed sides with that key. It serves for those whose component has moved since.
	byKey map[int][]string
}

// place is where a component of any level is in the assembly, with the top-level component that it is in.
type place struct {
	top  string
	pose mesh.Pose
}

func ownersOf(mates []sldfile.Mate, root *sldfile.Model) owners {
	o := owners{present: map[string]bool{}, byKey: map[int][]string{}}
	if root == nil {
		return o
	}
	for _, top := range root.Components {
		o.present[top.Name] = true
		o.addPlaces(top.Name, top, mesh.Unmoved(), 0)
	}
	for _, m := range mates {
		for _, side := range m.Sides {
			names := o.at(side.Placement)
			if side.Key == 0 || names == nil {
				continue
			}
			if earlier, met := o.byKey[side.Key]; met {
				names = slices.DeleteFunc(names, func(name string) bool { return !slices.Contains(earlier, name) })
			}
			o.byKey[side.Key] = names
		}
	}
	return o
}

func (o *owners) addPlaces(top string, c sldfile.Component, parent mesh.Pose, depth int) {
	const deepest, most = 64, 200_000 // a damaged tree can be circular
	pose, placed := mesh.PoseOf(c.Transform)
	if !placed || depth > deepest || len(o.places) > most {
		return
	}
	pose = pose.Then(parent)
	o.places = append(o.places, place{top, pose})
	for _, child := range c.Model.Components {
		o.addPlaces(top, child, pose, depth+1)
	}
}

// of gives several where the file leaves it open, and nil if none is found.
func (o *owners) of(side sldfile.MateSide) []string {
	if names := o.byKey[side.Key]; len(names) > 0 {
		return names
	}
	return o.at(side.Placement)
}

// at lists the components that are in a place, or that have a part there.
func (o *owners) at(placement sldfile.Transform) (names []string) {
	const micron, turn = 1e-3, 2e-6
	pose, _ := mesh.PoseOf(placement)
	for _, p := range o.places {
		if math.Abs(p.pose.Origin.X-pose.Origin.X) < micron && p.pose.Origin.Sub(pose.Origin).Length() < micron &&
			p.pose.X.Sub(pose.X).Length() < turn && p.pose.Y.Sub(pose.Y).Length() < turn && (names == nil || names[len(names)-1] != p.top) {
			names = append(names, p.top)
		}
	}
	return names
}
