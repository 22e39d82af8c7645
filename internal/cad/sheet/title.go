package sheet

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"deskhand/sldfile"
)

// Field is one entry of a title block.
type Field struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// TitleBlock gives the fields that are filled in. A field's name is the caption in its cell, or else the property that it shows.
// It is never nil.
func TitleBlock(plot sldfile.Plot, links []sldfile.Link) []Field {
	fields, rules := []Field{}, rulesOf(plot)
	var cells []Box
	inCell := map[Box][]Annotation{}
	for _, a := range Annotations(plot.Marks) {
		cell := rules.cellAround(a.Middle)
		if inCell[cell] == nil {
			cells = append(cells, cell)
		}
		inCell[cell] = append(inCell[cell], a)
	}
	for _, cell := range cells {
		if field, found := captioned(inCell[cell]); found && cell != (Box{}) {
			fields = append(fields, field)
			continue
		}
		for _, a := range inCell[cell] {
			isHere := func(l sldfile.Link) bool { return fromMetres(l.At).Sub(a.At).Length() < 0.05 }
			if at := slices.IndexFunc(links, isHere); at >= 0 && !strings.HasSuffix(a.Text, ":") {
				fields = append(fields, Field{links[at].Property, a.Text})
			}
		}
	}
	return fields
}

// captioned reads a cell that has a caption and a value, as two notes or as one with a colon.
func captioned(notes []Annotation) (field Field, found bool) {
	const longestCaption, larger = 24, 1.15
	notes = slices.Clone(notes)
	slices.SortStableFunc(notes, func(a, b Annotation) int { return cmp.Compare(b.At.Y, a.At.Y) })
	at := slices.IndexFunc(notes, func(a Annotation) bool { return strings.Contains(a.Text, ":") })
	// A caption with no colon stands above its value, in smaller letters.
	if at < 0 && len(notes) == 2 && larger*notes[0].Size < notes[1].Size && notes[0].At.Y > notes[1].At.Y+notes[0].Size {
		at = 0
	}
	if at < 0 {
		return field, false
	}
	name, value, _ := strings.Cut(notes[at].Text, ":")
	for _, other := range slices.Delete(notes, at, at+1) {
		value += " " + other.Text
	}
	field = Field{strings.TrimSpace(name), strings.TrimSpace(value)}
	length := utf8.RuneCountInString(field.Name)
	return field, field.Value != "" && length > 1 && length <= longestCaption && !strings.ContainsFunc(name, unicode.IsDigit)
}

// rules are the straight lines of a sheet, each as its box.
type rules []Box

func rulesOf(plot sldfile.Plot) (all rules) {
	for _, stroke := range plot.Strokes {
		for i := 1; i < len(stroke.Points) && stroke.Center == nil && !stroke.Filled; i++ {
			a, b := fromMetres(stroke.Points[i-1]), fromMetres(stroke.Points[i])
			all = append(all, Box{Point{min(a.X, b.X), min(a.Y, b.Y)}, Point{max(a.X, b.X), max(a.Y, b.Y)}})
		}
	}
	return all
}

// cellAround gives the zero box if the point is in no cell that is small enough for a title block's.
func (r rules) cellAround(p Point) Box {
	const straight, highest, widest = 0.05, 45, 200
	cell := Box{Point{-math.MaxFloat32, -math.MaxFloat32}, Point{math.MaxFloat32, math.MaxFloat32}}
	narrow := func(low, high *float64, line, at float64) {
		if line = math.Round(10*line) / 10; line < at {
			*low = max(*low, line)
		} else {
			*high = min(*high, line)
		}
	}
	for _, rule := range r {
		switch size := rule.Max.Sub(rule.Min); {
		case size.X < straight && rule.Min.Y < p.Y && p.Y < rule.Max.Y:
			narrow(&cell.Min.X, &cell.Max.X, rule.Min.X, p.X)
		case size.Y < straight && rule.Min.X < p.X && p.X < rule.Max.X:
			narrow(&cell.Min.Y, &cell.Max.Y, rule.Min.Y, p.Y)
		}
	}
	if size := cell.Max.Sub(cell.Min); size.X > widest || size.Y > highest {
		return Box{}
	}
	return cell
}
