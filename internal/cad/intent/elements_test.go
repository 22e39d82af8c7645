package intent_test

import (
	"math"
	"slices"

	"deskhand/internal/cad/brep"
	"deskhand/internal/cad/geom"
	"deskhand/internal/cad/mesh"
	"deskhand/internal/cad/scene"
)

type form int

// In rising order of how many a part has, which is the order in which they are tried.
const (
	plane  form = iota
	axis        // of a round face or edge
	center      // of a sphere
	line        // a straight edge
	point       // a vertex, the middle of a straight edge, or the centre of a circle
)

// element is something of a solid that a figure can measure from, in its place.
type element struct {
	form
	origin, direction mesh.Vector
	diameter          float64
	// feature is 0 unless it is a face's.
	feature int
}

// elementsOf includes each part's origin and its three planes, which a mate can use though they are no faces.
func elementsOf(n *scene.Node) (all []element) {
	for _, child := range n.Children {
		all = append(all, elementsOf(child)...)
	}
	for _, normal := range []mesh.Vector{n.World.X, n.World.Y, n.World.Z} {
		all = append(all, element{form: plane, origin: n.World.Origin, direction: normal})
	}
	all = append(all, element{form: point, origin: n.World.Origin})
	if n.Shape == nil {
		return all
	}
	seen := map[element]bool{}
	for _, body := range slices.Concat(n.Shape.Bodies, n.Shape.Hidden) {
		for face := range body.Exact.Faces() {
			for _, e := range elementsOfFace(face) {
				if e.origin, e.direction = n.World.Point(e.origin), n.World.Direction(e.direction); !seen[e] {
					all, seen[e] = append(all, e), true
				}
			}
		}
	}
	return all
}

func elementsOfFace(face *brep.Face) (all []element) {
	frame, isRound := geom.AxisOf(face.Surface)
	own := element{form: axis, origin: frame.Origin, direction: frame.Z, feature: face.Feature}
	switch s := face.Surface.(type) {
	case *geom.Plane:
		own.form, own.origin, own.direction = plane, s.Origin, s.Z
	case *geom.Cone:
		own.diameter = 2 * s.Radius
	case *geom.Torus:
		if s.Major == 0 {
			own.form = center
		}
	}
	if isRound || own.form == plane {
		all = append(all, own)
	}
	for _, fin := range slices.Concat(face.Loops...) {
		switch c := fin.Edge.Curve.(type) {
		case *geom.Line:
			all = append(all, element{form: line, origin: c.Origin, direction: c.Direction.Unit()}, element{form: point, origin: fin.At(0.5)})
		case *geom.Ellipse:
			all = append(all, element{form: axis, origin: c.Origin, direction: c.Z, diameter: 2 * c.Major}, element{form: point, origin: c.Origin})
		}
		if fin.Edge.Start != nil {
			all = append(all, element{form: point, origin: fin.Edge.Start.Point}, element{form: point, origin: fin.Edge.End.Point})
		}
	}
	return all
}

func (e element) isPoint() bool { return e.form == center || e.form == point }

// gap is NaN for two that have no one distance, such as planes that cross.
func gap(a, b element) float64 {
	const straight = 1e-6
	if b.form == plane || a.isPoint() {
		a, b = b, a
	}
	offset, cross := b.origin.Sub(a.origin), a.direction.Cross(b.direction)
	switch {
	case a.form == plane && (b.isPoint() || b.form == plane && cross.Length() < straight ||
		b.form != plane && math.Abs(a.direction.Dot(b.direction)) < straight):
		return math.Abs(offset.Dot(a.direction))
	case a.form == plane:
		return math.NaN()
	case a.isPoint():
		return offset.Length()
	case b.isPoint() || cross.Length() < straight:
		return offset.Cross(a.direction).Length()
	}
	return math.NaN()
}

// isApart also measures from the near or far side of a cylinder, as a mate can.
func isApart(a, b element, distance float64, fromSides bool) bool {
	between := gap(a, b)
	if !fromSides || math.IsNaN(between) {
		return math.Abs(between-distance) < tolerance
	}
	for i := range 9 {
		if math.Abs(math.Abs(between+float64(i%3-1)*a.diameter/2+float64(i/3-1)*b.diameter/2)-distance) < tolerance {
			return true
		}
	}
	return false
}

func anyPair(one, other []element, test func(a, b element) bool) bool {
	return slices.ContainsFunc(one, func(a element) bool {
		return slices.ContainsFunc(other, func(b element) bool { return test(a, b) })
	})
}

func only(all []element, keep func(element) bool) []element {
	return slices.DeleteFunc(slices.Clone(all), func(e element) bool { return !keep(e) })
}
