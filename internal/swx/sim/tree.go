package sim

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"deskhand/internal/com"
	"deskhand/internal/swx/sim/solid"
)

// Feature is an entry in the tree, with whatever its type needs to be rebuilt.
type Feature struct {
	ID         int
	Name, Type string
	Fixed      bool         `json:",omitempty"` // it came with the template
	Inert      bool         `json:",omitempty"`
	Dimensions []*Dimension `json:",omitempty"`
	Uses       []int        `json:",omitempty"` // features: its sketch, plane or axis, then its seeds
	Entities   []int        `json:",omitempty"` // faces or edges of the solid before it
	Among      int          `json:",omitempty"` // how many of those the solid had
	Frame      *solid.Frame `json:",omitempty"` // of a template's plane
	Sketch     *Sketch      `json:",omitempty"`
	// Forward and Back say how far it goes from its sketch: 1 for the depth, or throughAll.
	Forward, Back float64 `json:",omitempty"`
	Flip          bool    `json:",omitempty"`
}

const throughAll = 1e4

// Type names, as GetTypeName2 gives them.
const (
	planeType, axisType, sketchType = "RefPlane", "RefAxis", "ProfileFeature"
	bossType, cutType               = "Extrusion", "Cut"
	revolveType, revolvedCutType    = "Revolution", "RevCut"
	filletType, chamferType         = "Fillet", "Chamfer"
	linearType, circularType        = "LPattern", "CirPattern"
	shellType, mirrorType           = "Shell", "MirrorPattern"
	originType                      = "OriginProfileFeature"
)

// Dimension is in millimetres, degrees or instances. Geometry follows Built until the next rebuild.
type Dimension struct {
	Name         string
	Kind         int32
	Value, Built float64
	Driven       bool `json:",omitempty"`
}

const lengthKind, angleKind, countKind = 0, 1, 2

func newDimension(name string, kind int32, value float64) *Dimension {
	return &Dimension{Name: name, Kind: kind, Value: value, Built: value}
}

func (d *Dimension) perSystemUnit() float64 { return [...]float64{mm, 180 / math.Pi, 1}[d.Kind] }

func (w *World) emptyModel(kind int) Model {
	m := Model{Kind: kind}
	if kind == Drawing {
		return m
	}
	m.Configurations = []*Configuration{{Name: w.word("Default"), NumberSource: 1, ChildDisplay: 2}}
	add := func(name, kind string, frame *solid.Frame) {
		m.Features = append(m.Features, &Feature{ID: len(m.Features) + 1, Name: w.word(name), Type: kind, Fixed: true, Frame: frame})
	}
	add("Comments", "CommentsFolder", nil)
	add("Front Plane", planeType, new(facing(solid.XYZ{2: 1})))
	add("Top Plane", planeType, new(facing(solid.XYZ{1: 1})))
	add("Right Plane", planeType, new(facing(solid.XYZ{0: 1})))
	add("Origin", originType, nil)
	return m
}

// facing is the frame of a sketch with that normal. The one facing down is turned, as a real one may be.
func facing(normal solid.XYZ) solid.Frame {
	up := solid.XYZ{1: 1}
	switch normal {
	case solid.XYZ{1: 1}:
		up = solid.XYZ{2: -1}
	case solid.XYZ{1: -1}:
		up = solid.XYZ{0: -1}
	}
	return solid.Frame{Axes: [3]solid.XYZ{up.Cross(normal), up, normal}}
}

func (m *Model) findFeature(match func(*Feature) bool) *Feature {
	if i := slices.IndexFunc(m.Features, match); i >= 0 {
		return m.Features[i]
	}
	return nil
}

func (m *Model) feature(id int) *Feature {
	return m.findFeature(func(f *Feature) bool { return f.ID == id })
}

func (m *Model) named(name string) *Feature {
	return m.findFeature(func(f *Feature) bool { return strings.EqualFold(f.Name, name) })
}

func (m *Model) dimension(fullName string) (*Feature, *Dimension) {
	parts := strings.Split(fullName+"@", "@")
	if f := m.named(parts[1]); f != nil {
		for _, d := range f.Dimensions {
			if strings.EqualFold(d.Name, parts[0]) {
				return f, d
			}
		}
	}
	return nil, nil
}

func (s *Simulator) featureAt(d *Doc, i int) any {
	if i < 0 || i >= len(d.Features) {
		return nil
	}
	return s.feature(d, d.Features[i])
}

func (s *Simulator) treeMembers(d *Doc) []member {
	return []member{
		ask("IModelDoc2.FirstFeature", ">o", func(args) any { return s.featureAt(d, 0) }),
		ask("IModelDoc2.FeatureByPositionReverse", "i>o", func(a args) any { return s.featureAt(d, len(d.Features)-1-int(a.int(0))) }),
		get("IModelDoc2.FeatureManager", ">o", func(args) any { return s.featureManager(d) }),
		do("IModelDoc2.InsertFeatureShell", "db", func(a args) any { return withoutResult(s.shell(d, a.length(0)), nil) }),
		do("IModelDoc2.InsertAxis2", "b>b", func(args) any { return withoutResult(s.axis(d), true) }),
		ask("IModelDoc2.GetEquationMgr", ">o", func(args) any { return s.equations(d) }),
		ask("IModelDoc2.Parameter", "s>o", func(a args) any {
			owner := d
			if parts := strings.Split(a.string(0), "@"); len(parts) == 3 { // reaches into a component
				owner = s.find(func(o *Doc) bool { return strings.HasPrefix(s.Title(o), strings.TrimSuffix(parts[2], ".Part")) })
			}
			if owner == nil {
				return nil
			}
			if f, dim := owner.dimension(a.string(0)); dim != nil {
				return s.dimension(owner, f, dim)
			}
			return nil
		}),
	}
}

// withoutResult is for the makers that do not return their feature.
func withoutResult(made, success any) any {
	if o, ok := made.(com.Object); ok {
		o.Release()
		return success
	}
	return made
}

func (s *Simulator) feature(d *Doc, f *Feature) com.Object {
	shown := func(i int) any { // a feature also lists the dimensions of its sketch
		for _, owner := range append([]*Feature{f}, d.absorbed(f)...) {
			if i < len(owner.Dimensions) {
				return s.displayDimension(d, owner, owner.Dimensions[i])
			}
			i -= len(owner.Dimensions)
		}
		return nil
	}
	next := 0
	return s.object(nil, func() bool { return !slices.Contains(s.Docs, d) || !slices.Contains(d.Features, f) },
		get("IFeature.Name", ">s", reads(&f.Name)),
		put("IFeature.Name", "s", func(a args) {
			if name := a.string(0); d.named(name) == nil && !strings.Contains(name, "@") {
				f.Name = name
			}
		}),
		ask("IFeature.GetID", ">i", is(int32(f.ID))),
		ask("IFeature.GetTypeName2", ">s", is(f.Type)),
		ask("IFeature.GetNextFeature", ">o", func(args) any { return s.featureAt(d, slices.Index(d.Features, f)+1) }),
		do("IFeature.Select2", "bi>b", func(a args) any { return d.pick(Pick{Kind: "feature", Feature: f.ID, Mark: a.int(1)}, a.bool(0)) }),
		ask("IFeature.GetSpecificFeature2", ">o", func(args) any { return s.specific(d, f) }),
		ask("IFeature.GetErrorCode2", "B>i", func(args) any { return map[bool]int32{true: 1}[slices.Contains(d.geometry().failed, f)] }),
		ask("IFeature.GetFirstDisplayDimension", ">o", func(args) any { next = 1; return shown(0) }),
		ask("IFeature.GetNextDisplayDimension", "o>o", func(a args) any {
			if _, ok := subject[*Dimension](a[0]); !ok {
				return nil
			}
			next++
			return shown(next - 1)
		}),
	)
}

func (m *Model) absorbed(f *Feature) []*Feature {
	if len(f.Uses) > 0 {
		if used := m.feature(f.Uses[0]); used != nil && used.Sketch != nil {
			return []*Feature{used}
		}
	}
	return nil
}

func (s *Simulator) specific(d *Doc, f *Feature) any {
	frame := d.geometry().frames[f.ID]
	switch f.Type {
	case planeType:
		return s.within(d, nil, get("IRefPlane.Transform", ">o", func(args) any { return s.transform(frame) }))
	case axisType:
		return s.within(d, nil, ask("IRefAxis.GetRefAxisParams", ">v", is(metres(solid.XYZ{}, solid.XYZ{}.Plus(100, frame.Axes[2])))))
	case sketchType, originType:
		return s.sketch(d, f)
	}
	return nil
}

func (s *Simulator) deleteSelection(d *Doc) bool {
	picks := d.picked("feature", 0)
	if d.ID != s.Active || d.Sketching != 0 || len(picks) == 0 {
		return false
	}
	d.Features = slices.DeleteFunc(d.Features, func(f *Feature) bool {
		return !f.Fixed && slices.Contains(picks, Pick{Kind: "feature", Feature: f.ID})
	})
	d.Selected = nil
	d.Touch()
	return true
}

func (s *Simulator) displayDimension(d *Doc, f *Feature, dim *Dimension) com.Object {
	return s.within(d, dim, ask("IDisplayDimension.GetDimension2", "i>o", func(args) any { return s.dimension(d, f, dim) }))
}

func (s *Simulator) dimension(d *Doc, f *Feature, dim *Dimension) com.Object {
	return s.within(d, nil,
		get("IDimension.FullName", ">s", func(args) any { return dim.Name + "@" + f.Name + "@" + s.Title(d) + ".Part" }),
		put("IDimension.Name", "s", func(a args) {
			if _, taken := d.dimension(a.string(0) + "@" + f.Name); taken == nil {
				dim.Name = a.string(0)
			}
		}),
		ask("IDimension.GetType", ">i", is(dim.Kind)),
		get("IDimension.DrivenState", ">i", is(map[bool]int32{true: 1, false: 2}[dim.Driven])),
		ask("IDimension.GetSystemValue3", "iv>v", func(args) any { return []float64{dim.Value / dim.perSystemUnit()} }),
		do("IDimension.SetSystemValue3", "div>i", func(a args) any {
			switch {
			case dim.Driven:
				return int32(3)
			case a.float(0) <= 0:
				return int32(2)
			}
			dim.Value, d.Dirty = a.float(0)*dim.perSystemUnit(), true
			return int32(0)
		}),
	)
}

// solve evaluates equation i, which sets a name to a number, perhaps with a unit, or to another name.
// The value is in millimetres or degrees, and a bare number is in the document's units.
func (m *Model) solve(i int) (name string, value float64, angular, ok bool) {
	parts := regexp.MustCompile(`^\s*"([^"]+)"\s*=\s*(?:"([^"]+)"|(-?[\d.]+)\s*(mm|in|deg|))\s*$`).FindStringSubmatch(m.Equations[i])
	if parts == nil {
		return "", 0, false, false
	}
	if name = parts[1]; parts[2] != "" {
		for j := range i {
			if other, value, angular, ok := m.solve(j); strings.EqualFold(other, parts[2]) {
				return name, value, angular, ok
			}
		}
		return name, 0, false, false
	}
	value, err := strconv.ParseFloat(parts[3], 64)
	_, dim := m.dimension(name)
	if parts[4] == "in" || parts[4] == "" && m.Inches && (dim == nil || dim.Kind == lengthKind) {
		value *= 25.4
	}
	return name, value, parts[4] == "deg", err == nil && (dim != nil || !strings.Contains(name, "@"))
}

func (s *Simulator) equations(d *Doc) com.Object {
	status := int32(0)
	at := func(run func(i int, a args) any) func(args) any {
		return func(a args) any {
			if i := int(a.int(0)); i >= 0 && i < len(d.Equations) {
				return run(i, a)
			}
			return nil
		}
	}
	return s.within(d, nil,
		ask("IEquationMgr.GetCount", ">i", func(args) any { return int32(len(d.Equations)) }),
		get("IEquationMgr.Equation", "i>s", at(func(i int, _ args) any { return d.Equations[i] })),
		member{"IEquationMgr.Equation", com.Put, "is", true, at(func(i int, a args) any { d.Equations[i], d.Dirty = a.string(1), true; return nil })},
		get("IEquationMgr.Status", ">i", reads(&status)),
		get("IEquationMgr.Value", "i>d", at(func(i int, _ args) any {
			_, value, angular, ok := d.solve(i)
			if status = int32(i); !ok {
				status, value = -1, -1
			} else if d.Inches && !angular {
				value /= 25.4
			}
			return value
		})),
		do("IEquationMgr.Add2", "isb>i", func(a args) any {
			last := len(d.Equations)
			d.Equations = append(d.Equations, a.string(1))
			name, _, _, ok := d.solve(last)
			if !ok || slices.ContainsFunc(d.Equations[:last], func(e string) bool { return strings.HasPrefix(e, fmt.Sprintf("%q", name)) }) {
				d.Equations = d.Equations[:last]
				return int32(-1)
			}
			d.Dirty = true
			return int32(last)
		}),
		do("IEquationMgr.Delete", "i>i", at(func(i int, _ args) any { d.Equations = slices.Delete(d.Equations, i, i+1); return int32(i) })),
		ask("IEquationMgr.EvaluateAll", ">i", is(int32(-1))),
	)
}
