package check

import (
	"math"
	"slices"
	"strings"

	"deskhand/internal/bridge/text"
	"deskhand/internal/cad/clash"
	"deskhand/internal/cad/design"
	"deskhand/internal/cad/mesh"
	"deskhand/internal/cad/project"
	"deskhand/internal/cad/render"
	"deskhand/internal/cad/scene"
	"deskhand/internal/cad/summary"
	"deskhand/sldfile"
)

const clashRule = "clash"

// clashes checks each product in its active configuration.
func (c *checker) clashes() {
	for _, d := range c.documents {
		isProduct := c.MatchesAny(c.settings.Products, d.path) ||
			c.settings.Products == nil && !slices.ContainsFunc(d.assemblies(), func(user *document) bool { return c.inScope(user.path) })
		if d.kind != sldfile.Assembly || !isProduct || !c.inScope(d.path) || !c.isAffected(d) {
			continue
		}
		if err := c.clashesIn(d.path); err != nil && c.ctx.Err() == nil {
			c.report(d.path, "could not be checked for clashes: %s", c.WithoutFolders(err.Error()))
		}
	}
}

func (c *checker) outline(proj *project.Project, path string) (*scene.Outline, error) {
	structure, err := proj.Load(c.ctx, path, "")
	if err != nil {
		return nil, err
	}
	return scene.OutlineOf(proj, structure)
}

func (c *checker) clashesIn(path string) error {
	now, err := c.outline(c.Project, path)
	if err != nil {
		return err
	}
	before := &scene.Outline{}
	if c.Since != nil {
		earlier, err := c.Mirror(c.ctx, c.Since.Earlier)
		if err != nil {
			return err
		}
		if outline, err := c.outline(earlier, c.Since.Earlier(path)); err == nil { // if it was not there or whole, every clash is new
			before = outline
		}
	}
	found, err := c.clashesOf(now, c.changedParts(before, now))
	if err != nil || len(found) == 0 {
		return err
	}
	var around []*scene.Node
	if len(before.Parts) > 0 {
		if found, around, err = c.withoutEarlier(found, before); err != nil {
			return err
		}
	}
	for _, group := range clash.Grouped(found) {
		c.reportClash(path, group, around)
	}
	return nil
}

// changedParts are the instances that are new, are in another place, or are of another model.
func (c *checker) changedParts(before, now *scene.Outline) []*scene.Node {
	byName := map[string]*scene.Node{}
	for _, part := range before.Parts {
		byName[part.Name] = part
	}
	return slices.DeleteFunc(slices.Clone(now.Parts), func(n *scene.Node) bool {
		old, file := byName[n.Name], n.Model.File
		if old == nil || old.World != n.World || old.Model.Configuration != n.Model.Configuration || old.Model.File.Status != file.Status {
			return false
		}
		if file.Path == "" { // a virtual part may have changed with the assembly that holds it
			return file.Status != design.Embedded
		}
		return c.Since.Current(old.Model.File.Path) == file.Path && c.isUnchanged(file.Path)
	})
}

// solids notes the parts that it leaves out.
func (c *checker) solids(parts []*scene.Node) []*scene.Node {
	solids, omitted := scene.Split(parts, (*scene.Node).NotSolid)
	for _, part := range omitted {
		if !slices.Contains(c.out.NotClashed, part.FileName) {
			c.out.NotClashed = append(c.out.NotClashed, part.FileName)
		}
	}
	return solids
}

// clashesOf finds the overlaps that matter, of some parts with each other and with the rest. It reads only the shapes near them.
func (c *checker) clashesOf(whole *scene.Outline, chosen []*scene.Node) ([]clash.Clash, error) {
	opened, err := whole.Open(c.ctx, chosen)
	if err != nil {
		return nil, err
	}
	var boxes []mesh.Box
	isChosen := map[*scene.Node]bool{}
	for _, part := range c.solids(opened) {
		boxes, isChosen[part] = append(boxes, part.LooseBox()), true
	}
	if len(boxes) > 0 && len(chosen) < len(whole.Parts) {
		if opened, err = whole.Near(c.ctx, boxes); err != nil {
			return nil, err
		}
	}
	found, err := clash.Among(c.ctx, c.solids(opened), func(n *scene.Node) bool { return isChosen[n] }, clash.Usual, c.Each)
	return slices.DeleteFunc(found, func(k clash.Clash) bool { return k.LikelyThread || k.IsAccepted(c.Settings.AcceptedClashes) }), err
}

func sharesAName(k clash.Clash, n *scene.Node) bool {
	return n.Name == k.Parts[0].Name || n.Name == k.Parts[1].Name
}

// withoutEarlier drops the clashes that were there before, unless they have grown. It also gives the earlier parts around them.
func (c *checker) withoutEarlier(found []clash.Clash, before *scene.Outline) (fresh []clash.Clash, around []*scene.Node, err error) {
	var renamed []mesh.Box
	for _, k := range found {
		namesakes := slices.DeleteFunc(slices.Clone(before.Parts), func(n *scene.Node) bool { return !sharesAName(k, n) })
		if around = append(around, namesakes...); len(namesakes) < len(k.Parts) {
			renamed = append(renamed, k.Box)
		}
	}
	if renamed != nil {
		near, err := before.Near(c.ctx, renamed)
		if err != nil {
			return nil, nil, err
		}
		around = append(around, near...)
	}
	slices.SortFunc(around, func(a, b *scene.Node) int { return strings.Compare(a.Name, b.Name) })
	if around, err = before.Open(c.ctx, slices.Compact(around)); err != nil {
		return nil, nil, err
	}
	solids, _ := scene.Split(around, (*scene.Node).NotSolid)
	earlier, err := clash.Find(c.ctx, solids, clash.Usual, c.Each)
	return slices.DeleteFunc(found, func(k clash.Clash) bool {
		return slices.ContainsFunc(earlier, func(old clash.Clash) bool {
			samePair := sharesAName(k, old.Parts[0]) && sharesAName(k, old.Parts[1])
			samePlace := k.Center.Sub(old.Center).Length() < 0.1 && math.Abs(k.Volume/old.Volume-1) < 0.01
			return samePlace || samePair && !k.Exceeds(old.Volume)
		})
	}), around, err
}

func (c *checker) reportClash(path string, group []clash.Clash, before []*scene.Node) {
	first, repeats := group[0], ""
	if len(group) > 1 {
		repeats = ", and " + text.Count(len(group)-1, "more pair") + " like them"
	}
	pair := first.Parts[0].Name + " and " + first.Parts[1].Name
	c.report(path, "has an overlap of %g mm³ between %s%s", mesh.Round(first.Volume, 2), pair, repeats)
	if c.running.severity != Counted && len(c.out.Pictures) < summary.MaxPictures {
		isSmaller := func(n *scene.Node) bool { return n.Name == first.Parts[1].Name }
		before = slices.DeleteFunc(slices.Clone(before), func(n *scene.Node) bool { return !sharesAName(first, n) })
		c.out.Pictures = append(c.out.Pictures,
			summary.Picture{Title: pair, Before: render.ItemsOf(before, isSmaller), After: render.ItemsOf(first.Parts[:], isSmaller)})
	}
}
