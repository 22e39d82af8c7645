package sheet

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"iter"
	"math"
)

// preview is the small picture that SOLIDWORKS itself made of a sheet, which is centred in it.
type preview struct {
	*image.RGBA
	// origin is the sheet's lower left corner, in pixels.
	origin Point
	scale  float64
	paper  color.RGBA
	inside image.Rectangle
	// covered has the pixels that the sheet accounts for.
	covered *image.Alpha
	// borrowed are the places where the preview stands in for what could not be drawn.
	borrowed []image.Rectangle
}

// decodePreview gives nil unless data is a picture of a likely size.
func decodePreview(data []byte, sheet Point) *preview {
	const leastSide, mostSide, paperEdge = 64, 4096, 4
	size, err := png.DecodeConfig(bytes.NewReader(data))
	if err != nil || min(size.Width, size.Height) < leastSide || max(size.Width, size.Height) > mostSide {
		return nil
	}
	decoded, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil
	}
	p := &preview{covered: image.NewAlpha(decoded.Bounds())}
	if p.RGBA, _ = decoded.(*image.RGBA); p.RGBA == nil {
		p.RGBA = image.NewRGBA(decoded.Bounds())
		draw.Draw(p.RGBA, p.Rect, decoded, image.Point{}, draw.Src)
	}
	width, height := float64(size.Width), float64(size.Height)
	p.scale = min(width/sheet.X, height/sheet.Y)
	p.origin = Point{(width - p.scale*sheet.X) / 2, (height + p.scale*sheet.Y) / 2}
	p.inside = p.pixels(Box{Max: sheet}).Inset(paperEdge)
	p.paper = p.commonestColor()
	return p
}

func (p *preview) commonestColor() (commonest color.RGBA) {
	const step = 5
	counts, most := map[color.RGBA]int{}, 0
	for y := p.inside.Min.Y; y < p.inside.Max.Y; y += step {
		for x := p.inside.Min.X; x < p.inside.Max.X; x += step {
			c := p.RGBAAt(x, y)
			if counts[c]++; counts[c] > most {
				commonest, most = c, counts[c]
			}
		}
	}
	return commonest
}

func (p *preview) pixel(at Point) image.Point {
	const far = 1e6
	whole := func(x float64) int { return int(math.Floor(max(-far, min(far, x)))) }
	return image.Pt(whole(p.origin.X+at.X*p.scale), whole(p.origin.Y-at.Y*p.scale))
}

func (p *preview) pixels(box Box) image.Rectangle {
	return image.Rectangle{p.pixel(box.Min), p.pixel(box.Max)}.Canon().Intersect(p.Rect)
}

// box is the place of pixels on the sheet.
func (p *preview) box(r image.Rectangle) Box {
	at := func(x, y int) Point {
		return Point{float64(x) - p.origin.X, p.origin.Y - float64(y)}.Scale(1 / p.scale)
	}
	return Box{at(r.Min.X, r.Max.Y), at(r.Max.X, r.Min.Y)}
}

// difference is the largest of any channel.
func difference(a, b color.RGBA) uint8 {
	apart := func(a, b uint8) uint8 { return max(a, b) - min(a, b) }
	return max(apart(a.R, b.R), apart(a.G, b.G), apart(a.B, b.B))
}

func (p *preview) isInk(at image.Point) bool {
	const faintest = 12
	return at.In(p.Rect) && difference(p.RGBAAt(at.X, at.Y), p.paper) > faintest
}

func (p *preview) hasInk(r image.Rectangle) bool {
	for at := range pixelsIn(r) {
		if p.isInk(at) {
			return true
		}
	}
	return false
}

func (p *preview) cover(r image.Rectangle) {
	r = r.Intersect(p.Rect)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		row := p.covered.Pix[y*p.covered.Stride:][r.Min.X:r.Max.X]
		for x := range row {
			row[x] = 0xFF
		}
	}
}

// isUnexplained reports ink that the sheet does not account for.
func (p *preview) isUnexplained(at image.Point) bool {
	return p.covered.AlphaAt(at.X, at.Y).A == 0 && p.isInk(at)
}

// along yields the pixels of a line through points.
func (p *preview) along(points ...Point) iter.Seq[image.Point] {
	return func(yield func(image.Point) bool) {
		const mostSteps = 4096
		last := p.pixel(points[0])
		more := yield(last)
		for i, end := range points[1:] {
			way := end.Sub(points[i])
			steps := math.Ceil(min(mostSteps, way.Length()*p.scale))
			for step := 1.0; more && step <= steps; step++ {
				if at := p.pixel(points[i].Add(way.Scale(step / steps))); at != last {
					last, more = at, yield(at)
				}
			}
		}
	}
}

func pixelsIn(r image.Rectangle) iter.Seq[image.Point] {
	return func(yield func(image.Point) bool) {
		for y := r.Min.Y; y < r.Max.Y; y++ {
			for x := r.Min.X; x < r.Max.X; x++ {
				if !yield(image.Pt(x, y)) {
					return
				}
			}
		}
	}
}

func around(at image.Point, reach int) image.Rectangle {
	return image.Rect(at.X-reach, at.Y-reach, at.X+reach+1, at.Y+reach+1)
}
