package compare

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"reflect"
	"slices"

	"deskhand/internal/cad/design"
	"deskhand/internal/cad/project"
	"deskhand/internal/cad/sheet"
	"deskhand/sldfile"
)

// drawing is what is compared of one.
type drawing struct {
	// plots is nil if the file holds no picture of its sheets.
	plots    []sldfile.Plot
	links    []sldfile.Link
	pictures []sldfile.Picture
}

func readDrawing(path string) (d drawing, err error) {
	file, err := project.Open(path)
	if err != nil {
		return d, err
	}
	defer file.Close()
	var failures [3]error
	if d.plots, failures[0] = file.Plots(); errors.Is(failures[0], sldfile.ErrAbsent) {
		return d, nil
	}
	d.links, failures[1] = file.Links()
	d.pictures, failures[2] = file.Pictures()
	if err := cmp.Or(failures[:]...); err != nil {
		return d, project.Explain(path, err)
	}
	return d, nil
}

// Drawings compares the sheets of two drawings: their views, lines, wording and pictures. It adds to what is known already.
func Drawings(beforePath, afterPath string, known Result) (Result, error) {
	before, beforeErr := readDrawing(beforePath)
	after, afterErr := readDrawing(afterPath)
	if err := cmp.Or(beforeErr, afterErr); err != nil {
		return Result{}, err
	}
	c := drawingChanges{Result{Changes: known.Changes, Unchecked: known.Unchecked}, design.TitleOf(filepath.Base(afterPath))}
	if before.plots == nil || after.plots == nil {
		c.Unchecked = append(c.Unchecked, filepath.Base(afterPath)+": one side holds no picture of its sheets")
		return c.finish(), nil
	}
	sameName := func(a, b sldfile.Plot) bool { return a.Name == b.Name }
	pairs, removed, added := pairUp(before.plots, after.plots, sameName, func(_, _ sldfile.Plot) bool { return true })
	for _, plot := range removed {
		c.add(Removed, c.title, "sheet", plot.Name, "")
	}
	for _, plot := range added {
		c.add(Added, c.title, "sheet", "", plot.Name)
	}
	for _, pair := range pairs {
		c.sheets(pair[0], pair[1], slices.Concat(sheet.TitleBlock(pair[0], before.links), sheet.TitleBlock(pair[1], after.links)))
	}
	if !reflect.DeepEqual(before.pictures, after.pictures) {
		c.add(Annotation, c.title, "a picture differs", "", "")
	}
	return c.finish(), nil
}

// pairUp matches things by each test in turn.
func pairUp[T any](before, after []T, tests ...func(a, b T) bool) (pairs [][2]T, removed, added []T) {
	removed, added = slices.Clone(before), slices.Clone(after)
	for _, matches := range tests {
		removed = slices.DeleteFunc(removed, func(a T) bool {
			at := slices.IndexFunc(added, func(b T) bool { return matches(a, b) })
			if at >= 0 {
				pairs = append(pairs, [2]T{a, added[at]})
				added = slices.Delete(added, at, at+1)
			}
			return at >= 0
		})
	}
	return pairs, removed, added
}

type drawingChanges struct {
	Result
	title string
}

func (c *drawingChanges) note(kind Kind, detail, before, after string) {
	if before != after {
		c.add(kind, c.title, detail, before, after)
	}
}

func (c *drawingChanges) sheets(before, after sldfile.Plot, fields []sheet.Field) {
	size := func(p sldfile.Plot) string { return fmt.Sprintf("%.0f x %.0f mm", 1000*p.Width, 1000*p.Height) }
	c.note(Renamed, "sheet", before.Name, after.Name)
	c.note(Property, after.Name+": size", size(before), size(after))
	c.marks(after.Name, before.Marks, after.Marks, sldfile.Point{}, fields)
	if before.Unplotted+after.Unplotted > 0 {
		c.Unchecked = append(c.Unchecked, fmt.Sprintf("%s, %s: one side holds no picture of some views", c.title, after.Name))
		return
	}
	pairs, removed, added := pairUp(before.Views, after.Views, func(a, b *sldfile.PlottedView) bool { return a.Name == b.Name })
	name := func(v *sldfile.PlottedView) string { return cmp.Or(v.Name, "a view") }
	for _, view := range removed {
		c.add(Removed, c.title, after.Name+": view", name(view), "")
	}
	for _, view := range added {
		c.add(Added, c.title, after.Name+": view", "", name(view))
	}
	for _, pair := range pairs {
		c.views(after.Name+", "+name(pair[1]), pair[0], pair[1])
	}
}

func (c *drawingChanges) views(where string, before, after *sldfile.PlottedView) {
	shows := func(v *sldfile.PlottedView) string { return fmt.Sprintf("%s (%s)", v.Model, v.Configuration) }
	middle := func(v *sldfile.PlottedView) sldfile.Point {
		return sldfile.Point{(v.Min[0] + v.Max[0]) / 2, (v.Min[1] + v.Max[1]) / 2}
	}
	from, to := middle(before), middle(after)
	shift := sldfile.Point{to[0] - from[0], to[1] - from[1]}
	if design.Fold(shows(before)) != design.Fold(shows(after)) {
		c.add(Property, c.title, where+": model", shows(before), shows(after))
	}
	c.note(Property, where+": scale", sheet.Ratio(before.Scale), sheet.Ratio(after.Scale))
	was, wasKnown := modelPoints(before)
	is, isKnown := modelPoints(after)
	switch {
	case !wasKnown || !isKnown:
		c.Unchecked = append(c.Unchecked, fmt.Sprintf("%s, %s: the edges of one side could not be read", c.title, where))
	case !samePoints(was, is, shift):
		c.add(Geometry, c.title, where+": its lines differ", "", "")
	case math.Hypot(shift[0], shift[1]) > samePlace:
		place := func(p sldfile.Point) string { return fmt.Sprintf("%.2f, %.2f mm", 1000*p[0], 1000*p[1]) }
		c.add(Moved, c.title, where, place(from), place(to))
	}
	c.marks(where, before.Marks, after.Marks, shift, nil)
}

// marks takes a text that differs from one in about its place for the same annotation.
func (c *drawingChanges) marks(where string, before, after sldfile.Marks, shift sldfile.Point, fields []sheet.Field) {
	const near = 15 // millimetres
	apart := func(a, b sheet.Annotation) float64 {
		return b.At.Sub(a.At).Sub(sheet.Point{X: shift[0], Y: shift[1]}.Scale(1000)).Length()
	}
	within := func(distance float64, sameText bool) func(a, b sheet.Annotation) bool {
		return func(a, b sheet.Annotation) bool { return (!sameText || a.Text == b.Text) && apart(a, b) <= distance }
	}
	pairs, removed, added := pairUp(sheet.Annotations(before), sheet.Annotations(after),
		within(1000*samePlace, true), within(2, false), within(math.Inf(1), true), within(near, false))
	moved, count := !samePoints(strokePoints(before.Strokes), strokePoints(after.Strokes), shift), len(c.Changes)
	for _, a := range removed {
		pairs = append(pairs, [2]sheet.Annotation{0: a})
	}
	for _, b := range added {
		pairs = append(pairs, [2]sheet.Annotation{1: b})
	}
	for _, pair := range pairs {
		detail := where
		if at := slices.IndexFunc(fields, func(f sheet.Field) bool { return f.Value == pair[0].Text || f.Value == pair[1].Text }); at >= 0 {
			detail += ": " + fields[at].Name
		}
		c.note(Annotation, detail, pair[0].Text, pair[1].Text)
		moved = moved || apart(pair[0], pair[1]) > 1000*samePlace
	}
	if moved && len(c.Changes) == count {
		c.add(Annotation, c.title, where+": annotations or sketched lines are drawn differently", "", "")
	}
}
