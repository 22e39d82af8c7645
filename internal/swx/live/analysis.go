package live

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"deskhand/internal/bridge/verb"
	"deskhand/internal/swx/guard"
	"deskhand/internal/swx/sldworks"
)

// Body is one solid. In an assembly its box is in the assembly's coordinates.
type Body struct {
	Name                 string      `json:"name"`
	Owner                string      `json:"owner" doc:"its document, or its component"`
	VolumeMm3            *float64    `json:"volumeMm3"`
	AreaMm2              *float64    `json:"areaMm2"`
	SizeMm               *[3]float64 `json:"sizeMm"`
	Box                  *Box        `json:"bbox"`
	FaceCount            *int        `json:"faceCount"`
	CylindricalFaceCount *int        `json:"cylindricalFaceCount"`
	Material             *string     `json:"material"`
	IsVisible            *bool       `json:"isVisible"`
}

// Box gives the least and the greatest of each coordinate.
type Box struct {
	X [2]float64 `json:"x"`
	Y [2]float64 `json:"y"`
	Z [2]float64 `json:"z"`
}

// NewBox returns the box between two corners, and its size.
func NewBox(low, high [3]float64) (*Box, *[3]float64) {
	low, high = tidyPoint(low), tidyPoint(high)
	return &Box{[2]float64{low[0], high[0]}, [2]float64{low[1], high[1]}, [2]float64{low[2], high[2]}},
		new(tidyPoint(sldworks.Vector(high).Minus(low)))
}

type Bodies struct {
	Answer
	Units          string      `json:"units"`
	BodyCount      *int        `json:"bodyCount" doc:"null while any component is unchecked"`
	BodyCountKnown bool        `json:"bodyCountKnown"`
	Bodies         []Body      `json:"bodies"`
	Unchecked      []Unchecked `json:"unchecked,omitempty"`
}

// size is that of all the bodies together, or nil if any is unknown.
func (b Bodies) size() *[3]float64 {
	if !b.BodyCountKnown || len(b.Bodies) == 0 {
		return nil
	}
	low, high := [3]float64{math.Inf(1), math.Inf(1), math.Inf(1)}, [3]float64{math.Inf(-1), math.Inf(-1), math.Inf(-1)}
	for _, body := range b.Bodies {
		if body.Box == nil {
			return nil
		}
		for i, span := range [3][2]float64{body.Box.X, body.Box.Y, body.Box.Z} {
			low[i], high[i] = min(low[i], span[0]), max(high[i], span[1])
		}
	}
	_, size := NewBox(low, high)
	return size
}

var InspectBodies = Op[None, Bodies]{Terms{"inspect_bodies", guard.Free, AnyTarget}, inspectBodies}

func inspectBodies(s *Session, _ None) (Bodies, error) {
	out := Bodies{Units: "mm", Bodies: []Body{}}
	kind, err := s.requireKind(sldworks.Part, sldworks.Assembly)
	if err != nil {
		return out, err
	}
	add := func(bodies []sldworks.Body, owner string, material *string, at sldworks.Transform) {
		for _, body := range bodies {
			out.Bodies = append(out.Bodies, s.inspect(body, Body{Name: body.Name(), Owner: owner, Material: material}, at))
		}
	}
	if d := s.Target; kind == sldworks.Part {
		add(d.Bodies(), d.Identity.Title, materialOf(d.Doc, d.ActiveConfiguration().Name()), sldworks.Identity())
	} else {
		components, err := topLevel(d)
		if err != nil {
			return out, err
		}
		var parts []instance
		parts, out.Unchecked = partsIn(components)
		for _, part := range parts {
			add(part.Bodies(), part.name, materialOf(part.Doc(), part.Configuration()), part.Placement())
		}
	}
	if out.BodyCountKnown = out.Unchecked == nil && s.App.Err() == nil; out.BodyCountKnown {
		out.BodyCount = new(len(out.Bodies))
	}
	return out, nil
}

// read sets nothing unless all of its calls succeed: it returns what to do with their results.
func (s *Session) read(what string, calls func() (keep func())) {
	var keep func()
	if err := s.App.Try(func() { keep = calls() }); err != nil {
		s.warn("%s could not be read: %v", what, err)
	} else {
		keep()
	}
}

func (s *Session) inspect(body sldworks.Body, b Body, at sldworks.Transform) Body {
	if s.App.Err() != nil {
		return b
	}
	s.read("a volume", func() func() {
		volume, area, _ := body.Size()
		visible := body.Visible()
		return func() { b.VolumeMm3, b.AreaMm2, b.IsVisible = new(tidy(volume)), new(tidy(area)), &visible }
	})
	s.read("a size", func() func() {
		var low, high [3]float64
		for i, axis := range sldworks.Identity().Axes {
			along := sldworks.Transform{Axes: at.Axes}.Undo(axis)
			low[i], high[i] = at.Apply(body.Furthest(along.Times(-1)))[i], at.Apply(body.Furthest(along))[i]
		}
		return func() { b.Box, b.SizeMm = NewBox(low, high) }
	})
	s.read("a body's faces", func() func() {
		faces := body.Faces()
		all, round := len(faces), len(keep(faces, sldworks.Face.Cylindrical))
		return func() {
			if all > 0 {
				b.FaceCount, b.CylindricalFaceCount = &all, &round
			}
		}
	})
	return b
}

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

type Clash struct {
	Components []Clashing `json:"components"`
	VolumeMm3  float64    `json:"volumeMm3"`
	// The rest is known only from meshes. Clashes that repeat have the same Group.
	CenterMm     *[3]float64 `json:"centerMm,omitempty"`
	SizeMm       *[3]float64 `json:"sizeMm,omitempty"`
	LikelyThread *bool       `json:"likelyThread,omitempty"`
	Group        int         `json:"group,omitempty"`
}

type Clashing struct {
	Name     string `json:"name"`
	FileName string `json:"fileName"`
}

type Interferences struct {
	Answer
	Count         *int        `json:"count" doc:"null if anything could not be checked"`
	CountKnown    bool        `json:"countKnown"`
	Interferences []Clash     `json:"interferences" doc:"largest first; from a file, those that repeat share a group, and likely threads come last"`
	Unchecked     []Unchecked `json:"unchecked"`
}

// ExitCode is 0 only for an assembly that was checked in full and found clear.
func (i Interferences) ExitCode() int {
	if i.CountKnown && *i.Count == 0 {
		return 0
	}
	return 1
}

// Interference takes the least volume that counts.
var Interference = Op[float64, Interferences]{Terms{"interference", guard.Free, AnyTarget}, func(s *Session, minVolume float64) (out Interferences, err error) {
	if _, err = s.requireKind(sldworks.Assembly); err == nil {
		err = s.takeOver()
	}
	if err == nil {
		err = s.catchUp()
	}
	if err != nil {
		return out, err
	}
	err = s.Attempt(func() (err error) { out, err = s.clashes(minVolume); return err })
	if err != nil && !lost(err) {
		err = verb.Fail(CodeInterference, "%s could not be checked: %s", s.Target.Identity.Title, err).
			WithHint("That does not mean that it is clear.").WithDetails(Interferences{})
	}
	return out, err
}}

// catchUp lets the components of an assembly follow a part that has changed, if swx may rebuild it.
func (s *Session) catchUp() error {
	if s.Target.Kind() != sldworks.Assembly || !s.Target.Stale() {
		return nil
	}
	users, err := s.UsersOfTarget()
	if s.Book.Claim(s.Target.Identity).Origin != guard.Made || users != nil || s.userIsDoing() != "" {
		s.warn("%s needs a rebuild, so its components are where SOLIDWORKS now shows them, and may yet move", s.Target.Identity.Title)
		return err
	}
	if err = cmp.Or(err, s.quietFailures()); err == nil {
		s.Target.Rebuild()
	}
	return err
}

func (s *Session) clashes(minVolume float64) (Interferences, error) {
	components, err := topLevel(s.Target)
	if err != nil {
		return Interferences{}, err
	}
	_, unchecked := partsIn(components)
	out := Interferences{Unchecked: append([]Unchecked{}, unchecked...)}
	if slices.ContainsFunc(unchecked, func(u Unchecked) bool { return u.Why == lightweight }) {
		s.warn("nothing was checked: that would resolve the lightweight components, which is for the user to do")
		return out, nil
	}
	out.Interferences = []Clash{}
	for _, found := range s.Target.Interferences() {
		clash := Clash{VolumeMm3: tidy(found.Volume)}
		for _, c := range instances(found.Components) {
			clash.Components = append(clash.Components, Clashing{c.name, c.fileName()})
		}
		if clash.VolumeMm3 >= minVolume {
			out.Interferences = append(out.Interferences, clash)
		}
	}
	slices.SortFunc(out.Interferences, func(a, b Clash) int {
		return cmp.Or(cmp.Compare(b.VolumeMm3, a.VolumeMm3), strings.Compare(fmt.Sprint(a.Components), fmt.Sprint(b.Components)))
	})
	if out.CountKnown = len(unchecked) == 0; out.CountKnown {
		out.Count = new(len(out.Interferences))
	}
	return out, nil
}
