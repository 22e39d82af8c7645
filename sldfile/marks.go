package sldfile

import (
	"math"
	"slices"
)

// Point is a place on a sheet, from its lower left corner.
type Point [2]float64

// Stroke is a line through points, a filled polygon, or an arc.
type Stroke struct {
	Pen    Pen
	Points []Point
	Filled bool
	// Center makes it an anticlockwise arc between two Points. If those are equal, it is a circle.
	Center *Point
}

// Font is the look of a text.
type Font struct {
	Face string
	// Size is the em.
	Size                     float64
	Bold, Italic, Underlined bool
}

// Run is a piece of text in one font, or one symbol.
type Run struct {
	Font
	// At is the lower left corner of its cell.
	At    Point
	Angle float64
	Color Color
	Text  string
	// Advances are the widths of the characters, or nil.
	Advances    []float64
	RightToLeft bool
	// Symbol is a name such as "MOD-DIAM". A symbol has no Text, and its Size is the height of its cell.
	Symbol string
	// Outline draws the symbol. Releases before 2022 store none.
	Outline []Stroke
	// Continues is set if the run belongs to the same note, cell or dimension as the one before.
	Continues bool
}

// Marks is what is drawn for a sheet or a view, apart from a model's edges.
type Marks struct {
	Strokes []Stroke
	Runs    []Run
	// Dots are the points of sketches.
	Dots []Point
	// Unread has a point of each curve whose kind is not known.
	Unread []Point
}

// The types of record in a display list.
const (
	dotRecord       = 1
	arcRecord       = 2
	ellipseRecord   = 3
	lineRecord      = 4
	polylineRecord  = 5
	polygonRecord   = 6
	styleRecord     = 9
	fontRecord      = 10
	penRecord       = 12
	textRecord      = 18
	symbolRecord    = 19
	tableRecord     = 23
	noteRecord      = 24
	beginRecord     = 25
	endRecord       = 26
	symbolArcRecord = 101
)

// plotter follows a display list, in which a pen or a font holds until the next one.
type plotter struct {
	styles lineStyles
	marks  Marks
	pen    Pen
	font   Font
	inText bool
	// hiddenLayers are by id. While the pen is on one, nothing is drawn.
	hiddenLayers map[int]bool
	hidden       bool
}

// recordHead starts a record. Its size is that in SOLIDWORKS's memory and not in the file, and so serves only as a check.
type recordHead struct{ size, kind int }

func (c *cursor) recordHead() recordHead { return recordHead{c.uint32(), c.uint32()} }

// is also accepts the smaller size that the 32-bit editions wrote.
func (h recordHead) is(kind, size int) bool {
	return h.kind == kind && (h.size == size || h.size == size-4 || h.size == size-8)
}

// record takes one drawing record, if that comes next. Records do not state their length, so each is known by its form.
func (p *plotter) record(from *cursor) bool {
	in := *from
	head := in.recordHead()
	if head.kind > endRecord || head.size < 16 || head.size > 1<<24 {
		return false
	}
	next := *p
	next.inText = false
	switch {
	case head.is(dotRecord, 56):
		next.marks.Dots = append(p.marks.Dots, in.place()) //nolint:gocritic // p takes it only if the record is whole
		in.take(8)
	case head.kind == fontRecord:
		next.font, next.inText = in.font(), p.inText
	case head.kind == penRecord:
		copy(next.pen.Color[:], in.take(4))
		next.pen.Width = in.width()
		next.hidden = p.hiddenLayers[in.uint32()]
		in.take(4)
		next.pen.Dashes = p.styles.dashes[in.string()]
	case head.is(styleRecord, 60):
		var ownColor bool
		next.pen, ownColor = p.styles.numberedPen(&in)
		next.inText, next.hidden = p.inText && ownColor, p.hidden && ownColor // as a word in a note can have
	case head.kind == textRecord:
		next.addRun(p.text(&in), p.inText)
	case head.kind == symbolRecord:
		next.addRun(p.symbol(&in), p.inText)
	case head.kind == tableRecord:
		in.take(12)
		in.rawString()
		in.take(4)
	case head.is(noteRecord, 64), head.is(noteRecord, 72):
		in.take(36)
	case head.is(beginRecord, 28), head.is(endRecord, 28):
		in.take(4)
	default:
		if stroke := p.stroke(head, &in); len(stroke.Points) > 1 {
			next.marks.Strokes = append(next.marks.Strokes, stroke)
		}
	}
	if p.hidden {
		next.marks = p.marks
	}
	if !in.failed {
		*from, *p = in, next
	}
	return !in.failed
}

// noteUnread looks at what follows a record and is not known. If that starts as a record does, and then has a point, it is a curve.
func (p *plotter) noteUnread(in cursor) {
	const leastCurve, mostKinds = 80, 128
	drawsNothing := []int{29, 30, 32} // these tie marks to the objects that they are of
	head, at := in.recordHead(), in.place()
	if !in.failed && head.size >= leastCurve && head.size < 1<<24 && head.kind > 0 && head.kind < mostKinds &&
		!slices.Contains(drawsNothing, head.kind) && min(at[0], at[1]) > 1e-6 {
		p.marks.Unread = append(p.marks.Unread, at)
	}
}

func (p *plotter) addRun(run Run, continues bool) {
	run.Continues = continues
	p.marks.Runs, p.inText = append(p.marks.Runs, run), true
}

// stroke fails unless the record is one.
func (p *plotter) stroke(head recordHead, in *cursor) Stroke {
	stroke := Stroke{Pen: p.pen, Filled: head.kind == polygonRecord}
	switch {
	case head.is(arcRecord, 128), head.is(symbolArcRecord, 128):
		stroke.Points, stroke.Center = []Point{in.place(), in.place()}, new(in.place())
		if in.take(16); in.real() < 0 {
			stroke.Points[0], stroke.Points[1] = stroke.Points[1], stroke.Points[0]
		}
		in.take(4)
	case head.is(ellipseRecord, 160):
		stroke.Points = in.ellipse()
	case head.is(lineRecord, 80):
		stroke.Points = []Point{in.place(), in.place()}
		in.take(1)
	case head.kind == polylineRecord:
		stroke.Points = in.corners(head)
		in.take(4)
	case head.kind == polygonRecord:
		in.take(4)
		stroke.Points = in.corners(head)
	default:
		in.take(-1)
	}
	return stroke
}

func (c *cursor) corners(head recordHead) (points []Point) {
	count := c.uint32()
	if rest := head.size - 24*count; rest < 32 || rest > 48 || 24*count > len(c.data) {
		c.take(-1)
	}
	for i := 0; i < count && !c.failed; i++ {
		points = append(points, c.place())
	}
	return points
}

// ellipse gives points along the whole or a part of one.
func (c *cursor) ellipse() (points []Point) {
	const step = math.Pi / 64
	start, end, center, major, minor, radii := c.place(), c.place(), c.place(), c.place(), c.place(), c.pair()
	angleOf := func(p Point) float64 {
		x, y := p[0]-center[0], p[1]-center[1]
		return math.Atan2((x*minor[0]+y*minor[1])*radii[0], (x*major[0]+y*major[1])*radii[1])
	}
	from := angleOf(start)
	sweep := 2*math.Pi - math.Mod(from-angleOf(end)+2*math.Pi, 2*math.Pi)
	if sweep < 1e-6 {
		sweep = 2 * math.Pi
	}
	for i, steps := 0.0, math.Ceil(sweep/step); i <= steps; i++ {
		sin, cos := math.Sincos(from + sweep*i/steps)
		u, v := radii[0]*cos, radii[1]*sin
		points = append(points, Point{center[0] + u*major[0] + v*minor[0], center[1] + u*major[1] + v*minor[1]})
	}
	return points
}

func (c *cursor) font() Font {
	const italic, underlined, bold = 1, 2, 8
	height, points := c.bounded(c.real()), c.uint32()
	c.take(16)
	flags := c.uint32()
	font := Font{Face: c.string(), Size: height * 4 / 3, Bold: flags&bold != 0, Italic: flags&italic != 0, Underlined: flags&underlined != 0}
	if c.take(16); height < 0 {
		font.Size = c.bounded(float64(points) * 0.0254 / 72)
	}
	return font
}

func (p *plotter) startRun(in *cursor) Run {
	run := Run{Font: p.font, Color: p.pen.Color, At: in.place()}
	in.take(4)
	run.Angle = in.bounded(in.real())
	return run
}

func (p *plotter) text(in *cursor) Run {
	run := p.startRun(in)
	run.RightToLeft, run.Text = in.uint32() == 1, in.string()
	if in.uint16() != 0 {
		for count := in.uint32(); count > 0 && !in.failed; count-- {
			run.Advances = append(run.Advances, in.bounded(in.single()))
		}
	}
	return run
}

func (p *plotter) symbol(in *cursor) Run {
	run := p.startRun(in)
	run.Size, run.Symbol = in.bounded(in.real()), in.string()+"-"+in.string()
	// Without an outline, what is taken for its count is the next record's size, and no stroke follows that.
	ahead := *in
	var outline []Stroke
	for count := ahead.uint32(); count > 0 && !ahead.failed; count-- {
		if stroke := p.stroke(ahead.recordHead(), &ahead); len(stroke.Points) > 1 {
			outline = append(outline, stroke)
		}
	}
	if !ahead.failed && outline != nil {
		*in, run.Outline = ahead, outline
	}
	return run
}
