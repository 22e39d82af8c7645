package parasolid

import (
	"context"
	"math"
	"slices"

	"deskhand/internal/cad/brep"
	"deskhand/internal/cad/geom"
)

// decoder turns the nodes of one transmit into bodies. It makes each thing once.
type decoder struct {
	ctx      context.Context
	visited  map[*record]bool
	vertices map[*record]*brep.Vertex
	edges    map[*record]brep.Fin // as the edge's forward fin uses it
	curves   map[*record]geom.Curve
	surfaces map[*record]*surface
	depth    int // of geometry that is defined by other geometry
	budget   int
}

func newDecoder(ctx context.Context, size int) *decoder {
	// Real parts take under 10 steps for each byte.
	const stepsPerByte, leastSteps = 50, 1_000_000
	return &decoder{
		ctx: ctx, visited: map[*record]bool{}, curves: map[*record]geom.Curve{}, surfaces: map[*record]*surface{},
		budget: leastSteps + stepsPerByte*size,
	}
}

// visit refuses a piece of topology that is met twice, as it would be in a circular list.
func (d *decoder) visit(n node) {
	if d.visited[n.record] {
		damaged("a node of type %d is listed twice", n.kind())
	}
	d.visited[n.record] = true
}

// spend counts a step of the solving, and ends it if it is cancelled or goes on without end.
func (d *decoder) spend() {
	if d.keep(0); d.budget%1024 == 0 {
		fail(d.ctx.Err())
	}
}

// keep counts points that take memory. Many nodes can point to one huge spline, and each would make a copy.
func (d *decoder) keep(points int) {
	const stepsPerPoint = 20
	if d.budget -= 1 + stepsPerPoint*points; d.budget < 0 {
		unsupported("geometry that takes too long to solve")
	}
}

// piece is the shells of one solid or sheet.
type piece struct {
	shells []node
	solid  bool
}

// piecesOf gives each solid region of a body, or all of a sheet.
func (d *decoder) piecesOf(body node) (pieces []piece) {
	const solidBody, wireBody, acornBody = 1, 2, 4
	var sheet piece
	for region := range body.chain("region", kindRegion, "next") {
		d.visit(region)
		var shells []node
		for shell := range region.chain("shell", kindShell, "next") {
			if d.visit(shell); !shell.link("face").isNull() {
				shells = append(shells, shell)
			}
		}
		switch bodyType := body.integer("type"); {
		case shells == nil || bodyType == wireBody || bodyType == acornBody:
		case region.integer("type") == 'S':
			// The outer shell is the one with the infinite region in front of it.
			outer := slices.IndexFunc(shells, func(shell node) bool {
				front := shell.link("face").link("frontShell")
				return !front.isNull() && front.link("region") == body.link("region")
			})
			outer = max(0, outer)
			shells[0], shells[outer] = shells[outer], shells[0]
			pieces = append(pieces, piece{shells, true})
		case bodyType == solidBody:
			damaged("a solid has a face with no material behind it")
		default:
			sheet.shells = append(sheet.shells, shells...)
		}
	}
	if sheet.shells != nil {
		pieces = append(pieces, sheet)
	}
	return pieces
}

func (d *decoder) body(p piece) (body *brep.Body, err error) {
	defer catch(&err)
	d.vertices, d.edges, d.depth = map[*record]*brep.Vertex{}, map[*record]brep.Fin{}, 0
	shells := make([][]*brep.Face, len(p.shells))
	for i, shell := range p.shells {
		for face := range shell.chain("face", kindFace, "next") {
			shells[i] = append(shells[i], d.face(face))
		}
	}
	return brep.NewBody(d.ctx, shells, p.solid)
}

// featuresOf gives 0 for a face whose label is absent or damaged, since its shape does not depend on that.
// A label names features by their ids, each followed by its creation time. A copy's goes on with the original's.
func featuresOf(face node) (maker, seed int) {
	defer catch(new(error))
	const earliestTime = 5e8
	label := face.attribute("FACE_ID_2001", 2)
	if label.isNull() {
		return 0, 0
	}
	numbers := label.numbers("values")
	for i := 1; i < len(numbers); i++ {
		if i == 1 {
			maker, seed = int(numbers[i]), int(numbers[i])
		} else if numbers[i] > earliestTime {
			seed = int(numbers[i-1])
		}
	}
	return maker, seed
}

func (d *decoder) face(n node) *brep.Face {
	d.visit(n)
	face := &brep.Face{}
	face.Feature, face.Seed = featuresOf(n)
	for loop := range n.chain("loop", kindLoop, "next") {
		d.visit(loop)
		var fins []brep.Fin
		for fin := range loop.chain("fin", kindFin, "forward") {
			// A loop of one vertex marks the tip of a cone. The other loops tell as much.
			if d.visit(fin); !fin.link("edge").isNull() {
				use := d.edge(fin.link("edge"))
				use.Reversed = use.Reversed == fin.isForward()
				fins = append(fins, use)
			}
		}
		if fins != nil {
			face.Loops = append(face.Loops, fins)
		}
	}
	on := n.link("surface")
	var flipped bool
	face.Surface, flipped = d.surface(on).forFace(face.Loops)
	if spline, ok := face.Surface.(*geom.SplineSurface); ok {
		d.keep(len(spline.Rows) + len(spline.Rows[0]))
	}
	face.Reversed = (n.isForward() == on.isForward()) == flipped
	return face
}

func (d *decoder) vertex(n node) *brep.Vertex {
	if !n.isNull() && d.vertices[n.record] == nil {
		d.vertices[n.record] = &brep.Vertex{Point: n.link("point").point("position"), Tolerance: toleranceOf(n)}
	}
	return d.vertices[n.record]
}

func toleranceOf(n node) float64 {
	const widest = 100
	return max(0, min(widest, n.distance("tolerance")))
}

// edge gives an edge that runs the way its curve does. The fin is reversed if the node runs the other way.
func (d *decoder) edge(n node) brep.Fin {
	if use, done := d.edges[n.record]; done {
		return use
	}
	fail(d.ctx.Err())
	forward := n.link("fin")
	if !forward.isForward() {
		forward = forward.link("other")
	}
	// A fin names the vertex at which it ends.
	e := &brep.Edge{Start: d.vertex(forward.link("other").link("vertex")), End: d.vertex(forward.link("vertex")), Tolerance: toleranceOf(n)}
	if (e.Start == nil) != (e.End == nil) {
		damaged("an edge has only one end")
	}
	if curve := n.link("curve"); !curve.isNull() {
		e.Curve, e.From, e.To = d.stretch(curve, e.Start, e.End)
	} else if fin := simplerFin(forward); fin == forward {
		e.Curve, e.From, e.To = d.stretch(fin.link("curve"), e.Start, e.End)
	} else {
		e.Curve, e.To, e.From = d.stretch(fin.link("curve"), e.End, e.Start)
	}
	use := brep.Fin{Edge: e, Reversed: e.From > e.To}
	if use.Reversed {
		e.From, e.To, e.Start, e.End = e.To, e.From, e.End, e.Start
	}
	if !(e.To-e.From > 0 && e.To-e.From <= 1.01*e.Curve.Range().Length()) {
		damaged("an edge has no proper length")
	}
	switch exact := e.Curve.(type) {
	case *geom.Line, *geom.Ellipse, *geom.Spline:
	default:
		e.Curve = geom.FitCurve(func(t float64) geom.Vector {
			d.spend()
			return geom.PointAt(exact, t)
		}, exact.Range().Divide(nil, e.From, e.To), max(geom.FitTolerance, min(2e-4, e.Tolerance/50)))
	}
	d.keep(len(e.Curve.Range().Divide(nil, e.From, e.To)))
	d.edges[n.record] = use
	return use
}

// simplerFin picks the curve to use for an edge with a tolerance, where each fin has its own on its face.
func simplerFin(fin node) node {
	cost := func(fin node) int {
		if fin.link("curve").isNull() || fin.link("loop").isNull() {
			return math.MaxInt
		}
		return slices.Index([]kind{kindSwept, kindSpun, kindBSurface, kindOffset, kindBlend}, fin.link("loop").link("face").
			link("surface").kind())
	}
	if other := fin.link("other"); cost(other) < cost(fin) {
		return other
	}
	return fin
}

// stretch gives a curve, and its parameters at two vertices. With none, it gives those of a whole ring.
func (d *decoder) stretch(n node, start, end *brep.Vertex) (curve geom.Curve, from, to float64) {
	curve = d.curve(n)
	if n.kind() == kindTrimmedCurve {
		ends := n.numbers("parameters")
		// The stored parameters can be off, as on an intersection whose surfaces touch. The vertices are not.
		for i, vertex := range [2]*brep.Vertex{start, end} {
			if vertex != nil && geom.Distance(geom.PointAt(curve, ends[i]), vertex.Point) > geom.FitTolerance+2*vertex.Tolerance {
				ends[i] = geom.NearestFrom(curve, vertex.Point, ends[i])
			}
		}
		return curve, ends[0], ends[1]
	}
	r := curve.Range()
	if !n.isForward() {
		start, end = end, start
	}
	if from, to = r.From, r.To; start != nil && (start != end || r.Periodic) {
		from, to = geom.Nearest(curve, start.Point), geom.Nearest(curve, end.Point)
		switch {
		case r.Periodic && (to <= from || start == end):
			to += r.Length()
		case to > from:
		// The curve's two ends are in one place, and a vertex there was taken for the wrong one.
		case to-r.From < r.To-from:
			to = r.To
		default:
			from = r.From
		}
	}
	if !n.isForward() {
		return curve, to, from
	}
	return curve, from, to
}
