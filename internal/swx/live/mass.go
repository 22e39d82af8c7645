package live

import (
	"slices"
	"strings"

	"deskhand/internal/bridge/verb"
	"deskhand/internal/swx/guard"
	"deskhand/internal/swx/sldworks"
)

// Physical has the field names of the Fusion bridge.
type Physical struct {
	VolumeCm3     *float64    `json:"volume_cm3"`
	AreaCm2       *float64    `json:"area_cm2"`
	MassKg        *float64    `json:"mass_kg" doc:"null unless every part has a material or a density of its own"`
	MassKnown     bool        `json:"massKnown"`
	PartialMassKg *float64    `json:"partialMassKg,omitempty" doc:"from a file: the mass without what is unchecked"`
	StoredMassKg  *float64    `json:"storedMassKg,omitempty" doc:"from a file: the weight that it records"`
	Density       *float64    `json:"density" doc:"g/cm³"`
	CenterOfMass  *[3]float64 `json:"center_of_mass" doc:"mm"`
	Material      *string     `json:"material"`
}

type Physicals struct {
	Answer
	Total      Physical            `json:"total"`
	Count      int                 `json:"count" doc:"of properties"`
	Properties map[string]Physical `json:"properties" doc:"the part, or each top-level or named component"`
	Unchecked  []Unchecked         `json:"unchecked,omitempty"`
}

// PhysicalProperties takes the names of the components to measure.
var PhysicalProperties = Op[[]string, Physicals]{Terms{"physical_properties", guard.Free, AnyTarget}, physicalProperties}

func physicalProperties(s *Session, names []string) (Physicals, error) {
	out, d := Physicals{Properties: map[string]Physical{}}, s.Target
	kind, err := s.requireKind(sldworks.Part, sldworks.Assembly)
	if err == nil {
		err = s.borrowSelection()
	}
	if err != nil {
		return out, err
	}
	if kind == sldworks.Part {
		out.Total = s.weigh(materialOf(d.Doc, d.ActiveConfiguration().Name()), true)
		out.Properties[d.Identity.Title], out.Count = out.Total, 1
		return out, nil
	}
	components, err := topLevel(d)
	if err != nil {
		return out, err
	}
	parts, unchecked := partsIn(components)
	out.Unchecked = unchecked
	each := map[string]Physical{} // by file and configuration, for its material and whether its mass is known
	weighAll := func(prefix string, only ...sldworks.Component) Physical {
		inside := func(name string) bool { return strings.HasPrefix(name+"/", prefix) }
		if slices.ContainsFunc(unchecked, func(u Unchecked) bool { return inside(u.Name) }) {
			return Physical{}
		}
		known := true
		for _, part := range keep(slices.Clone(parts), func(p instance) bool { return inside(p.name) }) {
			key := part.path + "\x00" + part.Configuration()
			if _, seen := each[key]; !seen {
				each[key] = s.weigh(materialOf(part.Doc(), part.Configuration()), true, part.Component)
			}
			if part.name+"/" == prefix {
				return s.weigh(each[key].Material, true, only...)
			}
			known = known && each[key].MassKnown
		}
		p := s.weigh(new(""), known, only...)
		p.Material = nil
		return p
	}
	out.Total = weighAll("")
	if len(names) > 0 {
		if components, err = named(slices.Concat(components, parts), names); err != nil {
			return out, err
		}
	}
	for _, c := range components {
		if c.state() != suppressed && !c.Envelope() {
			out.Properties[c.name] = weighAll(c.name+"/", c.Component)
		}
	}
	out.Count = len(out.Properties)
	return out, nil
}

func named(all []instance, names []string) (found []instance, err error) {
	for _, name := range names {
		i := slices.IndexFunc(all, func(c instance) bool { return strings.EqualFold(c.name, name) })
		if i < 0 {
			return nil, verb.Fail(CodeNotFound, "the assembly has no component %q", name).WithHint("get_design_info lists them.")
		}
		found = append(found, all[i])
	}
	return found, nil
}

// weigh does not pass off the density of water, which a part without a material has, as a mass.
func (s *Session) weigh(material *string, believable bool, only ...sldworks.Component) Physical {
	p := Physical{Material: material}
	if s.App.Err() != nil {
		return p
	}
	s.read("a mass", func() func() {
		mass, solid := s.Target.Mass(only...)
		return func() {
			if !solid || mass.Volume <= 0 {
				return
			}
			density := mass.Kilograms * 1e6 / mass.Volume
			p.VolumeCm3, p.AreaCm2 = new(tidy(mass.Volume/1000)), new(tidy(mass.Area/100))
			if believable {
				p.CenterOfMass = new(tidyPoint(mass.Centre))
			}
			if p.MassKnown = believable && (material != nil || !near(density, 1)); p.MassKnown {
				p.MassKg, p.Density = new(tidy(mass.Kilograms)), new(tidy(density))
			} else {
				s.warn("a part has no material, so its mass is unknown")
			}
		}
	})
	return p
}
