package sheet

import (
	"context"
	"image"
	"image/color"

	"deskhand/internal/cad/hidden"
	"deskhand/internal/cad/mesh"
	"deskhand/internal/cad/render"
	"deskhand/sldfile"
)

// addModel draws a shaded or draft view from the triangles that the drawing stores.
// Those are of the whole model even where the view is cropped, so it draws nothing if the outline is not in the preview.
func (d drawer) addModel(ctx context.Context, view *sldfile.PlottedView) error {
	const why = "a shaded or draft view could not be drawn"
	items, parts := modelOf(view)
	if items == nil {
		if view.Shaded { // any other may be empty, and the preview tells
			d.borrow(boxOf(view), why)
		}
		return nil
	}
	seen, behind, err := hidden.Lines(ctx, parts)
	if err != nil {
		return err
	}
	outline := pathsOf(seen, view.Scale, view.Visible)
	if d.preview != nil && !d.preview.hasMostOf(outline) { //guard:TestWhatASheetLacksIsMarkedAndListed
		d.borrow(boxOf(view), why)
		return nil
	}
	if view.Draft {
		d.Paths = append(d.Paths, outline...)
	}
	if view.Draft && view.Hidden != nil {
		d.Paths = append(d.Paths, pathsOf(behind, view.Scale, *view.Hidden)...)
	}
	if view.Shaded {
		return d.shade(ctx, items, view.Scale)
	}
	return nil
}

// modelOf gives nil if a view has no triangles, damaged ones, or more than fit in half a gigabyte.
func modelOf(view *sldfile.PlottedView) (items []render.Item, parts []hidden.Part) {
	const mostTriangles = 4_000_000
	shapes, triangles := map[*sldfile.Surface]*hidden.Shape{}, 0
	for _, placed := range view.Surfaces() {
		pose, rigid := mesh.PoseOf(placed.At)
		if shapes[placed.Surface] == nil {
			shapes[placed.Surface], _ = hidden.NewShape(placed.Faces) // nil tells of a failure
		}
		shape := shapes[placed.Surface]
		if !rigid || shape == nil {
			return nil, nil
		}
		if triangles += len(shape.Mesh().Triangles); triangles > mostTriangles {
			return nil, nil
		}
		items = append(items, render.Item{Mesh: shape.Mesh(), Pose: pose, Color: onPaper(placed.Color)})
		parts = append(parts, hidden.Part{Shape: shape, Pose: pose, NoTangentEdges: view.NoTangentEdges})
	}
	return items, parts
}

// onPaper keeps a part's colour apart from the white of the paper, and from the black of its own edges.
func onPaper(c sldfile.Color) color.RGBA {
	const darkest, lightest = 110, 228
	within := func(channel uint8) uint8 { return uint8(darkest + int(channel)*(lightest-darkest)/0xFF) }
	return color.RGBA{within(c[0]), within(c[1]), within(c[2]), 0xFF}
}

func pathsOf(lines [][]mesh.Vector, scale float64, pen sldfile.Pen) (paths []Path) {
	style := styleOf(pen, edgeLayer)
	for _, line := range lines {
		path := Path{Style: style, Points: make([]Point, len(line))}
		for i, p := range line {
			path.Points[i] = Point{p.X, p.Y}.Scale(scale)
		}
		paths = append(paths, path)
	}
	return paths
}

func (d drawer) shade(ctx context.Context, items []render.Item, scale float64) error {
	const pixelsPerMm, mostPixels = 6, 2400
	painted, box, err := render.ToScale(ctx, items, pixelsPerMm*scale, mostPixels)
	if err != nil {
		return err
	}
	picture := Picture{Box{Point{box.Min.X, box.Min.Y}.Scale(scale), Point{box.Max.X, box.Max.Y}.Scale(scale)}, painted}
	if d.Pictures = append(d.Pictures, picture); d.preview != nil {
		for at, own := range d.preview.under(picture) {
			if own != white {
				d.preview.cover(around(at, slack))
			}
		}
	}
	return nil
}

// hasMostOf reports whether the preview has ink along nineteen twentieths of some lines.
func (p *preview) hasMostOf(paths []Path) bool {
	inked := map[image.Point]bool{}
	for _, path := range paths {
		for at := range p.along(path.Points...) {
			if _, known := inked[at]; !known && at.In(p.inside) {
				inked[at] = p.hasInk(around(at, slack))
			}
		}
	}
	astray := 0
	for _, found := range inked {
		if !found {
			astray++
		}
	}
	return 20*astray <= len(inked)
}
