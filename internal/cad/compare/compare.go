// Package compare tells what differs between two revisions of a design, or between a design and a list.
package compare

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"deskhand/internal/cad/design"
	"deskhand/internal/cad/scene"
	"deskhand/sldfile"
)

// Kind is a way in which two sides differ.
type Kind string

// The kinds, in the order in which they are listed.
const (
	Unrevised Kind = "unrevised" // its geometry changed, and its revision did not
	Added     Kind = "added"
	Removed   Kind = "removed"
	Renamed   Kind = "renamed"
	Quantity  Kind = "quantity"
	Geometry  Kind = "geometry"
	Feature   Kind = "feature"
	Dimension Kind = "dimension"
	Equation  Kind = "equation"
	Mate      Kind = "mate"
	Material  Kind = "material"
	Mass      Kind = "mass"
	Property  Kind = "property"
	Moved     Kind = "moved"
	// Annotation is a drawing's dimension, note, table cell or picture.
	Annotation Kind = "annotation"
)

var order = [...]Kind{
	Unrevised, Added, Removed, Renamed, Quantity, Geometry, Feature, Dimension, Equation, Mate, Material, Mass, Property, Annotation, Moved,
}

// Change is one difference. Before and After are nil where there is nothing on that side.
type Change struct {
	Kind       Kind    `json:"kind"`
	PartNumber string  `json:"partNumber"`
	File       string  `json:"file,omitempty" doc:"between folders: the file in which it was found"`
	Detail     string  `json:"detail,omitempty"`
	Before     *string `json:"before"`
	After      *string `json:"after"`
	// Model is the thing on the second side, if it is in a design there.
	Model *design.Model `json:"-"`
	// Instances are the one that moved, on each side.
	Instances [2]*scene.Node `json:"-"`
}

// Result is all the differences.
type Result struct {
	Changes []Change `json:"changes" doc:"kind is unrevised, added, removed, renamed, quantity, geometry, feature, dimension, equation, mate, material, mass, property, annotation or moved; before is the first side and after the second"`
	// Identical is nil when nothing was found to differ, but not everything could be compared.
	Identical      *bool    `json:"identical" doc:"null if no difference was found but something is unchecked"`
	IdenticalKnown bool     `json:"identicalKnown"`
	Unchecked      []string `json:"unchecked" doc:"what could not be compared, and why"`
}

func (r *Result) finish() Result {
	slices.SortStableFunc(r.Changes, func(a, b Change) int { return slices.Index(order[:], a.Kind) - slices.Index(order[:], b.Kind) })
	if r.IdenticalKnown = len(r.Changes) > 0 || len(r.Unchecked) == 0; r.IdenticalKnown {
		r.Identical = new(len(r.Changes) == 0)
	}
	r.Changes, r.Unchecked = append([]Change{}, r.Changes...), append([]string{}, r.Unchecked...)
	return *r
}

func (r *Result) add(kind Kind, partNumber, detail, before, after string) *Change {
	change := Change{Kind: kind, PartNumber: partNumber, Detail: detail}
	if before != "" {
		change.Before = &before
	}
	if after != "" {
		change.After = &after
	}
	r.Changes = append(r.Changes, change)
	return &r.Changes[len(r.Changes)-1]
}

// Side is one revision.
type Side struct {
	Scene   *scene.Scene
	Weights *scene.Weights
	// Open reaches the files. Without it, features, dimensions and mates are not compared.
	Open func(*design.File) (*sldfile.File, error)
}

// item is one thing in a revision, with its first instance.
type item struct {
	*scene.Node
	file      string // its name, folded
	instances int
	parents   []*design.Model
}

func itemsOf(root *scene.Node) (items []*item) {
	byKey := map[design.Key]*item{}
	var visit func(*scene.Node)
	visit = func(parent *scene.Node) {
		for _, n := range parent.Children {
			it := byKey[n.Model.Key()]
			if it == nil {
				it = &item{Node: n, file: design.Fold(n.Model.File.Name)}
				byKey[n.Model.Key()], items = it, append(items, it)
			}
			it.instances++
			if !slices.Contains(it.parents, parent.Model) {
				it.parents = append(it.parents, parent.Model)
			}
			visit(n)
		}
	}
	visit(root)
	return items
}

type comparison struct {
	Result
	before, after Side
	// became maps each thing on the first side to what it is on the second.
	became map[design.Key]design.Key
	walked map[[2]*design.Model]bool
}

// Designs compares two revisions, or two configurations.
func Designs(before, after Side) Result {
	c := comparison{before: before, after: after, became: map[design.Key]design.Key{}, walked: map[[2]*design.Model]bool{}}
	roots := [2]*item{{Node: before.Scene.Root}, {Node: after.Scene.Root}}
	pairs, removed, added := match(itemsOf(roots[0].Node), itemsOf(roots[1].Node))
	pairs = append([][2]*item{roots}, pairs...)
	for _, pair := range pairs {
		c.became[pair[0].Model.Key()] = pair[1].Model.Key()
	}
	for _, it := range added {
		c.note(Added, it.Model, it.Model.Description, "", strconv.Itoa(it.instances))
	}
	for _, it := range removed {
		c.add(Removed, it.Model.PartNumber, it.Model.Description, strconv.Itoa(it.instances), "")
	}
	for _, pair := range pairs {
		c.items(pair[0], pair[1])
	}
	c.positions(roots[0].Node, roots[1].Node)
	return c.finish()
}

func (c *comparison) note(kind Kind, model *design.Model, detail, before, after string) {
	c.add(kind, model.PartNumber, detail, before, after).Model = model
}

// match pairs things by ever weaker likeness. A weaker one must single out a pair on both sides.
func match(before, after []*item) (pairs [][2]*item, removed, added []*item) {
	for _, alike := range []func(a, b *item) bool{
		func(a, b *item) bool { return a.file == b.file && a.Model.Configuration == b.Model.Configuration },
		func(a, b *item) bool { return a.file == b.file && a.Model.PartNumber == b.Model.PartNumber },
		isRenamed,
	} {
		partners, claims := make([][]*item, len(before)), map[*item]int{}
		for i, a := range before {
			for _, b := range after {
				if alike(a, b) {
					partners[i] = append(partners[i], b)
					claims[b]++
				}
			}
		}
		taken := map[*item]bool{}
		for i, a := range before {
			if len(partners[i]) == 1 && claims[partners[i][0]] == 1 {
				pairs, taken[a], taken[partners[i][0]] = append(pairs, [2]*item{a, partners[i][0]}), true, true
			}
		}
		isTaken := func(it *item) bool { return taken[it] }
		before, after = slices.DeleteFunc(before, isTaken), slices.DeleteFunc(after, isTaken)
	}
	return pairs, before, after
}

// isRenamed goes by shape where it can, since copies and Toolbox sizes share a creation time.
func isRenamed(a, b *item) bool {
	if a.Shape != nil && b.Shape != nil && a.Shape.Bodies != nil && b.Shape.Bodies != nil {
		return sameShape(a.Shape, b.Shape)
	}
	one, other := a.Model.File, b.Model.File
	return one.Kind == other.Kind && one.Created != 0 && one.Created == other.Created && a.Model.Configuration == b.Model.Configuration
}

func (c *comparison) items(a, b *item) {
	was, is := a.Model, b.Model
	isRoot := a.Node == c.before.Scene.Root
	switch {
	case isRoot:
	case was.PartNumber != is.PartNumber:
		c.note(Renamed, is, "part number", was.PartNumber, is.PartNumber)
	case a.file != b.file:
		c.note(Renamed, is, "file", was.File.Name, is.File.Name)
	case was.Configuration != is.Configuration:
		c.note(Property, is, "configuration", was.Configuration, is.Configuration)
	}
	if a.instances != b.instances {
		c.note(Quantity, is, "", strconv.Itoa(a.instances), strconv.Itoa(b.instances))
	}
	stays := func(parent *design.Model) bool {
		return slices.ContainsFunc(b.parents, func(now *design.Model) bool { return c.became[parent.Key()] == now.Key() })
	}
	if !isRoot && a.instances == b.instances && !slices.ContainsFunc(a.parents, stays) {
		c.note(Moved, is, "to another assembly", numbers(a.parents), numbers(b.parents))
	}
	if was.Properties == nil || is.Properties == nil {
		c.Unchecked = append(c.Unchecked, is.PartNumber+": its file is missing or cannot be read on one side")
		return
	}
	c.properties(was, is)
	c.intent(was, is)
	if before, after := materialOf(was), materialOf(is); before != after {
		c.note(Material, is, "", before, after)
	}
	reshaped := a.Shape != nil && b.Shape != nil && c.shapes(a.Shape, b.Shape)
	before, after := c.before.Weights.Of(a.Node).Known(), c.after.Weights.Of(b.Node).Known()
	// A mesh that is only finer or coarser changes the figure by a little.
	if before != nil && after != nil && *before != *after && (reshaped || math.Abs(*after-*before) > 0.005**before) {
		c.note(Mass, is, "kg", fmt.Sprintf("%.5g", *before), fmt.Sprintf("%.5g", *after))
	}
}

func numbers(models []*design.Model) string {
	var all []string
	for _, model := range models {
		all = append(all, model.PartNumber)
	}
	return design.Some(all)
}

func materialOf(m *design.Model) string {
	if m.Material == nil {
		return ""
	}
	return m.Material.Name
}

func (c *comparison) properties(was, is *design.Model) {
	names := slices.Collect(maps.Keys(is.Properties))
	for name := range was.Properties {
		if _, kept := is.Properties.Name(strings.TrimSpace(name)); !kept {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if before, after := was.Properties.Get(strings.TrimSpace(name)), is.Properties.Get(strings.TrimSpace(name)); before != after {
			c.note(Property, is, name, before, after)
		}
	}
}

// shapes reports whether a part's geometry has changed.
func (c *comparison) shapes(was, is *scene.Shape) bool {
	if problem := cmp.Or(was.NoFigures(), is.NoFigures()); problem != "" {
		c.Unchecked = append(c.Unchecked, is.Model.PartNumber+": "+problem)
		return false
	}
	if sameShape(was, is) {
		return false
	}
	c.note(Geometry, is.Model, "", shapeSummary(was), shapeSummary(is))
	revision := func(s *scene.Shape) string {
		return s.Model.Properties.Get("Revision", "Rev", "Révision", "Revisione", "Revisión", "Index", "Version", "版本", "修订")
	}
	if revision(is) != "" && revision(is) == revision(was) && was.Model.PartNumber == is.Model.PartNumber {
		c.note(Unrevised, is.Model, "its geometry changed, and its revision did not", revision(was), revision(is))
	}
	return true
}
