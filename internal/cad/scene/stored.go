package scene

import (
	"context"
	"math"
	"slices"
	"strings"

	"deskhand/internal/cad/design"
	"deskhand/internal/cad/project"
	"deskhand/sldfile"
)

// kilogramsPer gives a unit's size, or 0.
func kilogramsPer(unit string) float64 {
	const pound = 0.45359237
	return map[string]float64{"mg": 1e-6, "g": 1e-3, "kg": 1, "lb": pound, "lbs": pound, "oz": pound / 16}[strings.ToLower(unit)]
}

// storedWeight is the weight that a file records: in a property that names its unit or is linked
// to the mass, or else in SOLIDWORKS's cache. One that is rounded too far to compare is passed over.
func storedWeight(file *sldfile.File, c sldfile.Configuration, properties design.Properties) *float64 {
	const coarsest = 0.04
	own, _ := file.Properties() // the design has read them already, so they can be
	specific, _ := file.ConfigurationProperties(c)
	for _, property := range append(specific, own...) {
		digits := strings.TrimRight(property.Value, " gkKGlLbBsSoOzZmM")
		unit := strings.TrimSpace(property.Value[len(digits):])
		linked := strings.Contains(property.Formula, `"SW-Mass@`)
		if linked && unit == "" {
			unit = documentMassUnit(file)
		}
		amount, ok := design.ParseAmount(digits)
		if !ok || kilogramsPer(unit) == 0 || properties[property.Name] != property.Value || (!linked && !isWeightName(property.Name)) {
			continue
		}
		decimals := len(digits) - 1 - strings.LastIndexAny(digits, ".,")
		if decimals == len(digits) {
			decimals = 0
		}
		if amount > 0 && (!linked || math.Pow10(-decimals) <= coarsest*amount) {
			return new(amount * kilogramsPer(unit))
		}
	}
	if cached, err := file.StoredMass(c); err == nil && cached.Step <= coarsest*cached.Mass {
		return &cached.Mass
	}
	return nil
}

func isWeightName(name string) bool {
	switch strings.ToLower(name) {
	case "weight", "mass", "gewicht", "masse", "poids", "peso", "masa", "massa", "масса", "重量", "质量", "質量":
		return true
	}
	return false
}

func documentMassUnit(file *sldfile.File) string {
	builtIn, _ := file.BuiltInProperties()
	return map[string]string{"1": "mg", "2": "g", "3": "kg", "4": "lb"}[design.Merge(builtIn).Get("SW_UnitsMassPropMass")]
}

// overriddenKg gives the mass that was set in SOLIDWORKS, or nil. One that is only the model's volume of water was set by an import,
// and is no more a mass than that of a part with no material.
func overriddenKg(file *sldfile.File, c sldfile.Configuration) *float64 {
	const water = 1000
	if o, err := file.MassOverride(c); err == nil && math.Abs(o.Mass-water*o.Volume) > 1e-6*o.Mass {
		return &o.Mass
	}
	return nil
}

// readOverrides gathers the masses that were set in SOLIDWORKS. Those of parts have been read with their shapes.
func (s *Scene) readOverrides(ctx context.Context, proj *project.Project) error {
	assemblies := slices.DeleteFunc(design.Models(s.Root.Model), func(m *design.Model) bool {
		return !m.IsAssembly() || m.File.Status != design.Found && m.File.Status != design.Embedded
	})
	masses := make([]*float64, len(assemblies))
	err := proj.Each(ctx, "reading assemblies", len(assemblies), func(i int) {
		file, err := proj.OpenFile(assemblies[i].File)
		if err != nil {
			return
		}
		defer file.Close()
		if c, err := project.SelectConfiguration(file, assemblies[i].File.Path, assemblies[i].Configuration); err == nil {
			masses[i] = overriddenKg(file, c)
		}
	})
	for i, model := range assemblies {
		s.overrides[model.Key()] = masses[i]
	}
	for _, shape := range s.Shapes {
		s.overrides[shape.Model.Key()] = shape.overriddenKg
	}
	return err
}
