package blank

import (
	"errors"
	"fmt"
	"image/color"
	"math"
	"slices"

	"deskhand/internal/cad/brep"
	"deskhand/internal/cad/geom"
	"deskhand/internal/cad/mesh"
	"deskhand/internal/cad/scene"
	"deskhand/internal/cad/sheet"
)

// near is the distance within which two places are one.
const near = 1e-3

var errNotSheet = errors.New("it is not of one thickness with square edges, so an outline would not show its pockets, steps or chamfers")

// flattening takes a point of one face to the blank.
type flattening func(geom.Vector) sheet.Point

type bend struct {
	from, to sheet.Point
	note     string
}

// unfolding lays one side of a body flat, face by face. The blank is seen from outside that side.
type unfolding struct {
	body      scene.Body
	across    map[brep.Fin]*brep.Face
	side      []*brep.Face
	flat      map[*brep.Face]flattening
	thickness float64
	allowance allowance
	bends     []bend
}

func fins(face *brep.Face) []brep.Fin { return slices.Concat(face.Loops...) }

func isFlat(face *brep.Face) bool { return face.Normal() != geom.Vector{} }

// depthBelow is how far a flat face that looks the other way lies under another, or 0.
func depthBelow(top, other *brep.Face) float64 {
	if top.Normal().Dot(other.Normal()) > -1+1e-9 {
		return 0
	}
	return top.Normal().Dot(top.Surface.(*geom.Plane).Origin.Sub(other.Surface.(*geom.Plane).Origin))
}

func unfold(body scene.Body, own allowance) (*unfolding, error) {
	u, err := newUnfolding(body)
	if err != nil {
		return nil, err
	}
	u.allowance = own
	if err := u.spread(); err != nil {
		return nil, err
	}
	return u, u.checkIsSheet()
}

// newUnfolding starts from the largest flat face.
func newUnfolding(body scene.Body) (*unfolding, error) {
	var base *brep.Face
	largest := 0.0
	for face := range body.Exact.Faces() {
		if isFlat(face) && face.Area() > largest*(1+1e-9) {
			base, largest = face, face.Area()
		}
	}
	if base == nil {
		return nil, errors.New("it has no flat face")
	}
	u := &unfolding{body: body, across: body.Exact.Neighbours(), side: []*brep.Face{base}, thickness: math.Inf(1)}
	for face := range body.Exact.Faces() {
		if depth := depthBelow(base, face); depth > near {
			u.thickness = min(u.thickness, depth)
		}
	}
	if math.IsInf(u.thickness, 1) {
		return nil, errNotSheet
	}
	u.flat = map[*brep.Face]flattening{base: flatteningOf(base)}
	return u, nil
}

// flatteningOf looks at a flat face from outside, with its longest straight edge along x.
func flatteningOf(base *brep.Face) flattening {
	frame, longest := base.Surface.(*geom.Plane).Frame, 0.0
	for _, fin := range fins(base) {
		if chord := fin.At(1).Sub(fin.At(0)); isStraight(fin) && chord.Length() > longest+near {
			frame.X, longest = chord.Unit(), chord.Length()
		}
	}
	left := base.Normal().Cross(frame.X)
	return func(p geom.Vector) sheet.Point {
		return sheet.Point{X: p.Sub(frame.Origin).Dot(frame.X), Y: p.Sub(frame.Origin).Dot(left)}
	}
}

func isStraight(fin brep.Fin) bool {
	start, end := fin.At(0), fin.At(1)
	return geom.Distance(start, end) > near && !slices.ContainsFunc([]float64{0.1, 0.3, 0.5, 0.7, 0.9}, func(at float64) bool {
		return fin.At(at).Sub(start).Cross(end.Sub(start).Unit()).Length() > near/10
	})
}

// spread adds every face that runs on smoothly from those that are laid.
func (u *unfolding) spread() error {
	for i := 0; i < len(u.side); i++ { //nolint:intrange // lay adds to the side
		face := u.side[i]
		for _, fin := range fins(face) {
			next, middle := u.across[fin], fin.At(0.5)
			if face.NormalAt(middle).Dot(next.NormalAt(middle)) < 1-1e-6 {
				continue
			}
			if u.flat[next] == nil {
				if err := u.lay(next, face, fin); err != nil {
					return err
				}
			}
			for _, p := range []geom.Vector{fin.At(0), middle, fin.At(1)} {
				if u.flat[face](p).Sub(u.flat[next](p)).Length() > 10*near {
					return errors.New("it does not lie flat without tearing")
				}
			}
		}
	}
	return nil
}

// lay flattens a face beside the fin of one that is laid.
func (u *unfolding) lay(face, laid *brep.Face, fin brep.Fin) error {
	u.side = append(u.side, face)
	if isFlat(face) && isFlat(laid) {
		u.flat[face] = u.flat[laid]
		return nil
	}
	start, end := fin.At(1), fin.At(0) // the face is on the left of this
	along := end.Sub(start).Unit()
	cylinder, isBend := face.Cylinder()
	if !isStraight(fin) || !isFlat(face) && !isBend {
		return errors.New("it has a rounded edge or a formed face, which cannot be unfolded")
	}
	inward, origin := face.NormalAt(start).Cross(along), u.flat[laid](start)
	heading := u.flat[laid](end).Sub(origin).Angle()
	place := func(x, y float64) sheet.Point { return origin.Add(sheet.Point{X: x, Y: y}.Turned(heading)) }
	if !isBend {
		u.flat[face] = func(p geom.Vector) sheet.Point { return place(p.Sub(start).Dot(along), p.Sub(start).Dot(inward)) }
		return nil
	}
	inner, direction := cylinder.Radius-u.thickness, "DOWN"
	if face.Reversed {
		inner, direction = cylinder.Radius, "UP"
	}
	if inner < -near {
		return errNotSheet
	}
	spoke := inward.Cross(along)
	if spoke.Dot(start.Sub(cylinder.Origin)) < 0 {
		spoke = spoke.Scale(-1)
	}
	angleOf := func(p geom.Vector) float64 {
		const slack = 0.01
		angle := math.Atan2(p.Sub(cylinder.Origin).Dot(inward), p.Sub(cylinder.Origin).Dot(spoke))
		return math.Mod(angle+slack+2*math.Pi, 2*math.Pi) - slack
	}
	from, to, turn := 0.0, 0.0, 0.0
	for _, own := range fins(face) {
		p := own.At(0)
		from, to, turn = min(from, p.Sub(start).Dot(along)), max(to, p.Sub(start).Dot(along)), max(turn, angleOf(p))
	}
	neutral := u.allowance(inner, u.thickness, turn) / turn
	u.flat[face] = func(p geom.Vector) sheet.Point { return place(p.Sub(start).Dot(along), neutral*angleOf(p)) }
	note := fmt.Sprintf("%s %g° R%g", direction, mesh.Round(turn*180/math.Pi, 2), mesh.Round(inner, 3))
	u.bends = append(u.bends, bend{place(from, neutral*turn/2), place(to, neutral*turn/2), note})
	return nil
}

// checkIsSheet requires each other face to be a square edge or part of the far side, and the volume to agree.
func (u *unfolding) checkIsSheet() error {
	edges, volume := map[*brep.Face]bool{}, 0.0
	for _, face := range u.side {
		area := face.Area()
		if cylinder, ok := face.Cylinder(); ok {
			area *= (cylinder.Radius + u.farRadius(face)) / 2 / cylinder.Radius
		}
		volume += area * u.thickness
		for _, fin := range fins(face) {
			if next, middle := u.across[fin], fin.At(0.5); u.flat[next] == nil {
				if edges[next] = true; isFlat(face) && math.Abs(face.Normal().Dot(next.NormalAt(middle))) > 1e-3 {
					return errNotSheet
				}
			}
		}
	}
	for face := range u.body.Exact.Faces() {
		if u.flat[face] == nil && !edges[face] && !slices.ContainsFunc(u.side, func(top *brep.Face) bool { return u.backs(face, top) }) {
			return errNotSheet
		}
	}
	if !(math.Abs(volume/u.body.Volume()-1) < 1e-3) {
		return errNotSheet
	}
	return nil
}

func (u *unfolding) farRadius(bend *brep.Face) float64 {
	cylinder, _ := bend.Cylinder()
	if bend.Reversed {
		return cylinder.Radius + u.thickness
	}
	return cylinder.Radius - u.thickness
}

// backs reports whether a face lies one thickness behind a face of the laid side.
func (u *unfolding) backs(face, top *brep.Face) bool {
	if isFlat(top) {
		return math.Abs(depthBelow(top, face)-u.thickness) < near
	}
	own, _ := top.Cylinder()
	other, ok := face.Cylinder()
	return ok && math.Abs(other.Radius-u.farRadius(top)) < near && other.Origin.Sub(own.Origin).Cross(own.Z).Length() < near
}

// outline gives the edges of the laid side. Those that meet at a vertex end on one point.
func (u *unfolding) outline() (paths []sheet.Path) {
	style, corners := sheet.Style{Layer: "CUT", Color: color.RGBA{A: 0xFF}, Width: 0.1}, map[*brep.Vertex]sheet.Point{}
	for _, face := range u.side {
		flat := u.flat[face]
		corner := func(v *brep.Vertex) sheet.Point {
			if _, known := corners[v]; !known {
				corners[v] = flat(v.Point)
			}
			return corners[v]
		}
		for _, fin := range fins(face) {
			if u.flat[u.across[fin]] != nil {
				continue
			}
			edge := fin.Edge
			start, end := corner(edge.Start), corner(edge.End)
			if circle, ok := edge.Curve.(*geom.Ellipse); ok && circle.IsCircle() && isFlat(face) {
				if circle.Z.Dot(face.Normal()) < 0 {
					start, end = end, start
				}
				paths = append(paths, sheet.ArcBetween(flat(circle.Origin), start, end).Path(style))
				continue
			}
			points, stations := []sheet.Point{start}, geom.Stations(edge.Curve, edge.From, edge.To)
			for i, to := range stations[1:] {
				points = follow(points, func(t float64) sheet.Point { return flat(geom.PointAt(edge.Curve, t)) }, stations[i], to, 12)
			}
			if points[len(points)-1] = end; !slices.ContainsFunc(points, func(p sheet.Point) bool { return !(offChord(p, start, end) < near) }) {
				points = []sheet.Point{start, end}
			}
			paths = append(paths, sheet.Path{Style: style, Points: points})
		}
	}
	return paths
}

func offChord(p, start, end sheet.Point) float64 {
	local := p.Sub(start).Turned(-end.Sub(start).Angle())
	return math.Hypot(local.Y, max(0, -local.X, local.X-end.Sub(start).Length()))
}

// follow adds the points of a curve after its start, to within 0.005 mm.
func follow(points []sheet.Point, at func(float64) sheet.Point, from, to float64, halvings int) []sheet.Point {
	for _, share := range []float64{0.25, 0.5, 0.75} {
		if halvings > 0 && offChord(at(from+share*(to-from)), at(from), at(to)) > 0.004 {
			return follow(follow(points, at, from, (from+to)/2, halvings-1), at, (from+to)/2, to, halvings-1)
		}
	}
	return append(points, at(to))
}
