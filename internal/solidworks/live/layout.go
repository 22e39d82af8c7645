package live

import (
	"cmp"
	"maps"
	"slices"
	"sort"

	"deskhand/internal/bridge/verb"
	"deskhand/internal/cad/sheet"
	"deskhand/internal/solidworks/codes"
	"deskhand/internal/solidworks/sldworks"
)

// sheetArea is the part of a sheet that views may take, in millimetres.
type sheetArea struct{ left, bottom, right, top, tableLimit float64 }

// What a sheet format and a table are taken to need, and the gap around a view for its dimensions.
const border, titleBlock, tableRow, gutter = 15.0, 50.0, 7.0, 12.0

func usableArea(f sldworks.Format) sheetArea {
	return sheetArea{border, min(border+titleBlock, f.Height/3), f.Width - border, f.Height - border, float64(mostTableRows(f))}
}

func mostTableRows(f sldworks.Format) int { return int(f.Height / 4 / tableRow) }

func (r sheetArea) belowTable(rows int) sheetArea {
	r.top -= min(float64(rows), r.tableLimit) * tableRow
	return r
}

// layOut gives the centre of each view, or false if they do not fit. They stand in two columns and two
// rows, in line with the front view as the projection demands.
func (r sheetArea) layOut(sizes map[sldworks.Orientation][2]float64, firstAngle bool) (map[sldworks.Orientation][2]float64, bool) {
	cellOf := func(o sldworks.Orientation) [2]int {
		cell := map[sldworks.Orientation][2]int{sldworks.Top: {0, 1}, sldworks.Right: {1, 0}, sldworks.Isometric: {1, 1}}[o]
		if firstAngle {
			return [2]int{1 - cell[0], 1 - cell[1]}
		}
		return cell
	}
	centres := map[sldworks.Orientation][2]float64{}
	for axis, span := range [2][2]float64{{r.left, r.right}, {r.bottom, r.top}} {
		var bands [2]float64
		for o, size := range sizes {
			bands[cellOf(o)[axis]] = max(bands[cellOf(o)[axis]], size[axis]+2*gutter)
		}
		stretch := (span[1] - span[0]) / (bands[0] + bands[1])
		if stretch < 1 {
			return nil, false
		}
		for o := range sizes {
			centre := centres[o]
			centre[axis] = span[0] + stretch*[2]float64{bands[0] / 2, bands[0] + bands[1]/2}[cellOf(o)[axis]]
			centres[o] = centre
		}
	}
	return centres, true
}

// arrangeViews takes the largest standard scale at which the views' own outlines fit.
func (s *Session) arrangeViews(views map[sldworks.Orientation]sldworks.View, r sheetArea, firstAngle bool) (string, error) {
	d, scales := s.Target, [][2]float64{
		{20, 1}, {10, 1}, {5, 1}, {2, 1}, {1, 1}, {1, 2}, {1, 5}, {1, 10}, {1, 20}, {1, 50}, {1, 100}, {1, 200}, {1, 500}, {1, 1000},
	}
	var failed error
	tried, order := -1, slices.Sorted(maps.Keys(views)) // the same calls each time, so that a trace can be replayed
	try := func(i int) (map[sldworks.Orientation][2]float64, bool) {
		if i != tried {
			d.CurrentSheet().SetScale(scales[i])
			d.Rebuild()
		}
		sizes := map[sldworks.Orientation][2]float64{}
		for _, o := range order {
			v := views[o]
			box := v.Outline()
			sizes[o] = [2]float64{box[2] - box[0], box[3] - box[1]}
			if !sldworks.Near(v.Scale(), scales[i][0]/scales[i][1]) {
				failed = NoEffect("%s did not take the sheet's scale", v.Name())
			}
		}
		tried = i
		return r.layOut(sizes, firstAngle)
	}
	best := sort.Search(len(scales), func(i int) bool { _, fits := try(i); return fits })
	if best == len(scales) || failed != nil {
		return "", cmp.Or[error](failed, verb.Fail(codes.NoEffect, "the views do not fit the sheet at any scale").
			WithHint("Name a larger template, or fewer views."))
	}
	centres, _ := try(best)
	for _, o := range order {
		views[o].MoveTo(centres[o][0], centres[o][1])
	}
	d.Rebuild()
	for _, o := range order {
		box, centre := views[o].Outline(), centres[o]
		if off := (sldworks.Vector{(box[0]+box[2])/2 - centre[0], (box[1]+box[3])/2 - centre[1]}); off.Length() > gutter {
			failed = NoEffect("%s did not move to its place on the sheet", views[o].Name())
		}
	}
	return sheet.Ratio(scales[best][0] / scales[best][1]), failed
}
