package sheet

import (
	"image"
	"image/color"
	"iter"
	"slices"

	"deskhand/sldfile"
)

var white = color.RGBA{0xFF, 0xFF, 0xFF, 0xFF}

// addPictures takes those of a drawing's pictures that the preview shows on this sheet. One that it shows otherwise is left to check.
func (d drawer) addPictures(pictures []sldfile.Picture) {
	for _, stored := range pictures {
		picture := Picture{Box{fromMetres(stored.Min), fromMetres(stored.Max)}, stored.Image}
		isThere := slices.ContainsFunc(d.Pictures, func(other Picture) bool { return other.Box == picture.Box })
		if !isThere && picture.Min.X < picture.Max.X && picture.Min.Y < picture.Max.Y && d.preview.shows(picture) {
			d.preview.cover(d.preview.pixels(picture.Box).Inset(-slack))
			d.Pictures = append(d.Pictures, picture)
		}
	}
}

// shows reports whether most of a picture's ink is in the preview, where it may be darker.
func (p *preview) shows(picture Picture) bool {
	const alike = 64
	inked, agreeing := 0, 0
	for at, own := range p.under(picture) {
		if min(difference(own, white), difference(own, p.paper)) <= alike {
			continue
		}
		inked++
		for near := range pixelsIn(around(at, 1).Intersect(p.Rect)) {
			if theirs := p.RGBAAt(near.X, near.Y); difference(theirs, darker(theirs, own)) <= alike {
				agreeing++
				break
			}
		}
	}
	return 5*agreeing > 4*inked
}

func darker(a, b color.RGBA) color.RGBA {
	return color.RGBA{min(a.R, b.R), min(a.G, b.G), min(a.B, b.B), 0xFF}
}

// under yields each pixel of the preview that a picture lies over, with the picture's colour there on white paper.
func (p *preview) under(picture Picture) iter.Seq2[image.Point, color.RGBA] {
	return func(yield func(image.Point, color.RGBA) bool) {
		size, pixels := picture.Max.Sub(picture.Min), picture.Image.Bounds().Size()
		for at := range pixelsIn(p.pixels(picture.Box).Intersect(p.inside)) {
			cell := p.box(around(at, 0))
			middle := cell.Min.Add(cell.Max).Scale(0.5)
			x, y := (middle.X-picture.Min.X)/size.X, (picture.Max.Y-middle.Y)/size.Y
			r, g, b, a := picture.Image.At(int(x*float64(pixels.X)), int(y*float64(pixels.Y))).RGBA()
			onWhite := func(channel uint32) uint8 { return uint8((channel + 0xFFFF - a) >> 8) }
			if !yield(at, color.RGBA{onWhite(r), onWhite(g), onWhite(b), 0xFF}) {
				return
			}
		}
	}
}
