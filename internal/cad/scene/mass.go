package scene

import (
	"cmp"
	"math"

	"deskhand/internal/cad/design"
	"deskhand/internal/cad/mesh"
)

// Given is what the caller knows better than the files. Its keys are folded as design.Fold does.
type Given struct {
	// Densities are in kg/m³, by part or by material. "*" is for parts that have no density.
	Densities map[string]float64
	// Masses are in kg, by part or sub-assembly.
	Masses map[string]float64
	// Databases may be nil.
	Databases *Databases
}

// Weight is the mass of one instance of a model.
type Weight struct {
	// Kg is all that is known. It is the whole mass only if Unknown is "".
	Kg      float64
	Unknown string
	// Basis is "shape", "given" (by the caller or in SOLIDWORKS) or, for an assembly, "components".
	Basis   string
	Density *float64
	// Assumed marks the density that was given for every part with no material.
	Assumed bool
	// Unit is how one kilogram of it is spread, in the model's own coordinates. It is nil if that is not known.
	Unit *mesh.Mass
	// StoredKg is what the file records, unless that only reflects the density of water.
	StoredKg *float64
}

// Known gives the mass, or nil.
func (w Weight) Known() *float64 {
	if w.Unknown != "" {
		return nil
	}
	return new(mesh.Round(w.Kg, 9))
}

// Weights are the masses of a scene's nodes.
type Weights struct {
	Given Given
	// LeftOut are the parts that the total lacks.
	LeftOut  []Omission
	Warnings design.Warnings

	overrides map[design.Key]*float64
	used      map[string]bool
	byModel   map[*design.Model]Weight
}

// Weigh works out every mass in a scene. A part with no material has none.
func (s *Scene) Weigh(given Given) *Weights {
	w := &Weights{Given: given, overrides: s.overrides, used: map[string]bool{}, byModel: map[*design.Model]Weight{}}
	_, w.LeftOut = Split(w.Weighed(s.Root), func(n *Node) string { return w.Of(n).Unknown })
	return w
}

// Used reports whether a given density or mass applied to anything.
func (w *Weights) Used(name string) bool { return w.used[design.Fold(name)] }

// Weighed lists the nodes whose masses make up n's: parts, and assemblies whose mass was given.
func (w *Weights) Weighed(n *Node) (nodes []*Node) {
	if w.Of(n).Basis != "components" {
		return []*Node{n}
	}
	for _, child := range n.Children {
		nodes = append(nodes, w.Weighed(child)...)
	}
	return nodes
}

// OfModel gives the weight of any model.
func (w *Weights) OfModel(model *design.Model) Weight {
	if weight, ok := w.byModel[model]; ok {
		return weight
	}
	return Weight{Unknown: "it is not in the scene"}
}

// Of gives a node's weight.
func (w *Weights) Of(n *Node) Weight {
	weight, done := w.byModel[n.Model]
	if done {
		return weight
	}
	if n.Shape != nil {
		weight = w.part(n.Shape)
	} else {
		weight = w.assembly(n)
	}
	kg := w.lookUp(w.Given.Masses, namesOf(n.Model)...)
	hasDensity := n.Shape != nil && w.lookUp(w.Given.Densities, namesOf(n.Model)...) != nil
	if own := w.overrides[n.Model.Key()]; own != nil && kg == nil && !hasDensity {
		kg = own
		w.Warnings.Add("%s weighs %.4g kg, as was set in SOLIDWORKS in place of its computed mass.", n.Model.PartNumber, *kg)
	}
	if kg != nil {
		weight.Kg, weight.Unknown, weight.Basis, weight.Density, weight.Assumed = *kg, "", "given", nil, false
	}
	const tolerance = 0.05
	stored := weight.StoredKg
	if stored != nil && weight.Basis == "shape" && weight.Unknown == "" && math.Abs(*stored-weight.Kg) > tolerance**stored {
		w.Warnings.Add("%s weighs %.4g kg by its shape, but its file says %.4g kg. That figure may be out of date, or typed in.",
			n.Model.PartNumber, weight.Kg, *stored)
	}
	w.byModel[n.Model] = weight
	return weight
}

func namesOf(model *design.Model) []string {
	return []string{model.PartNumber, model.File.Title(), model.File.Name}
}

// lookUp gives the value of the first name that has one.
func (w *Weights) lookUp(values map[string]float64, names ...string) (first *float64) {
	for _, name := range names {
		if value, ok := values[design.Fold(name)]; ok {
			w.used[design.Fold(name)], first = true, cmp.Or(first, &value)
		}
	}
	return first
}

func (w *Weights) part(shape *Shape) Weight {
	const cubicMetre, water = 1e9, 1000
	weight := Weight{Basis: "shape", Unknown: shape.NotSolid(), StoredKg: shape.StoredKg}
	material, names := shape.Model.Material, namesOf(shape.Model)
	if material != nil {
		names = append(names, material.Name)
	}
	if weight.Density = w.lookUp(w.Given.Densities, names...); weight.Density == nil && material != nil {
		if weight.Density = material.Density; weight.Density == nil {
			weight.Density = w.Given.Databases.density(material)
		}
	}
	if weight.Density == nil && material == nil {
		weight.Density = w.lookUp(w.Given.Densities, "*")
		weight.Assumed = weight.Density != nil
	}
	solid := shape.Whole().Mass
	if weight.Unknown == "" && !shape.IsEmpty() {
		weight.Unit = new(solid.Scale(1 / solid.Amount))
	}
	stored := weight.StoredKg
	if stored != nil && material == nil && (weight.Unit == nil || math.Abs(*stored/(water*solid.Amount/cubicMetre)-1) < 0.05) {
		weight.StoredKg = nil
	}
	switch {
	case weight.Unknown != "" || shape.IsEmpty():
	case weight.Density != nil:
		weight.Kg = *weight.Density * solid.Amount / cubicMetre
	case material != nil:
		weight.Unknown = "the density of " + material.Name + " is not in its file, or in a materials database"
	default:
		weight.Unknown = "it has no material"
	}
	return weight
}

func (w *Weights) assembly(n *Node) Weight {
	weight := Weight{Basis: "components"}
	var sum mesh.Mass
	located := true
	for _, child := range n.Children {
		own := w.Of(child)
		weight.Kg += own.Kg
		if own.Unknown != "" {
			weight.Unknown = "some of its parts have no mass"
		}
		if own.Unit != nil && child.Placed {
			sum = sum.Add(own.Unit.Placed(child.Local).Scale(own.Kg))
		} else if own.Kg > 0 {
			located = false
		}
	}
	if located && weight.Unknown == "" && weight.Kg > 0 {
		weight.Unit = new(sum.Scale(1 / weight.Kg))
	}
	return weight
}
