// Package picture joins the tiles of a screenshot, and makes the small copy that a model can be shown.
package picture

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"io"

	"golang.org/x/image/draw"
)

// safeSide is the longest side that every model accepts, even with many pictures in one request.
const safeSide = 2000

// Tiles are PNG images of one width, from the top down.
type Tiles [][]byte

// Picture is Tiles seen as one image. Only one tile is decoded at a time, so a page of any height
// fits in memory, and reading is quick only from the top down.
type Picture struct {
	tiles Tiles
	size  image.Point

	next    int
	current *image.RGBA // placed where it belongs in the whole
	small   *image.RGBA // filled as the tiles are decoded
	err     error
}

// Join measures the tiles.
func Join(tiles Tiles) (*Picture, error) {
	p := &Picture{tiles: tiles, current: &image.RGBA{}}
	for _, tile := range tiles {
		config, err := png.DecodeConfig(bytes.NewReader(tile))
		if err != nil {
			return nil, err
		}
		p.size = image.Pt(max(p.size.X, config.Width), p.size.Y+config.Height)
	}
	if longest := max(p.size.X, p.size.Y); longest > safeSide {
		p.small = image.NewRGBA(image.Rect(0, 0, max(1, p.size.X*safeSide/longest), max(1, p.size.Y*safeSide/longest)))
	}
	return p, nil
}

// IsSafe tells whether the picture needs no small copy.
func (p *Picture) IsSafe() bool { return p.small == nil }

// Write writes the whole picture as a PNG.
func (p *Picture) Write(w io.Writer) error {
	if len(p.tiles) == 1 {
		_, err := w.Write(p.tiles[0])
		return err
	}
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, p); err != nil {
		return err
	}
	return p.err
}

// WriteSafe writes the small copy as a PNG.
func (p *Picture) WriteSafe(w io.Writer) error {
	p.reach(p.size.Y - 1)
	if p.err != nil {
		return p.err
	}
	return png.Encode(w, p.small)
}

// reach decodes tiles until the current one holds row y.
func (p *Picture) reach(y int) {
	for y >= p.current.Rect.Max.Y && p.next < len(p.tiles) && p.err == nil {
		var tile image.Image
		if tile, p.err = png.Decode(bytes.NewReader(p.tiles[p.next])); p.err != nil {
			return
		}
		p.next++
		place := tile.Bounds().Add(image.Pt(0, p.current.Rect.Max.Y))
		p.current = image.NewRGBA(place)
		draw.Draw(p.current, place, tile, image.Point{}, draw.Src)
		if p.small != nil {
			size := p.small.Rect.Size()
			band := image.Rect(0, place.Min.Y*size.Y/p.size.Y, size.X, place.Max.Y*size.Y/p.size.Y)
			draw.BiLinear.Scale(p.small, band, p.current, place, draw.Src, nil)
		}
	}
}

// The methods of image.Image. Opaque saves the encoder a pass over the pixels.

func (p *Picture) ColorModel() color.Model { return color.RGBAModel }
func (p *Picture) Bounds() image.Rectangle { return image.Rectangle{Max: p.size} }
func (p *Picture) Opaque() bool            { return true }

func (p *Picture) At(x, y int) color.Color {
	p.reach(y)
	return p.current.RGBAAt(x, y)
}
