package holes

import (
	"encoding/csv"
	"fmt"
	"io"
	"strings"
)

// Size is what like holes have in common, as a drawing would call it out.
func (h Hole) Size() string {
	size := fmt.Sprintf("Ø%g, %g long, ends unknown", h.DiameterMm, h.DepthMm)
	switch {
	case h.Through == nil:
	case *h.Through:
		size = fmt.Sprintf("Ø%g through", h.DiameterMm)
	default:
		size = fmt.Sprintf("Ø%g, %g deep", h.DiameterMm, h.DepthMm)
	}
	if c := h.Countersink; c != nil {
		size += fmt.Sprintf("; countersink Ø%g x %g°", c.DiameterMm, c.AngleDeg)
	}
	if c := h.Counterbore; c != nil && h.Steps == nil {
		size += fmt.Sprintf("; counterbore Ø%g, %g deep", c.DiameterMm, c.DepthMm)
	}
	for _, step := range h.Steps {
		size += fmt.Sprintf("; Ø%g to %g", step.DiameterMm, step.DepthMm)
	}
	return size
}

// WriteCSV writes the Table, with the mark by which Excel knows UTF-8.
func WriteCSV(w io.Writer, all []Hole) error {
	header, rows := Table(all)
	header[0], header[1] = "\uFEFF"+header[0], header[1]+" as modelled; threads are not listed"
	return csv.NewWriter(w).WriteAll(append([][]string{header}, rows...))
}

func bySize(all []Hole) (sizes []string, groups map[string][]Hole) {
	groups = map[string][]Hole{}
	for _, hole := range all {
		size := hole.Size()
		if groups[size] == nil {
			sizes = append(sizes, size)
		}
		groups[size] = append(groups[size], hole)
	}
	return sizes, groups
}

// Counts has a line for each size, such as "2 × Ø20 through".
func Counts(all []Hole) []string {
	lines := []string{}
	sizes, groups := bySize(all)
	for _, size := range sizes {
		lines = append(lines, fmt.Sprintf("%d × %s", len(groups[size]), size))
	}
	return lines
}

// Table has a row for each hole. Like holes stand together, and only the first of them has the count and the size.
func Table(all []Hole) (header []string, rows [][]string) {
	sizes, groups := bySize(all)
	for _, size := range sizes {
		count, shown := fmt.Sprint(len(groups[size])), size
		for _, h := range groups[size] {
			p := h.PositionMm
			rows = append(rows, []string{
				count, shown, fmt.Sprint(p[0]), fmt.Sprint(p[1]), fmt.Sprint(p[2]), "(" + strings.Trim(fmt.Sprint(h.Axis), "[]") + ")",
			})
			count, shown = "", ""
		}
	}
	return []string{"Count", "Size mm", "X", "Y", "Z", "Axis"}, rows
}
