package sldtest

import (
	"math"
	"slices"

	"deskhand/sldfile"
)

// Point is a position in a plane, in millimetres.
type Point struct{ X, Y float64 }

// Loop is a closed outline, anticlockwise.
type Loop []Point

// Circle is a polygon with its corners on a circle, as a display mesh has it.
func Circle(x, y, diameter float64, sides int) Loop {
	loop := make(Loop, sides)
	for i := range loop {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(sides))
		loop[i] = Point{x + cos*diameter/2, y + sin*diameter/2}
	}
	return loop
}

// Box runs from the origin to a corner.
func Box(x, y, z float64) []sldfile.Face { return Prism(0, z, Loop{{0, 0}, {x, 0}, {x, y}, {0, y}}) }

// Tube stands on the origin, along Z. With a bore of 0 it is a solid cylinder.
func Tube(diameter, bore, length float64, sides int) []sldfile.Face {
	return Revolve(sides, Loop{{bore / 2, 0}, {diameter / 2, 0}, {diameter / 2, length}, {bore / 2, length}})
}

// Revolve turns a profile, whose X is the radius and Y the height, about the Z axis.
func Revolve(sides int, profile Loop) []sldfile.Face {
	var faces []sldfile.Face
	for i, from := range profile {
		to := profile[(i+1)%len(profile)]
		if from.X == 0 && to.X == 0 {
			continue
		}
		outward, face := from.outwardTo(to), sldfile.Face{Strips: []int{2 * (sides + 1)}}
		for side := range sides + 1 {
			sin, cos := math.Sincos(2 * math.Pi * float64(side%sides) / float64(sides))
			for _, p := range []Point{to, from} {
				addVertex(&face, [3]float64{p.X * cos, p.X * sin, p.Y}, [3]float64{outward.X * cos, outward.X * sin, outward.Y})
			}
		}
		faces = append(faces, face)
	}
	return faces
}

// Prism extrudes an outline with holes along Z.
func Prism(bottom, top float64, outline Loop, holes ...Loop) []sldfile.Face {
	loops := []Loop{outline}
	for _, hole := range holes {
		hole = slices.Clone(hole)
		slices.Reverse(hole)
		loops = append(loops, hole)
	}
	var floor, ceiling sldfile.Face
	for _, triangle := range triangulate(loops) {
		floor.Strips, ceiling.Strips = append(floor.Strips, 3), append(ceiling.Strips, 3)
		for i, p := range triangle {
			addVertex(&ceiling, [3]float64{p.X, p.Y, top}, [3]float64{0, 0, 1})
			addVertex(&floor, [3]float64{triangle[2-i].X, triangle[2-i].Y, bottom}, [3]float64{0, 0, -1})
		}
	}
	faces := []sldfile.Face{floor, ceiling}
	for _, loop := range loops {
		faces = append(faces, walls(loop, bottom, top)...)
	}
	return faces
}

// walls gives one smooth face for each run of equal sides that turn gently, and a flat one for any other side.
func walls(loop Loop, bottom, top float64) []sldfile.Face {
	at := func(i int) Point { return loop[(i+len(loop))%len(loop)] }
	var faces []sldfile.Face
	for i := range loop {
		own := at(i).outwardTo(at(i + 1))
		length := func(side int) float64 { return math.Hypot(at(side+1).X-at(side).X, at(side+1).Y-at(side).Y) }
		smooth := func(side int) bool {
			other := at(side).outwardTo(at(side + 1))
			return own.X*other.X+own.Y*other.Y > math.Cos(0.5) && math.Abs(length(side)/length(i)-1) < 0.1
		}
		if i == 0 || !smooth(i-1) {
			faces = append(faces, sldfile.Face{})
		}
		face := &faces[len(faces)-1]
		face.Strips = append(face.Strips, 4)
		for end, side := range []int{i - 1, i + 1} {
			normal, p := own, at(i+end)
			if neighbour := at(side).outwardTo(at(side + 1)); smooth(side) {
				normal = Point{own.X + neighbour.X, own.Y + neighbour.Y}.unit()
			}
			addVertex(face, [3]float64{p.X, p.Y, top}, [3]float64{normal.X, normal.Y, 0})
			addVertex(face, [3]float64{p.X, p.Y, bottom}, [3]float64{normal.X, normal.Y, 0})
		}
	}
	return faces
}

func addVertex(face *sldfile.Face, mm, normal [3]float64) {
	face.Positions = append(face.Positions, [3]float32{float32(mm[0] / 1000), float32(mm[1] / 1000), float32(mm[2] / 1000)})
	face.Normals = append(face.Normals, [3]float32{float32(normal[0]), float32(normal[1]), float32(normal[2])})
}

func (p Point) outwardTo(q Point) Point { return Point{q.Y - p.Y, p.X - q.X}.unit() }

func (p Point) unit() Point {
	length := math.Hypot(p.X, p.Y)
	return Point{p.X / length, p.Y / length}
}

// turn is positive when c lies to the left of the line from a to b.
func turn(a, b, c Point) float64 { return (b.X-a.X)*(c.Y-a.Y) - (b.Y-a.Y)*(c.X-a.X) }

// triangulate fills loops that have the inside on their left. From each open edge it takes the
// visible corner that sees the edge under the widest angle, which is Delaunay's choice.
func triangulate(loops []Loop) [][3]Point {
	var open [][2]Point
	for _, loop := range loops {
		for i, p := range loop {
			open = append(open, [2]Point{p, loop[(i+1)%len(loop)]})
		}
	}
	const flat = 1e-9
	crosses := func(p, q Point) bool {
		return slices.ContainsFunc(open, func(e [2]Point) bool {
			return turn(p, q, e[0])*turn(p, q, e[1]) < -flat*flat && turn(e[0], e[1], p)*turn(e[0], e[1], q) < -flat*flat
		})
	}
	var triangles [][3]Point
	for len(open) > 0 {
		a, b := open[0][0], open[0][1]
		best, widest := a, 0.0
		for _, edge := range open {
			c := edge[0]
			angle := math.Atan2(turn(a, b, c), (a.X-c.X)*(b.X-c.X)+(a.Y-c.Y)*(b.Y-c.Y))
			if turn(a, b, c) > flat && angle > widest && !crosses(a, c) && !crosses(b, c) {
				best, widest = c, angle
			}
		}
		if widest == 0 {
			panic("sldtest: an outline crosses itself, or runs clockwise")
		}
		triangles, open = append(triangles, [3]Point{a, b, best}), open[1:]
		for _, side := range [][2]Point{{b, best}, {best, a}} {
			if at := slices.Index(open, side); at >= 0 {
				open = slices.Delete(open, at, at+1)
			} else {
				open = append(open, [2]Point{side[1], side[0]})
			}
		}
	}
	return triangles
}
