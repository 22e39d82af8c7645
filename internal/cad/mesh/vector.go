package mesh

import (
	"math"

	"deskhand/sldfile"
)

// Vector is a point or a direction. Lengths are millimetres throughout this package.
type Vector struct{ X, Y, Z float64 }

func (v Vector) Add(w Vector) Vector    { return Vector{v.X + w.X, v.Y + w.Y, v.Z + w.Z} }
func (v Vector) Sub(w Vector) Vector    { return Vector{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }
func (v Vector) Scale(k float64) Vector { return Vector{v.X * k, v.Y * k, v.Z * k} }
func (v Vector) Dot(w Vector) float64   { return v.X*w.X + v.Y*w.Y + v.Z*w.Z }
func (v Vector) Length() float64        { return math.Sqrt(v.Dot(v)) }
func (v Vector) Array() [3]float64      { return [3]float64{v.X, v.Y, v.Z} }

func (v Vector) Cross(w Vector) Vector {
	return Vector{v.Y*w.Z - v.Z*w.Y, v.Z*w.X - v.X*w.Z, v.X*w.Y - v.Y*w.X}
}

// Unit has length 1, unless v is zero.
func (v Vector) Unit() Vector {
	if length := v.Length(); length > 0 {
		return v.Scale(1 / length)
	}
	return v
}

// Single is the form that mesh files and graphics cards take.
func (v Vector) Single() [3]float32 { return [3]float32{float32(v.X), float32(v.Y), float32(v.Z)} }

// Rounded gives the coordinates to a micrometre, for replies.
func (v Vector) Rounded() [3]float64 { return [3]float64{Round(v.X, 3), Round(v.Y, 3), Round(v.Z, 3)} }

// Round keeps that many decimals, and never gives -0.
func Round(x float64, decimals int) float64 {
	scale := math.Pow10(decimals)
	return math.Round(x*scale)/scale + 0
}

// Triangle is three corners, anticlockwise from outside.
type Triangle [3]Vector

// AreaVector points outwards, and its length is the area.
func (t Triangle) AreaVector() Vector { return t[1].Sub(t[0]).Cross(t[2].Sub(t[0])).Scale(0.5) }

// Box bounds the triangle.
func (t Triangle) Box() Box {
	a, b, c := &t[0], &t[1], &t[2]
	return Box{
		Vector{lesser(lesser(a.X, b.X), c.X), lesser(lesser(a.Y, b.Y), c.Y), lesser(lesser(a.Z, b.Z), c.Z)},
		Vector{greater(greater(a.X, b.X), c.X), greater(greater(a.Y, b.Y), c.Y), greater(greater(a.Z, b.Z), c.Z)},
	}
}

// Box is a range along each axis.
type Box struct{ Min, Max Vector }

// EmptyBox holds nothing, and grows to whatever it is joined with.
func EmptyBox() Box {
	far := math.Inf(1)
	return Box{Vector{far, far, far}, Vector{-far, -far, -far}}
}

func (b Box) Size() Vector   { return b.Max.Sub(b.Min) }
func (b Box) Center() Vector { return b.Min.Add(b.Max).Scale(0.5) }

// With grows the box to hold a point.
func (b Box) With(p Vector) Box { return b.Join(Box{p, p}) }

// Join holds both boxes.
func (b Box) Join(c Box) Box {
	return Box{
		Vector{lesser(b.Min.X, c.Min.X), lesser(b.Min.Y, c.Min.Y), lesser(b.Min.Z, c.Min.Z)},
		Vector{greater(b.Max.X, c.Max.X), greater(b.Max.Y, c.Max.Y), greater(b.Max.Z, c.Max.Z)},
	}
}

// lesser and greater are quicker than min and max, which must allow for NaN and for -0.
func lesser(a, b float64) float64 {
	if a < b {
		return a
	}
	return b
}

func greater(a, b float64) float64 {
	if a > b {
		return a
	}
	return b
}

// Overlaps reports whether the boxes share more than depth along every axis.
func (b Box) Overlaps(c Box, depth float64) bool {
	return b.Min.X+depth < c.Max.X && c.Min.X+depth < b.Max.X &&
		b.Min.Y+depth < c.Max.Y && c.Min.Y+depth < b.Max.Y &&
		b.Min.Z+depth < c.Max.Z && c.Min.Z+depth < b.Max.Z
}

// Distance is the gap between two boxes, or 0.
func (b Box) Distance(c Box) float64 {
	below, above := b.Min.Sub(c.Max), c.Min.Sub(b.Max)
	return Vector{max(below.X, above.X, 0), max(below.Y, above.Y, 0), max(below.Z, above.Z, 0)}.Length()
}

// Pose places something: where its own axes point, and where its origin is.
type Pose struct{ X, Y, Z, Origin Vector }

// Unmoved is the pose that changes nothing.
func Unmoved() Pose { return Pose{X: Vector{X: 1}, Y: Vector{Y: 1}, Z: Vector{Z: 1}} }

// PoseOf converts a stored transform. It reports false for one that is absent, or not rigid.
func PoseOf(t sldfile.Transform) (Pose, bool) {
	p := Pose{Vector{t[0], t[1], t[2]}, Vector{t[4], t[5], t[6]}, Vector{t[8], t[9], t[10]}, Vector{t[12], t[13], t[14]}.Scale(1000)}
	return p, p.Then(p.Inverse()).Turn() < 1e-4 && p.Origin.Length() < farthest
}

// Facing is the pose of a viewer at the origin whose Z axis is toward, with Y as near to up as can be.
func Facing(toward, up Vector) Pose {
	z := toward.Unit()
	x := up.Cross(z).Unit()
	return Pose{X: x, Y: z.Cross(x), Z: z}
}

// Direction turns a vector without moving it.
func (p Pose) Direction(v Vector) Vector {
	return p.X.Scale(v.X).Add(p.Y.Scale(v.Y)).Add(p.Z.Scale(v.Z))
}

// Point places a point.
func (p Pose) Point(v Vector) Vector { return p.Direction(v).Add(p.Origin) }

// Triangle places a triangle, which still faces outwards after a mirroring.
func (p Pose) Triangle(t Triangle) Triangle {
	if p.Mirrors() {
		t[1], t[2] = t[2], t[1]
	}
	return Triangle{p.Point(t[0]), p.Point(t[1]), p.Point(t[2])}
}

// Matrix lists the pose column by column, as glTF and WebGL take it.
func (p Pose) Matrix() [16]float64 {
	return [16]float64{p.X.X, p.X.Y, p.X.Z, 0, p.Y.X, p.Y.Y, p.Y.Z, 0, p.Z.X, p.Z.Y, p.Z.Z, 0, p.Origin.X, p.Origin.Y, p.Origin.Z, 1}
}

// Mirrors reports whether the pose turns a right hand into a left.
func (p Pose) Mirrors() bool { return p.X.Cross(p.Y).Dot(p.Z) < 0 }

// KeepsAxes reports whether each axis ends up along an axis, so that a placed box is as tight as it was.
func (p Pose) KeepsAxes() bool {
	off := func(v Vector) float64 { return math.Abs(v.X) + math.Abs(v.Y) + math.Abs(v.Z) - 1 }
	return off(p.X)+off(p.Y)+off(p.Z) < 1e-9
}

// Box bounds a box once that has been placed.
func (p Pose) Box(b Box) Box {
	magnitude := func(v Vector) Vector { return Vector{math.Abs(v.X), math.Abs(v.Y), math.Abs(v.Z)} }
	center := p.Point(b.Center())
	reach := Pose{X: magnitude(p.X), Y: magnitude(p.Y), Z: magnitude(p.Z)}.Direction(b.Size().Scale(0.5))
	return Box{center.Sub(reach), center.Add(reach)}
}

// Then is this pose followed by outer.
func (p Pose) Then(outer Pose) Pose {
	return Pose{outer.Direction(p.X), outer.Direction(p.Y), outer.Direction(p.Z), outer.Point(p.Origin)}
}

// Inverse undoes a rigid pose.
func (p Pose) Inverse() Pose {
	back := Pose{X: Vector{p.X.X, p.Y.X, p.Z.X}, Y: Vector{p.X.Y, p.Y.Y, p.Z.Y}, Z: Vector{p.X.Z, p.Y.Z, p.Z.Z}}
	back.Origin = back.Direction(p.Origin).Scale(-1)
	return back
}

// Turn is the angle through which the pose rotates, in radians.
func (p Pose) Turn() float64 {
	still := Unmoved()
	x, y, z := p.X.Sub(still.X), p.Y.Sub(still.Y), p.Z.Sub(still.Z)
	return 2 * math.Asin(min(1, math.Sqrt((x.Dot(x)+y.Dot(y)+z.Dot(z))/8)))
}

// Angles gives the turns about x, then y, then z, in degrees, that lead to the pose.
func (p Pose) Angles() [3]float64 {
	level := math.Hypot(p.X.X, p.X.Y)
	angles := [3]float64{math.Atan2(p.Y.Z, p.Z.Z), math.Atan2(-p.X.Z, level), math.Atan2(p.X.Y, p.X.X)}
	if level < 1e-9 { // the first turn and the last are then about one axis
		angles[0], angles[2] = math.Atan2(-p.Z.Y, p.Y.Y), 0
	}
	for i, angle := range angles {
		if angles[i] = Round(angle*180/math.Pi, 6); angles[i] == -180 {
			angles[i] = 180
		}
	}
	return angles
}
