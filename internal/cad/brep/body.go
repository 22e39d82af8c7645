// Package brep holds exact bodies by their boundaries: faces on surfaces, edges on curves, and vertices.
// It measures them, and covers them with triangles. It does not edit them. Lengths are millimetres.
//
// A face as a modeller stores it can be awkward. It may go right round a cylinder, cover the pole of a
// sphere, or have no edges at all. So NewBody divides each face into patches. Seen in the parameters of its
// surface, a patch is an ordinary flat region with an outline and perhaps holes. Everything else works on patches.
package brep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"deskhand/internal/cad/geom"
)

// Vector is a point or a direction.
type Vector = geom.Vector

// Body is one solid, or one sheet. It does not change, and is safe for concurrent use.
type Body struct {
	// Solid is false for a sheet, which has no inside.
	Solid bool
	// Shells are the connected sets of faces. A solid has its outside first, and then its voids.
	Shells [][]*Face
	// Patches are those of all the faces.
	Patches []*Patch
	// Tolerance is the widest gap that the modeller has allowed between faces.
	Tolerance float64
}

// Face is part of a surface.
type Face struct {
	Surface geom.Surface
	// Reversed is set when the surface's natural normal points into the material.
	Reversed bool
	// Loops keep the face on their left, seen from outside. They may come in any order.
	Loops [][]Fin
	// Feature is the id of the feature that made it, or 0 if that is not recorded.
	// Seed is the same, except in a pattern or mirror, where it is the feature that was copied.
	Feature, Seed int
	// Patches cover the face. NewBody makes them.
	Patches []*Patch
}

// Fin is the use of an edge by a loop.
type Fin struct {
	Edge     *Edge
	Reversed bool
}

// Edge is part of a curve, between two parameters of which From is the lower.
type Edge struct {
	Curve    geom.Curve
	From, To float64
	// Start and End may be nil if the edge is a closed ring.
	Start, End *Vertex
	// Tolerance is how far the curve may be from the faces' surfaces.
	Tolerance float64
	// Pole marks an edge of no length. It closes a patch where its surface shrinks to a point.
	Pole bool

	stops  []stop  // where cuts have divided it, with both ends
	pieces []*Edge // between those
}

// Vertex is where edges meet.
type Vertex struct {
	Point     Vector
	Tolerance float64
}

type stop struct {
	t      float64
	vertex *Vertex
}

// precision is the tolerance of whatever states none.
const precision = 1e-5

// NewBody checks that faces join up, and divides them into patches. It takes them over.
func NewBody(ctx context.Context, shells [][]*Face, solid bool) (*Body, error) {
	b, faces := &Body{Solid: solid, Shells: shells}, slices.Concat(shells...)
	if len(faces) == 0 {
		return nil, errors.New("it has no faces")
	}
	if err := b.checkEdges(faces); err != nil {
		return nil, err
	}
	for i, face := range faces {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := face.divide(); err != nil {
			return nil, fmt.Errorf("face %d: %w", i+1, err)
		}
		b.Patches = append(b.Patches, face.Patches...)
	}
	for _, patch := range b.Patches {
		patch.finish()
	}
	return b, nil
}

// checkEdges also gives each ring a vertex.
func (b *Body) checkEdges(faces []*Face) error {
	balance := map[*Edge]int{}
	for _, face := range faces {
		for _, loop := range face.Loops {
			for _, fin := range loop {
				edge := fin.Edge
				if balance[edge]++; fin.Reversed {
					balance[edge] -= 2
				}
				if edge.stops == nil {
					if err := edge.begin(); err != nil {
						return err
					}
				}
				b.Tolerance = max(b.Tolerance, edge.slack())
			}
			for i, fin := range loop {
				if next := loop[(i+1)%len(loop)]; fin.vertex(!fin.Reversed) != next.vertex(next.Reversed) {
					return errors.New("the edges of a face do not join up")
				}
			}
		}
	}
	for _, excess := range balance {
		if b.Solid && excess != 0 {
			return errors.New("an edge does not have a face on each side")
		}
	}
	return nil
}

func (f Fin) vertex(end bool) *Vertex {
	if end {
		return f.Edge.End
	}
	return f.Edge.Start
}

func (e *Edge) begin() error {
	if r := e.Curve.Range(); !(e.From < e.To && e.To-e.From <= min(1e9, r.Length()*1.01)) {
		return errors.New("an edge has no proper length")
	}
	if e.Start == nil {
		// Rings on one axis all start on one side of it, so that a straight seam can join them.
		if circle, ok := e.Curve.(*geom.Ellipse); ok && circle.IsCircle() {
			e.From = circle.Angle(geom.Across(circle.Z))
			e.To = e.From + geom.Turn
		}
		e.Start = &Vertex{geom.PointAt(e.Curve, e.From), e.Tolerance}
		e.End = e.Start
	}
	e.stops = []stop{{e.From, e.Start}, {e.To, e.End}}
	for _, end := range e.stops {
		if !(geom.Distance(geom.PointAt(e.Curve, end.t), end.vertex.Point) < 0.01+10*e.slack()) {
			return errors.New("an edge does not reach its vertex")
		}
	}
	return nil
}

// slack is how far the edge and its vertices may be from where they should.
func (e *Edge) slack() float64 {
	return max(precision, e.Tolerance, e.Start.Tolerance, e.End.Tolerance)
}

// stopIndex gives the position of the first stop at or after t.
func (e *Edge) stopIndex(t float64) (int, bool) {
	return slices.BinarySearchFunc(e.stops, t, func(s stop, t float64) int { return cmp.Compare(s.t, t) })
}

// vertexAt gives the vertex at t, and divides the edge there if it has none.
func (e *Edge) vertexAt(t float64) *Vertex {
	at, found := e.stopIndex(t)
	if !found {
		vertex := e.Start
		if !e.Pole {
			vertex = &Vertex{geom.PointAt(e.Curve, t), e.Tolerance}
		}
		e.stops = slices.Insert(e.stops, at, stop{t, vertex})
	}
	return e.stops[at].vertex
}

// piece gives the edge from a stop to the next. No more stops may be added afterwards.
func (e *Edge) piece(index int) *Edge {
	if len(e.stops) == 2 {
		return e
	}
	if e.pieces == nil {
		for i, to := range e.stops[1:] {
			from := e.stops[i]
			e.pieces = append(e.pieces,
				&Edge{Curve: e.Curve, From: from.t, To: to.t, Start: from.vertex, End: to.vertex, Tolerance: e.Tolerance, Pole: e.Pole})
		}
	}
	return e.pieces[index]
}
