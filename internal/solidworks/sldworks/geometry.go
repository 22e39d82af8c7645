package sldworks

import (
	"math"

	"deskhand/internal/cad/mesh"
)

// Vector is a point in millimetres, or a direction.
type Vector [3]float64

func (v Vector) Dot(w Vector) float64   { return v[0]*w[0] + v[1]*w[1] + v[2]*w[2] }
func (v Vector) Plus(w Vector) Vector   { return Vector{v[0] + w[0], v[1] + w[1], v[2] + w[2]} }
func (v Vector) Minus(w Vector) Vector  { return v.Plus(w.Times(-1)) }
func (v Vector) Times(k float64) Vector { return Vector{v[0] * k, v[1] * k, v[2] * k} }

func (v Vector) Length() float64 { return math.Sqrt(v.Dot(v)) }
func (v Vector) Cross(w Vector) Vector {
	return Vector{v[1]*w[2] - v[2]*w[1], v[2]*w[0] - v[0]*w[2], v[0]*w[1] - v[1]*w[0]}
}

// Transform is a rigid motion: where the three unit axes and the origin end up.
type Transform struct {
	Axes   [3]Vector
	Origin Vector
}

// Pose is the same placement as a design has it.
func (t Transform) Pose() mesh.Pose {
	vector := func(v Vector) mesh.Vector { return mesh.Vector{X: v[0], Y: v[1], Z: v[2]} }
	return mesh.Pose{X: vector(t.Axes[0]), Y: vector(t.Axes[1]), Z: vector(t.Axes[2]), Origin: vector(t.Origin)}
}

// Identity leaves everything where it is.
func Identity() Transform { return Transform{Axes: [3]Vector{{0: 1}, {1: 1}, {2: 1}}} }

// Turn applies the rotation alone, as to a direction.
func (t Transform) Turn(direction Vector) Vector { return Transform{Axes: t.Axes}.Apply(direction) }

func (t Transform) Apply(p Vector) Vector {
	return t.Origin.Plus(t.Axes[0].Times(p[0])).Plus(t.Axes[1].Times(p[1])).Plus(t.Axes[2].Times(p[2]))
}

// Then is t followed by u.
func (t Transform) Then(u Transform) Transform {
	return Transform{[3]Vector{u.Turn(t.Axes[0]), u.Turn(t.Axes[1]), u.Turn(t.Axes[2])}, u.Apply(t.Origin)}
}

// Undo returns the point that Apply takes to p.
func (t Transform) Undo(p Vector) Vector {
	p = p.Minus(t.Origin)
	return Vector{p.Dot(t.Axes[0]), p.Dot(t.Axes[1]), p.Dot(t.Axes[2])}
}

func transformOf(r result) Transform {
	n := r.object().get("IMathTransform.ArrayData").numbers(12)
	return Transform{[3]Vector{Vector(n), Vector(n[3:]), Vector(n[6:])}, position(n[9:])}
}
