package compare

import (
	"math"

	"deskhand/internal/cad/mesh"
	"deskhand/sldfile"
)

// samePlace is how near two points on a sheet are to count as one, in metres.
const samePlace = 5e-6

// linePoint is a corner of a line, or the middle between two. A dashed line differs from a solid one.
type linePoint struct {
	at     sldfile.Point
	dashed bool
}

func strokePoints(strokes []sldfile.Stroke) (points []linePoint) {
	for _, stroke := range strokes {
		add := func(p sldfile.Point) { points = append(points, linePoint{p, stroke.Pen.Dashes != nil}) }
		add(stroke.Points[0])
		for i, p := range stroke.Points[1:] {
			add(p)
			add(sldfile.Point{(p[0] + stroke.Points[i][0]) / 2, (p[1] + stroke.Points[i][1]) / 2})
		}
		if stroke.Center != nil {
			add(*stroke.Center)
		}
	}
	return points
}

// modelPoints are those of a view's edges, and of its triangles if it is drawn from those.
func modelPoints(view *sldfile.PlottedView) (points []linePoint, known bool) {
	points = strokePoints(view.Edges)
	if !view.Draft {
		return points, true
	}
	surfaces := view.Surfaces()
	for _, surface := range surfaces {
		pose, _ := mesh.PoseOf(surface.At) // any pose serves to tell two apart
		for _, face := range surface.Faces {
			for _, v := range face.Positions {
				p := pose.Point(mesh.Vector{X: float64(v[0]), Y: float64(v[1]), Z: float64(v[2])}.Scale(1000)).Scale(view.Scale / 1000)
				points = append(points, linePoint{at: sldfile.Point{p.X, p.Y}})
			}
		}
	}
	return points, view.Shaded && surfaces != nil || !view.Shaded && view.EdgesKnown
}

// samePoints reports whether each point of either side has one of the other beside it, once the first side is shifted.
func samePoints(before, after []linePoint, shift sldfile.Point) bool {
	type cell struct {
		x, y   int64
		dashed bool
	}
	cellsOf := func(points []linePoint, shift sldfile.Point) map[cell]bool {
		cells := map[cell]bool{}
		for _, p := range points {
			cells[cell{int64(math.Floor((p.at[0] + shift[0]) / samePlace)), int64(math.Floor((p.at[1] + shift[1]) / samePlace)), p.dashed}] = true
		}
		return cells
	}
	covers := func(one, other map[cell]bool) bool {
		for c := range other {
			found := one[c]
			for i := int64(0); i < 9 && !found; i++ {
				found = one[cell{c.x + i%3 - 1, c.y + i/3 - 1, c.dashed}]
			}
			if !found {
				return false
			}
		}
		return true
	}
	was, is := cellsOf(before, shift), cellsOf(after, sldfile.Point{})
	return covers(was, is) && covers(is, was)
}
