package sheet

import (
	"fmt"

	"deskhand/sldfile"
)

// Describe gives a sheet as lines of text, in which a change of its views or of its wording shows.
func Describe(plot sldfile.Plot) (lines []string) {
	add := func(indent string, texts ...string) {
		for _, text := range texts {
			lines = append(lines, indent+text)
		}
	}
	add("", fmt.Sprintf("sheet %s, %.0f x %.0f mm", plot.Name, 1000*plot.Width, 1000*plot.Height))
	for _, view := range plot.Views {
		add("  ", describeView(view))
		add("    ", Wording(view.Marks)...)
	}
	if plot.Unplotted > 0 {
		add("  ", fmt.Sprintf("views with no stored picture: %d", plot.Unplotted))
	}
	add("  ", Wording(plot.Marks)...)
	return lines
}

func describeView(view *sldfile.PlottedView) string {
	line := "view"
	if view.Name != "" {
		line = fmt.Sprintf("view %s of %s (%s)", view.Name, view.Model, view.Configuration)
	}
	line += ", scale " + Ratio(view.Scale)
	var edges Sheet
	edges.addStrokes(view.Edges, edgeLayer)
	length := 0.0
	for _, edge := range edges.Paths {
		for i, end := range edge.Points[1:] {
			length += end.Sub(edge.Points[i]).Length()
		}
	}
	switch {
	case view.Shaded:
		return line + ", shaded"
	case !view.EdgesKnown || view.Draft:
		return line
	}
	return line + fmt.Sprintf(", with %.0f mm of lines", length)
}

// Ratio spells a scale as a title block does.
func Ratio(scale float64) string {
	if scale > 0 && scale < 1 {
		return fmt.Sprintf("1:%.4g", 1/scale)
	}
	return fmt.Sprintf("%.4g:1", scale)
}
