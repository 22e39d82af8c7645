package compare

import (
	"slices"

	"deskhand/internal/cad/design"
	"deskhand/internal/cad/render"
	"deskhand/internal/cad/scene"
	"deskhand/internal/cad/summary"
)

// Pictures has one picture of the two designs, or none if nothing that can be seen differs. In an assembly, what differs is highlighted.
func (r Result) Pictures(before, after Side) []summary.Picture {
	reshaped := map[string]bool{}
	visible := false
	for _, c := range r.Changes {
		visible = visible || slices.Contains([]Kind{Added, Removed, Quantity, Geometry, Moved}, c.Kind)
		reshaped[c.PartNumber] = reshaped[c.PartNumber] || c.Kind == Geometry || c.Kind == Added || c.Kind == Removed
	}
	isPart := before.Scene.Root.Shape != nil || after.Scene.Root.Shape != nil
	items := func(own, other *scene.Scene) []render.Item {
		places := map[string][3][3]float64{}
		place := func(n *scene.Node) [3][3]float64 {
			return [3][3]float64{n.World.Origin.Rounded(), n.World.X.Rounded(), n.World.Y.Rounded()}
		}
		for _, part := range other.Parts {
			places[design.Fold(part.Name)] = place(part)
		}
		return render.ItemsOf(own.Parts, func(n *scene.Node) bool {
			return isPart || reshaped[n.Model.PartNumber] || places[design.Fold(n.Name)] != place(n)
		})
	}
	picture := summary.Picture{
		Title: after.Scene.Root.Model.File.Name, Before: items(before.Scene, after.Scene), After: items(after.Scene, before.Scene),
	}
	picture.Difference = render.Difference(picture.Before, picture.After)
	if isPart {
		picture.Before, picture.After = render.ItemsOf(before.Scene.Parts, nil), render.ItemsOf(after.Scene.Parts, nil)
	}
	if !visible || len(picture.Before)+len(picture.After) == 0 {
		return nil
	}
	return []summary.Picture{picture}
}
