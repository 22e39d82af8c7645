package blank

import (
	"context"
	"math"
	"slices"

	"deskhand/internal/cad/intent"
	"deskhand/internal/cad/project"
	"deskhand/internal/cad/scene"
	"deskhand/internal/cad/sheet"
	"deskhand/sldfile"
)

// records are all that a part's file tells of its blank.
type records struct {
	// allowances may be the part's own. The file gives a figure, and not what kind of allowance it is.
	allowances []allowance
	// sizes are those of its cut list, the length first. Some may be of bodies that it no longer has.
	sizes []sheet.Point
	// flat is its stored flat pattern, or nil.
	flat           *unfolding
	settingsFactor *float64
}

// recordsOf leaves out what cannot be read.
func recordsOf(ctx context.Context, proj *project.Project, shape *scene.Shape) (r records) {
	file, err := proj.OpenFile(shape.Model.File)
	if err != nil {
		return r
	}
	defer file.Close()
	configurations, _ := file.Configurations()
	c, _ := sldfile.FindConfiguration(configurations, shape.Model.Configuration)
	items, _ := file.Measures(c)
	for _, item := range items {
		length, width := 1000*item.Values["SW-Bounding Box Length"], 1000*item.Values["SW-Bounding Box Width"]
		if figure, known := item.Values["SW-Bend Allowance"]; known && length > 0 && width > 0 {
			r.sizes = append(r.sizes, sheet.Point{X: max(length, width), Y: min(length, width)})
			r.allowances = append(r.allowances, kFactor(figure), bendAllowance(1000*figure), bendDeduction(1000*figure))
		}
	}
	if tree, err := file.Features(c); err == nil {
		if r.settingsFactor = intent.KFactor(tree); r.settingsFactor != nil {
			r.allowances = append(r.allowances, kFactor(*r.settingsFactor))
		}
	}
	r.flat = flatPattern(ctx, file, shape)
	return r
}

// flatPattern is stored as a configuration of its own. It must have as much material as the folded part.
func flatPattern(ctx context.Context, file *sldfile.File, folded *scene.Shape) *unfolding {
	const stretching = 0.05
	model := *folded.Model
	model.Configuration += sldfile.FlatPatternSuffix
	flat := &scene.Shape{Model: &model}
	if flat.Read(ctx, file, scene.Needs{OnlyThatQuality: true}); !flat.Exact || len(flat.Counted()) != 1 {
		return nil
	}
	u, err := unfold(flat.Bodies[0], kFactor(0.5))
	if err != nil || len(u.bends) > 0 || !(math.Abs(flat.Bodies[0].Volume()/folded.Bodies[0].Volume()-1) < stretching) {
		return nil
	}
	return u
}

// confirm requires an unfolding to agree with the flat pattern, or else with the cut list. A bend may have an allowance of its own,
// which would show only here.
func (r records) confirm(u *unfolding) bool {
	agrees := func(a, b float64) bool { return math.Abs(a-b) <= 0.02 }
	paths := u.outline()
	if r.flat != nil {
		_, size := bounds(r.flat.outline(), 0)
		r.sizes = []sheet.Point{{X: max(size.X, size.Y), Y: min(size.X, size.Y)}}
	}
	return slices.ContainsFunc(paths, func(path sheet.Path) bool { // the recorded rectangle need not lie along a bend
		_, size := bounds(paths, -path.Points[1].Sub(path.Points[0]).Angle())
		return slices.ContainsFunc(r.sizes, func(recorded sheet.Point) bool {
			return agrees(max(size.X, size.Y), recorded.X) && agrees(min(size.X, size.Y), recorded.Y)
		})
	})
}
