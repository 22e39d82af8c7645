package live

import (
	"errors"
	"fmt"
	"math"

	"deskhand/internal/swx/script"
	"deskhand/internal/swx/sldworks"
)

// drawing puts a script's Drawing into the open sketch.
type drawing struct {
	script.Drawing
	app       sldworks.App
	sketcher  sldworks.Sketcher
	fromModel sldworks.Transform
	// u and v are the script's axes in the sketch's coordinates. On a face they may be turned or mirrored.
	u, v, origin sldworks.Vector
	points       map[script.Point]sldworks.Point
	curves       []sldworks.Segment
}

func (m *modeller) sketch(a script.Sketch) error {
	on, err := m.support(a)
	if err != nil {
		return err
	}
	d := drawing{Drawing: a.Drawing, app: m.App, sketcher: m.Target.Sketcher(), u: sldworks.Vector{0: 1}, v: sldworks.Vector{1: 1}}
	if d.sketcher.Begin(on); !d.sketcher.IsOpen() {
		return errors.New("SOLIDWORKS opened no sketch")
	}
	if d.fromModel = d.sketcher.FromModel(); a.Face != nil {
		if err := d.orient(a.Face.Normal.Index); err != nil {
			return err
		}
	}
	d.points = map[script.Point]sldworks.Point{script.Origin: m.Target.Feature(m.origin).OriginPoint()}
	d.sketcher.SetExact(true)
	err = d.draw()
	if d.sketcher.SetExact(false); err == nil {
		err = d.define()
	}
	if err != nil {
		return err
	}
	d.sketcher.Finish()
	if _, err := m.helper(a.Name, "sketch"); err != nil {
		return err
	}
	for _, dimension := range a.Drawing.Dimensions {
		name := dimension.Name + "@" + a.Name
		found := m.Target.Dimension(name)
		if !found.Exists() {
			return fmt.Errorf("the sketch has no dimension %s", name)
		}
		if err := m.adopt(found.Name(), name, dimension.Value.Variable); err != nil {
			return err
		}
	}
	return nil
}

func (m *modeller) support(a script.Sketch) (sldworks.Selectable, error) {
	if a.Face == nil {
		return m.plane(a.Plane, a.Name)
	}
	faces, err := chooseFaces(m.Target.Bodies(), *a.Face)
	if err != nil {
		return nil, err
	}
	return faces[0], nil
}

// orient gives a face the coordinates of the standard plane that it is parallel to, whichever way
// SOLIDWORKS has turned its sketch.
func (d *drawing) orient(normal int) error {
	axes := [3][2]sldworks.Vector{{{2: -1}, {1: 1}}, {{0: 1}, {2: -1}}, {{0: 1}, {1: 1}}}[normal]
	turn := sldworks.Transform{Axes: d.fromModel.Axes}
	d.u, d.v, d.origin = turn.Apply(axes[0]), turn.Apply(axes[1]), d.fromModel.Origin
	if d.origin[2] = 0; !near(math.Abs(d.u[0]*d.v[1]+d.u[1]*d.v[0]), 1) {
		return errors.New("the sketch on that face is not square to the model's axes")
	}
	return nil
}

func (d *drawing) at(p script.Point) sldworks.Vector {
	return d.origin.Plus(d.u.Times(d.Points[p][0])).Plus(d.v.Times(d.Points[p][1]))
}

func (d *drawing) turned() bool   { return math.Abs(d.u[1]) > 0.5 }
func (d *drawing) mirrored() bool { return d.u.Cross(d.v)[2] < 0 }

func (d *drawing) draw() error {
	type end struct {
		index script.Point
		point sldworks.Point
	}
	var ends []end
	for _, c := range d.Curves {
		if c.Radius > 0 && d.mirrored() {
			c.From, c.To = c.To, c.From
		}
		var s sldworks.Segment
		switch {
		case c.Radius == 0:
			s = d.sketcher.Line(d.at(c.From), d.at(c.To), c.Construction)
		case c.From == c.To:
			s = d.sketcher.Circle(d.at(c.Centre), c.Radius, c.Construction)
		default:
			s = d.sketcher.Arc(d.at(c.Centre), d.at(c.From), d.at(c.To))
		}
		if !s.Exists() {
			return fmt.Errorf("SOLIDWORKS did not draw line or arc %d of the sketch", len(d.curves)+1)
		}
		d.curves = append(d.curves, s)
		read := s.LineEnds
		if c.Radius > 0 {
			read, ends = s.ArcEnds, append(ends, end{c.Centre, s.Centre()})
		}
		if c.From != c.To {
			from, to := read()
			ends = append(ends, end{c.From, from}, end{c.To, to})
		}
	}
	// SOLIDWORKS merges some points that are drawn in one place, and not others.
	for _, e := range ends {
		if first, seen := d.points[e.index]; !seen {
			d.points[e.index] = e.point
		} else if !d.app.Same(first, e.point) {
			d.sketcher.Relate(sldworks.Coincident, first, e.point)
		}
	}
	for i := range script.Point(len(d.Points)) {
		if _, drawn := d.points[i]; !drawn {
			d.points[i] = d.sketcher.Point(d.at(i))
		}
	}
	return nil
}

func (d *drawing) things(refs []script.Ref) (things []sldworks.Selectable) {
	for _, ref := range refs {
		switch ref := ref.(type) {
		case script.Point:
			things = append(things, d.points[ref])
		case script.CurveRef:
			things = append(things, d.curves[ref])
		}
	}
	return things
}

// swapped returns the other of a pair, if v is in one and the sketch is turned.
func swapped[T comparable](turned bool, v T, pairs ...[2]T) T {
	for _, pair := range pairs {
		if turned && v == pair[0] {
			return pair[1]
		} else if turned && v == pair[1] {
			return pair[0]
		}
	}
	return v
}

func (d *drawing) define() error {
	for _, r := range d.Relations {
		kind := swapped(d.turned(), r.Kind, [2]sldworks.Relation{sldworks.Horizontal, sldworks.Vertical},
			[2]sldworks.Relation{sldworks.HorizontalPoints, sldworks.VerticalPoints})
		d.sketcher.Relate(kind, d.things(r.Of)...)
	}
	for _, want := range d.Dimensions {
		measure := swapped(d.turned(), want.Measure, [2]sldworks.Measure{sldworks.Across, sldworks.Up})
		made := d.sketcher.Dimension(measure, d.fromModel.Undo(d.textAt(want)), d.things(want.Of)...)
		if !made.Exists() {
			return fmt.Errorf("SOLIDWORKS did not add the dimension %s", want.Name)
		}
		if value, _ := made.Value(); !near(value, want.Value.Amount) {
			return fmt.Errorf("%s came out as %v, not %v", want.Name, tidy(value), want.Value.Amount)
		}
		made.SetName(want.Name)
	}
	if !d.sketcher.FullyDefined() {
		return errors.New("the sketch is not fully defined: shapes may touch or repeat, or SOLIDWORKS dropped a relation")
	}
	return nil
}

// textAt places a dimension's text a little way off what it measures.
func (d *drawing) textAt(dimension script.Dimension) sldworks.Vector {
	gap := 0.15 * dimension.Value.Amount
	if i, round := dimension.Of[0].(script.CurveRef); round {
		c := d.Curves[i]
		return d.at(c.Centre).Plus(d.u.Plus(d.v).Times(c.Radius + gap))
	}
	middle := d.at(dimension.Of[0].(script.Point)).Plus(d.at(dimension.Of[1].(script.Point))).Times(0.5)
	if dimension.Measure == sldworks.Across {
		return middle.Minus(d.v.Times(gap))
	}
	return middle.Plus(d.u.Times(gap))
}
