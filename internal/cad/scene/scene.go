// Package scene puts the shapes of a design's parts in their places, and weighs them.
package scene

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"deskhand/internal/bridge/verb"
	"deskhand/internal/cad/design"
	"deskhand/internal/cad/mesh"
	"deskhand/internal/cad/project"
	"deskhand/sldfile"
)

// MaxNodes limits a scene, in which every instance is expanded.
const MaxNodes = 500_000

// Scene is a design with every instance in its place. Suppressed ones and envelopes are left out.
type Scene struct {
	Root *Node
	// Parts are the leaves that have any body, or may have, in the order of the tree.
	Parts []*Node
	// Shapes has each part once, in the same order.
	Shapes   []*Shape
	Warnings design.Warnings

	byKey     map[design.Key]*Shape
	overrides map[design.Key]*float64
	leaves    []*Node
	nodes     int
}

// Node is one instance of a part or assembly.
type Node struct {
	// Name is its path from the top, such as "arm-1/pin-2".
	Name  string
	Model *design.Model
	// Local places it in its parent, and World in the scene.
	Local, World mesh.Pose
	Placed       bool
	Hidden       bool
	Children     []*Node
	// Shape is nil for an assembly.
	Shape *Shape
}

func newScene(d *design.Design) *Scene {
	return &Scene{
		Root:     &Node{Name: d.Root.File.Title(), Model: d.Root, Local: mesh.Unmoved(), World: mesh.Unmoved(), Placed: true},
		Warnings: append(design.Warnings{}, d.Warnings...), byKey: map[design.Key]*Shape{}, overrides: map[design.Key]*float64{},
	}
}

// Load reads the shapes of a design, each part once and on all cores.
func Load(ctx context.Context, proj *project.Project, d *design.Design, needs Needs) (*Scene, error) {
	s := newScene(d)
	if err := s.expand(s.Root, ""); err != nil {
		return nil, err
	}
	order := largestFirst(s.Shapes)
	if err := proj.Each(ctx, "reading shapes", len(order), func(i int) { order[i].open(ctx, proj, needs) }); err != nil {
		return nil, err
	}
	if err := s.readOverrides(ctx, proj); err != nil {
		return nil, err
	}
	s.Parts, s.leaves = s.Root.Parts(), s.Parts
	painted := slices.ContainsFunc(s.Shapes, func(shape *Shape) bool { return shape.Color != nil && *shape.Color != sldfile.DefaultColor })
	for _, shape := range s.Shapes {
		shape.Painted = painted
		for _, master := range shape.Masters {
			if master.State != project.MasterUnchanged {
				s.Warnings.Add("%s %s.", shape.Model.File.Name, master.Verdict(master.Name))
			}
		}
		switch name := shape.Model.File.Name; {
		case shape.Doubt != "":
			s.Warnings.Add("%s is drawn from a mesh that may be wrong: %s.", name, shape.Doubt)
		case !shape.Exact && shape.Problem == "":
			s.Warnings.Add("The figures of %s are from its display mesh, and not exact: %s.", name, shape.Inexact)
		case shape.HasHidden:
			s.Warnings.Add("%s has hidden bodies, which are left out, as they are from SOLIDWORKS's exports.", name)
		}
	}
	for _, model := range design.Models(d.Root) {
		if model.NewerThanParent {
			s.Warnings.Add("%s has changed since its assembly was saved, so what is mated to it may be out of place.", model.File.Name)
		}
		if model.ChangedByFeatures {
			s.Warnings.Add("%s has cuts of its own, which are absent from its parts' shapes: there they have too much material.", model.File.Name)
		}
	}
	return s, nil
}

// largestFirst keeps the last core from working alone on one large part.
func largestFirst(shapes []*Shape) []*Shape {
	sizes := map[*Shape]int64{}
	for _, shape := range shapes {
		if info, err := os.Stat(shape.Model.File.Path); err == nil {
			sizes[shape] = info.Size()
		}
	}
	return slices.SortedStableFunc(slices.Values(shapes), func(a, b *Shape) int { return cmp.Compare(sizes[b], sizes[a]) })
}

// IsExact reports whether every part that has a shape has its exact one.
func (s *Scene) IsExact() bool {
	return !slices.ContainsFunc(s.Shapes, func(shape *Shape) bool { return !shape.Exact && shape.Problem == "" }) &&
		(len(s.Shapes) == 0 || slices.ContainsFunc(s.Shapes, func(shape *Shape) bool { return shape.Exact }))
}

// Alone is a part by itself, in its own coordinates.
func (s *Shape) Alone() *Node {
	return &Node{Name: s.Model.PartNumber, Model: s.Model, Local: mesh.Unmoved(), World: mesh.Unmoved(), Placed: true, Shape: s}
}

// Alone is a copy of one model's branch of the tree, in that model's own coordinates, or nil.
func (s *Scene) Alone(model *design.Model) *Node {
	if shape := s.ShapeOf(model); shape != nil {
		return shape.Alone()
	}
	var moved func(n Node, parent *Node) *Node
	moved = func(n Node, parent *Node) *Node {
		n.World, n.Children = n.Local.Then(parent.World), slices.Clone(n.Children)
		for i, child := range n.Children {
			n.Children[i] = moved(*child, &n)
		}
		return &n
	}
	for waiting := []*Node{s.Root}; len(waiting) > 0; waiting = append(waiting[1:], waiting[0].Children...) {
		if n := *waiting[0]; n.Model.Key() == model.Key() {
			n.Local = mesh.Unmoved()
			return moved(n, &Node{World: mesh.Unmoved()})
		}
	}
	return nil
}

// Leaves is Parts with those that are empty too.
func (s *Scene) Leaves() []*Node { return s.leaves }

// addPart does nothing for an assembly.
func (s *Scene) addPart(node *Node) {
	if key := node.Model.Key(); !node.Model.IsAssembly() {
		if s.byKey[key] == nil {
			s.byKey[key] = &Shape{Model: node.Model, Index: len(s.Shapes)}
			s.Shapes = append(s.Shapes, s.byKey[key])
		}
		node.Shape, s.Parts = s.byKey[key], append(s.Parts, node)
	}
}

func (s *Scene) expand(node *Node, prefix string) error {
	if s.nodes++; s.nodes > MaxNodes {
		return verb.Fail(verb.CodeLimitExceeded, "%s has more than %d instances, which is too many for geometry",
			s.Root.Model.File.Name, MaxNodes)
	}
	s.addPart(node)
	for _, instance := range node.Model.Components {
		if instance.Suppressed || instance.Envelope {
			continue
		}
		child := &Node{Name: prefix + instance.Name, Model: instance.Model, Hidden: node.Hidden || instance.Hidden}
		if child.Local, child.Placed = mesh.PoseOf(instance.Transform); !child.Placed {
			child.Local = mesh.Unmoved()
		}
		child.World, child.Placed = child.Local.Then(node.World), child.Placed && node.Placed
		node.Children = append(node.Children, child)
		if err := s.expand(child, child.Name+"/"); err != nil {
			return err
		}
	}
	return nil
}

// Placed is an instance whose place in the whole is already known.
type Placed struct {
	Name   string
	Model  *design.Model
	World  *mesh.Pose // nil if it is not
	Hidden bool
}

// Arrange makes a scene of instances, parents first. meshOf gives a part's mesh or says why it has none;
// if it gives neither, the file's is read.
func Arrange(
	ctx context.Context, proj *project.Project, d *design.Design, instances []Placed, meshOf func(*design.Model) (*mesh.Mesh, string),
) *Scene {
	s := newScene(d)
	s.addPart(s.Root)
	byName := map[string]*Node{"": s.Root}
	for _, instance := range instances {
		parent := cmp.Or(byName[instance.Name[:max(0, strings.LastIndexByte(instance.Name, '/'))]], s.Root)
		node := &Node{Name: instance.Name, Model: instance.Model, World: mesh.Unmoved(), Hidden: parent.Hidden || instance.Hidden}
		if node.Placed = instance.World != nil; node.Placed {
			node.World = *instance.World
		}
		node.Local = node.World.Then(parent.World.Inverse())
		parent.Children, byName[node.Name] = append(parent.Children, node), node
		s.addPart(node)
	}
	for _, shape := range s.Shapes {
		switch shown, problem := meshOf(shape.Model); {
		case shown != nil:
			shape.Inexact = "it is as SOLIDWORKS displays it"
			shape.useMesh(shown)
		case problem != "":
			shape.Problem, shape.Inexact = problem, problem
		default:
			shape.open(ctx, proj, Needs{Triangles: ForViewing})
		}
	}
	s.Parts = slices.DeleteFunc(s.Parts, func(n *Node) bool { return n.Shape.IsEmpty() })
	return s
}

// ShapeOf gives a part's shape, or nil.
func (s *Scene) ShapeOf(model *design.Model) *Shape { return s.byKey[model.Key()] }

// NotDrawn says why a part cannot be shown, or gives "".
func (n *Node) NotDrawn() string {
	if !n.Placed {
		return "its position is not recorded"
	}
	return n.Shape.Problem
}

// NotSolid says why a part has no volume in a known place, or gives "".
func (n *Node) NotSolid() string {
	if reason := n.NotDrawn(); reason != "" {
		return reason
	}
	return n.Shape.NotSolid()
}

// NotExact says why a part has no exact faces in a known place, or gives "".
func (n *Node) NotExact() string { return cmp.Or(n.NotDrawn(), n.Shape.Inexact) }

// Parts lists the leaves under a node, or the node if it is one. Those that are known to be empty are left out.
func (n *Node) Parts() (parts []*Node) {
	if n.Shape != nil && !n.Shape.IsEmpty() {
		return []*Node{n}
	}
	for _, child := range n.Children {
		parts = append(parts, child.Parts()...)
	}
	return parts
}

// LooseBox holds a part that has a mesh. It is quick to find, and not the smallest.
func (n *Node) LooseBox() mesh.Box { return n.World.Box(n.Shape.Mesh.Box) }

// Each runs work for the numbers below count, on all cores, until its context ends.
type Each func(ctx context.Context, doing string, count int, work func(i int)) error

// InTurn is an Each for work that is already one of many.
func InTurn(ctx context.Context, _ string, count int, work func(int)) error {
	for i := range count {
		work(i)
	}
	return ctx.Err()
}

// Omission is the instances of one part that an answer had to do without.
type Omission struct {
	FileName      string `json:"fileName"`
	Configuration string `json:"configuration"`
	Instances     int    `json:"instances"`
	Reason        string `json:"reason"`
}

// Split keeps the parts that have no reason against them, and tallies the rest.
func Split(parts []*Node, against func(*Node) string) (kept []*Node, omitted []Omission) {
	omitted = []Omission{}
	position := map[Omission]int{}
	for _, part := range parts {
		key := Omission{FileName: part.Model.File.Name, Configuration: part.Model.Configuration, Reason: against(part)}
		if key.Reason == "" {
			kept = append(kept, part)
			continue
		}
		if _, known := position[key]; !known {
			position[key], omitted = len(omitted), append(omitted, key)
		}
		omitted[position[key]].Instances++
	}
	return kept, omitted
}

// Select finds the components that a pattern names: by instance, as "arm-1/pin-2" or "pin-2", or by
// part number or file. It does not look inside one that matches.
func (s *Scene) Select(pattern string) ([]*Node, error) {
	var found []*Node
	var known []string
	var visit func(*Node)
	visit = func(n *Node) {
		if (n != s.Root || n.Shape != nil) && n.AnswersTo(pattern) {
			found = append(found, n)
			return
		}
		known = append(known, n.Name)
		for _, child := range n.Children {
			visit(child)
		}
	}
	visit(s.Root)
	if found != nil {
		return found, nil
	}
	hint := "There are: " + design.Some(known[min(1, len(known)-1):]) + ". A part number or file name also serves."
	if nearest := verb.Nearest(pattern, known); nearest != "" {
		hint = fmt.Sprintf("Did you mean %q? %s", nearest, hint)
	}
	return nil, verb.Fail(design.CodeUnknownComponent, "%s has no component %q", s.Root.Model.File.Name, pattern).WithHint(hint)
}
