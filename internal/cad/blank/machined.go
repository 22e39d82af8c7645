package blank

import (
	"cmp"
	"context"
	"math"
	"slices"

	"deskhand/internal/cad/brep"
	"deskhand/internal/cad/geom"
	"deskhand/internal/cad/mesh"
	"deskhand/internal/cad/scene"
	"deskhand/internal/cad/sheet"
)

// mostTriangles bounds the search for what a face hides, which is quadratic.
const mostTriangles = 50_000

// machined gives the outline of a plate that needs more work after cutting, or else the failure to unfold it.
// One of its sides must hide all the rest. Then that side's edges take away nothing that the part needs.
func machined(ctx context.Context, shape *scene.Shape, failure error) (Blank, error) {
	body := shape.Bodies[0]
	flats := slices.DeleteFunc(slices.Collect(body.Exact.Faces()), func(f *brep.Face) bool { return !isFlat(f) })
	if len(flats) == 0 || !LooksLikePlate(shape) {
		return Blank{}, failure
	}
	base := slices.MaxFunc(flats, func(a, b *brep.Face) int { return cmp.Compare(a.Area(), b.Area()) })
	level := base.Normal().Dot(base.Surface.(*geom.Plane).Origin)
	u := &unfolding{body: body, across: body.Exact.Neighbours(), flat: map[*brep.Face]flattening{}}
	flat := flatteningOf(base)
	for _, face := range flats {
		if face.Normal().Dot(base.Normal()) > 1-1e-9 && math.Abs(base.Normal().Dot(face.Surface.(*geom.Plane).Origin)-level) < near {
			u.side, u.flat[face] = append(u.side, face), flat
		}
	}
	frame := base.Surface.(*geom.Plane).Frame
	upright := mesh.Pose{X: frame.X, Y: base.Normal().Cross(frame.X), Z: base.Normal(), Origin: frame.Origin}
	box := body.Exact.Box(upright.Inverse())
	u.thickness = box.Size().Z
	b := u.blank(shape)
	if box.Max.Z > near || !b.IsPlate() || !u.hidesTheRest(ctx) {
		return Blank{}, failure
	}
	b.Note("it has pockets, steps, countersinks, chamfers or holes in its edges, which an outline does not show")
	return b, nil
}

// hidesTheRest requires every other face that looks the same way as the laid side to lie behind it.
func (u *unfolding) hidesTheRest(ctx context.Context) bool {
	var facets mesh.Facets
	patches, base := u.body.Exact.Patches, u.side[0]
	if brep.Tessellate(ctx, patches, scene.ForViewing(0), &facets) != nil || len(facets.Triangles) > mostTriangles {
		return false
	}
	var side [][3]sheet.Point
	var others []sheet.Point
	for i, corners := range facets.Triangles {
		var triangle [3]sheet.Point
		facing := 0.0
		for j, corner := range corners {
			triangle[j], facing = u.flat[base](facets.Positions[corner]), facing+facets.Normals[corner].Dot(base.Normal())/3
		}
		if u.flat[patches[facets.PatchOf[i]].Face] != nil {
			side = append(side, triangle)
		} else if facing > 1e-3 {
			others = append(others, triangle[0].Add(triangle[1]).Add(triangle[2]).Scale(1.0/3))
		}
	}
	return !slices.ContainsFunc(others, func(p sheet.Point) bool {
		return !slices.ContainsFunc(side, func(triangle [3]sheet.Point) bool { return holds(triangle, p) })
	})
}

// holds takes a triangle that turns anticlockwise.
func holds(triangle [3]sheet.Point, p sheet.Point) bool {
	for i, from := range triangle {
		edge, to := triangle[(i+1)%3].Sub(from), p.Sub(from)
		if edge.X*to.Y < edge.Y*to.X-1e-12 {
			return false
		}
	}
	return true
}
