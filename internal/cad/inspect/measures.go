package inspect

import (
	"context"
	"math"
	"slices"

	"deskhand/internal/cad/clash"
	"deskhand/internal/cad/mesh"
	"deskhand/internal/cad/report"
	"deskhand/internal/cad/scene"
)

// Bodies measures each body in its part's own coordinates.
func (s Design) Bodies() report.Bodies {
	out := report.Bodies{Answer: s.Answer(), Units: "mm", Bodies: []report.Body{}}
	var parts []*scene.Node
	parts, out.Unchecked = Usable(s.Leaves(), func(n *scene.Node) string { return n.Shape.NoFigures() })
	for _, part := range parts {
		for _, body := range part.Shape.Bodies {
			out.Bodies = append(out.Bodies, bodyOf(part, body, !part.Hidden))
		}
		for _, body := range part.Shape.Hidden {
			out.Hidden = append(out.Hidden, bodyOf(part, body, false))
		}
	}
	if out.BodyCountKnown = len(out.Unchecked) == 0; out.BodyCountKnown {
		out.BodyCount = new(len(out.Bodies))
	}
	return out
}

func bodyOf(part *scene.Node, body scene.Body, visible bool) report.Body {
	b := report.Body{Name: body.Name, Owner: part.Name, AreaMm2: new(mesh.Round(body.Area, 3)), Material: part.Model.MaterialName()}
	b.Box, _ = report.NewBox(body.Box.Min.Rounded(), body.Box.Max.Rounded())
	b.SizeMm, b.IsVisible, b.Exact = new(body.Box.Size().Rounded()), &visible, new(body.Exact != nil)
	if body.Solid {
		b.VolumeMm3, b.CenterMm, b.InertiaMm5 = new(mesh.Round(body.Volume(), 3)), new(body.Mass.Center.Rounded()), inertiaOf(body.Mass)
	}
	if body.Exact != nil {
		b.FaceCount, b.CylindricalFaceCount = new(0), new(0)
	}
	for face := range body.Exact.Faces() {
		*b.FaceCount++
		if _, round := face.Cylinder(); round {
			*b.CylindricalFaceCount++
		}
	}
	return b
}

// inertiaOf keeps nine digits of the largest moment, so that what is zero reads as zero.
func inertiaOf(mass mesh.Mass) *report.Inertia {
	var out report.Inertia
	moments, axes := mass.Inertia().Principal()
	decimals := 8 - int(math.Floor(math.Log10(moments[2])))
	for i, row := range mass.Inertia().Rows() {
		out.PrincipalMoments[i] = mesh.Round(moments[i], decimals)
		for j := range 3 {
			out.Tensor[i][j], out.PrincipalAxes[i][j] = mesh.Round(row.Array()[j], decimals), mesh.Round(axes[i].Array()[j], 6)
		}
	}
	return &out
}

func (s Design) Physicals(given Overrides, names []string) (report.Physicals, error) {
	weights, err := given.Weigh(s.Project, s.Scene)
	if err != nil {
		return report.Physicals{}, err
	}
	out := report.Physicals{
		Answer: s.Answer(weights.Warnings...), Total: physicalOf(s.Root, weights), Properties: map[string]report.Physical{},
	}
	_, out.Unchecked = Usable(weights.Weighed(s.Root), func(n *scene.Node) string { return weights.Of(n).Unknown })
	components := s.Root.Children
	if s.Root.Shape != nil || names != nil {
		components = nil
	}
	if s.Root.Shape != nil {
		out.Properties[s.Root.Model.File.Name] = out.Total
	}
	for _, name := range names {
		named, err := s.Select(name)
		if err != nil {
			return out, err
		}
		components = append(components, named...)
	}
	for _, component := range components {
		out.Properties[component.Name] = physicalOf(component, weights)
	}
	out.Count = len(out.Properties)
	return out, nil
}

func physicalOf(n *scene.Node, weights *scene.Weights) report.Physical {
	weight := weights.Of(n)
	p := report.Physical{
		MassKg: weight.Known(), MassKnown: weight.Unknown == "", Material: n.Model.MaterialName(), StoredMassKg: weight.StoredKg,
	}
	if !p.MassKnown && weight.Kg > 0 {
		p.PartialMassKg = new(mesh.Round(weight.Kg, 9))
	}
	if weight.Density != nil {
		p.Density = new(*weight.Density / 1000)
	}
	if weight.Unit != nil && n.Placed {
		placed := weight.Unit.Placed(n.World)
		if p.CenterOfMass = new(placed.Center.Rounded()); p.MassKnown && weight.Kg > 0 {
			p.Inertia = inertiaOf(placed.Scale(weight.Kg))
		}
	}
	parts, volume, area, closed, placed := n.Parts(), 0.0, 0.0, true, true
	for _, part := range parts {
		if part.Shape.NoFigures() != "" {
			return p
		}
		whole := part.Shape.Whole()
		volume, area, closed, placed = volume+whole.Volume(), area+whole.Area, closed && whole.Solid, placed && part.Placed
	}
	if p.AreaCm2 = new(mesh.Round(area/100, 5)); closed {
		p.VolumeCm3 = new(mesh.Round(volume/1000, 6))
	}
	if placed && parts != nil {
		p.SizeMm = new(scene.BoxOf(parts).Size().Rounded())
	}
	return p
}

func (s Design) Interferences(ctx context.Context, least clash.Threshold, includeThreads bool) (report.Interferences, error) {
	out := report.Interferences{Answer: s.Answer(), Interferences: []report.Clash{}}
	var solids []*scene.Node
	solids, out.Unchecked = Usable(s.Parts, (*scene.Node).NotSolid)
	// The overlaps of a stale part are listed, but the assembly is not known to be clear without them.
	_, stale := Usable(solids, func(n *scene.Node) string { return n.Shape.Stale() })
	out.Unchecked = append(out.Unchecked, stale...)
	clashes, err := clash.Find(ctx, solids, least, s.Project.Each)
	out.ThreadCount = new(0)
	clashes = slices.DeleteFunc(clashes, func(c clash.Clash) bool {
		switch {
		case c.LikelyThread:
			*out.ThreadCount++
			return !includeThreads
		case c.IsAccepted(s.Project.Settings.AcceptedClashes):
			out.AcceptedCount++
			return true
		}
		return false
	})
	for number, group := range clash.Grouped(clashes) {
		for _, c := range group {
			out.Interferences = append(out.Interferences, report.Clash{
				Components: ComponentsOf(c.Parts), VolumeMm3: mesh.Round(c.Volume, 3), Group: number + 1, LikelyThread: &c.LikelyThread,
				CenterMm: new(c.Center.Rounded()), SizeMm: new(c.Box.Size().Rounded()), PressFit: pressFitOf(c.PressFit),
			})
		}
	}
	if out.CountKnown = len(out.Unchecked) == 0; out.CountKnown {
		out.Count = new(len(clashes))
	}
	return out, err
}

func pressFitOf(fit *clash.PressFit) *report.PressFit {
	if fit == nil {
		return nil
	}
	return &report.PressFit{
		ShaftDiameterMm: mesh.Round(fit.Shaft, 4), HoleDiameterMm: mesh.Round(fit.Hole, 4), LengthMm: mesh.Round(fit.Length, 3),
	}
}

// ComponentsOf names a pair of parts.
func ComponentsOf(parts [2]*scene.Node) []report.Clashing {
	return []report.Clashing{
		{Name: parts[0].Name, FileName: parts[0].Model.File.Name}, {Name: parts[1].Name, FileName: parts[1].Model.File.Name},
	}
}
