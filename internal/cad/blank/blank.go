// Package blank gives the outline from which a plate or a sheet-metal part is cut. It refuses what an outline cannot tell.
package blank

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"

	"deskhand/internal/cad/design"
	"deskhand/internal/cad/mesh"
	"deskhand/internal/cad/project"
	"deskhand/internal/cad/scene"
	"deskhand/internal/cad/sheet"
	"deskhand/sldfile"
)

// Blank is a cutting file. Its sheet is just as large as its outline.
type Blank struct {
	*sheet.Sheet
	ThicknessMm float64
	Bends       int
}

// IsPlate tells a blank that a shop would cut from a block or a rod, which has an outline too.
func (b Blank) IsPlate() bool { return isPlate(b.ThicknessMm, min(b.Size.X, b.Size.Y)) }

func isPlate(thickness, width float64) bool { return thickness <= 25 && 3*thickness <= width }

// LooksLikePlate goes by a part's box alone, so that someone who expects a blank can be told why there is none.
func LooksLikePlate(shape *scene.Shape) bool {
	if shape == nil || !shape.Exact || shape.IsEmpty() {
		return false
	}
	size := shape.Whole().Box.Size().Array()
	slices.Sort(size[:])
	return isPlate(size[0], size[1])
}

// IsSheetMetal tells a part that was made with SOLIDWORKS's sheet-metal features, and so is due a blank.
func IsSheetMetal(proj *project.Project, model *design.Model) bool {
	features, _ := proj.Features(model)
	return slices.ContainsFunc(features, func(f sldfile.Feature) bool { return strings.HasSuffix(f.Class, "SheetMetal_c") }) ||
		slices.ContainsFunc(model.CutList, func(item sldfile.CutListItem) bool { return item.Computed("SW-Sheet Metal Thickness") != nil })
}

// Of gives the blank of a part in the project. Its error says why there is no true one.
func Of(ctx context.Context, proj *project.Project, shape *scene.Shape) (Blank, error) {
	switch {
	case shape == nil:
		return Blank{}, errors.New("it is not a part")
	case !shape.Exact:
		return Blank{}, errors.New(shape.Inexact)
	case len(shape.Counted()) != 1 || !shape.Bodies[0].Solid:
		return Blank{}, errors.New("it is not one solid body")
	case shape.Model.ChangedByFeatures:
		return Blank{}, errors.New("an assembly cuts it")
	}
	u, err := unfold(shape.Bodies[0], kFactor(0.5))
	if err == nil && len(u.bends) == 0 {
		return u.blank(shape), nil
	}
	if err != nil && !IsSheetMetal(proj, shape.Model) {
		return machined(ctx, shape, err)
	}
	return bent(shape, recordsOf(ctx, proj, shape), err)
}

// bent unfolds a part so that it agrees with what its file records. failure says why it cannot be unfolded at all, or is nil.
func bent(shape *scene.Shape, recorded records, failure error) (Blank, error) {
	for _, own := range recorded.allowances {
		if u, err := unfold(shape.Bodies[0], own); err == nil && recorded.confirm(u) {
			return u.blank(shape), nil
		}
	}
	switch {
	case recorded.flat != nil:
		b := recorded.flat.blank(shape)
		b.Note("it is the stored flat pattern, whose bend lines could not be found")
		return b, nil
	case failure != nil:
		return Blank{}, failure
	case len(recorded.sizes) > 0:
		return Blank{}, fmt.Errorf("unfolded with its own bend allowance, it does not have the size that its cut list records, %g x %g mm",
			mesh.Round(recorded.sizes[0].X, 3), mesh.Round(recorded.sizes[0].Y, 3))
	case recorded.settingsFactor == nil:
		return Blank{}, errors.New("it is bent, and its file gives no bend allowance")
	}
	u, err := unfold(shape.Bodies[0], kFactor(*recorded.settingsFactor))
	if err != nil {
		return Blank{}, err
	}
	b := u.blank(shape)
	b.Note(fmt.Sprintf("it is unfolded with the part's K-factor of %g, and the file records no size to check that by: "+
		"a bend may have an allowance of its own", *recorded.settingsFactor))
	return b, nil
}

func (u *unfolding) blank(shape *scene.Shape) Blank {
	b := Blank{&sheet.Sheet{Name: shape.Model.File.Name, Paths: u.outline()}, u.thickness, len(u.bends)}
	b.place(u.bends)
	return b
}

// bounds gives the box of the paths after a turn.
func bounds(paths []sheet.Path, angle float64) (low, size sheet.Point) {
	low, high := sheet.Point{X: math.Inf(1), Y: math.Inf(1)}, sheet.Point{X: math.Inf(-1), Y: math.Inf(-1)}
	add := func(p sheet.Point) {
		low, high = sheet.Point{X: min(low.X, p.X), Y: min(low.Y, p.Y)}, sheet.Point{X: max(high.X, p.X), Y: max(high.Y, p.Y)}
	}
	for _, path := range paths {
		for _, p := range path.Points {
			add(p.Turned(angle))
		}
		for quarter := 0.0; quarter < 4 && path.Arc != nil; quarter++ {
			if share := math.Mod(quarter*math.Pi/2-angle-path.Arc.From+8*math.Pi, 2*math.Pi) / path.Arc.Sweep; share <= 1 {
				add(path.Arc.At(share).Turned(angle))
			}
		}
	}
	return low, high.Sub(low)
}

// place moves the outline to the origin, and adds the bends.
func (b Blank) place(bends []bend) {
	var low sheet.Point
	low, b.Size = bounds(b.Paths, 0)
	for _, path := range b.Paths {
		for i, p := range path.Points {
			path.Points[i] = p.Sub(low)
		}
		if path.Arc != nil {
			path.Arc.Center = path.Arc.Center.Sub(low)
		}
	}
	ink := color.RGBA{0xD0, 0, 0, 0xFF}
	for _, bend := range bends {
		from, to := bend.from.Sub(low), bend.to.Sub(low)
		if cmp.Or(cmp.Compare(math.Round(from.X), math.Round(to.X)), cmp.Compare(from.Y, to.Y)) > 0 {
			from, to = to, from
		}
		style := sheet.Style{Layer: "BEND", Color: ink, Width: 0.18, Dashes: []float64{4, 2}}
		b.Paths = append(b.Paths, sheet.Path{Style: style, Points: []sheet.Point{from, to}})
		along, size := to.Sub(from), min(3.5, to.Sub(from).Length()/12)
		at := from.Add(along.Scale(0.1)).Add(sheet.Point{Y: size / 3}.Turned(along.Angle()))
		b.Label(bend.note, at, along.Angle(), size, sheet.Style{Layer: "BEND_NOTES", Color: ink})
	}
}
