package live

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"deskhand/internal/bridge/verb"
	"deskhand/internal/cad/report"
	"deskhand/internal/solidworks/codes"
	"deskhand/internal/solidworks/guard"
	"deskhand/internal/solidworks/script"
	"deskhand/internal/solidworks/selector"
	"deskhand/internal/solidworks/sldworks"
)

// ComponentHandle is a component with what every use of it needs.
type ComponentHandle struct {
	sldworks.Component
	InstanceName, FilePath string
	LoadState              sldworks.Load
}

func instanceOf(c sldworks.Component) ComponentHandle {
	return ComponentHandle{c, c.Name(), c.Path(), c.Load()}
}

func instances(components []sldworks.Component) (all []ComponentHandle) {
	for _, c := range components {
		all = append(all, instanceOf(c))
	}
	// SOLIDWORKS keeps no order.
	slices.SortFunc(all, func(a, b ComponentHandle) int { return strings.Compare(a.InstanceName, b.InstanceName) })
	return all
}

func (i ComponentHandle) fileName() string { return guard.Identity{Path: i.FilePath}.FileName() }

// ownName is the last part of the name: bolt-1 for sub-2/bolt-1.
func (i ComponentHandle) ownName() string {
	return i.InstanceName[strings.LastIndexByte(i.InstanceName, '/')+1:]
}

func (i ComponentHandle) isAssembly() bool { return sldworks.KindOf(i.FilePath) == sldworks.Assembly }

func (i ComponentHandle) children() []ComponentHandle { return instances(i.Children()) }

// state tells a missing file from the suppressed component that it looks like.
func (i ComponentHandle) state() string {
	switch i.LoadState {
	case sldworks.Suppressed:
		if _, err := os.Stat(i.FilePath); err != nil && !i.Virtual() {
			return missing
		}
		return suppressed
	case sldworks.Lightweight, sldworks.FullyLightweight:
		return lightweight
	case sldworks.WrongFile:
		return wrongFile
	}
	return resolved
}

const resolved, suppressed, lightweight, missing, wrongFile = "resolved", "suppressed", "lightweight", "missing", "wrong file"

// TopLevel is believed only if the count agrees with it.
func TopLevel(d Document) ([]ComponentHandle, error) {
	all := instances(d.ActiveConfiguration().Components())
	if count := d.ComponentCount(); count != len(all) {
		return nil, verb.Fail(codes.ComponentCountFailed, "%s counts %d components and lists %d", d.Identity.Title, count, len(all)).
			WithHint(notNone)
	}
	return all, nil
}

// FindComponent takes an instance's name or, if it is the only one, its file's. A slash goes into a subassembly.
func FindComponent(among []ComponentHandle, name string) (ComponentHandle, error) {
	wanted, rest, deeper := strings.Cut(name, "/")
	found := keep(slices.Clone(among), func(c ComponentHandle) bool { return strings.EqualFold(c.ownName(), wanted) })
	if len(found) == 0 {
		found = keep(slices.Clone(among), func(c ComponentHandle) bool { return strings.EqualFold(script.Stem(c.ownName()), wanted) })
	}
	switch {
	case len(found) == 0:
		return ComponentHandle{}, fmt.Errorf("there is no component %q among %.300q", wanted, namesOf(among))
	case len(found) > 1:
		return ComponentHandle{}, fmt.Errorf("%q could be any of %.300q", wanted, namesOf(found))
	case deeper:
		return FindComponent(found[0].children(), rest)
	}
	return found[0], nil
}

func namesOf(components []ComponentHandle) (names []string) {
	for _, c := range components {
		names = append(names, c.InstanceName)
	}
	return names
}

// partsIn returns the resolved parts at and below the given components, and what could not be entered.
func partsIn(components []ComponentHandle) (parts []ComponentHandle, unchecked []report.Unchecked) {
	for _, c := range components {
		switch state := c.state(); {
		case state == suppressed || c.Envelope():
		case state != resolved:
			unchecked = append(unchecked, report.Unchecked{Name: c.InstanceName, FileName: c.fileName(), Why: state})
		case c.isAssembly():
			below, skipped := partsIn(c.children())
			parts, unchecked = append(parts, below...), append(unchecked, skipped...)
		default:
			parts = append(parts, c)
		}
	}
	return parts, unchecked
}

func (i ComponentHandle) info() report.ComponentInfo {
	return report.ComponentInfo{Name: i.InstanceName, FileName: i.fileName(), Configuration: i.Configuration(), State: i.state()}
}

var DesignInfo = Op[None, report.Design]{Terms{"design_info", guard.Free, AnyTarget}, func(s *Session, _ None) (report.Design, error) {
	d := s.Target
	out := report.Design{Opened: s.opened(!s.borrowed()), Configurations: append([]string{}, d.ConfigurationNames()...),
		Components: []report.ComponentInfo{}, Bodies: []string{}}
	for f := range d.Features() {
		out.Features = append(out.Features, featureInfo(f))
	}
	switch d.Kind() {
	case sldworks.Part:
		out.Material = materialOf(d.Doc, out.Configuration)
		if !s.couldRead("the bodies", func() { out.Bodies = bodyNames(d.Doc) }) {
			out.Bodies = nil
		}
	case sldworks.Assembly:
		components, err := TopLevel(d)
		for _, c := range components {
			out.Components = append(out.Components, c.info())
		}
		return out, err
	}
	return out, nil
}}

func bodyNames(part sldworks.Doc) []string {
	names := []string{}
	for _, body := range part.Bodies() {
		names = append(names, body.Name())
	}
	return names
}

func materialOf(part sldworks.Doc, configuration string) *string {
	if name, _ := part.Material(configuration); name != "" {
		return &name
	}
	return nil
}

type AddComponentArgs struct {
	script.Source
	script.Pose
}

type ComponentAdded struct {
	report.Answer
	Component      report.ComponentInfo `json:"component"`
	PositionMm     [3]float64           `json:"positionMm" doc:"of the component's origin"`
	ComponentCount int                  `json:"componentCount" doc:"at the top level"`
}

var AddComponent = Op[AddComponentArgs, ComponentAdded]{Terms{"add_component", guard.Modify, OpenTarget}, addComponent}

func addComponent(s *Session, in AddComponentArgs) (out ComponentAdded, err error) {
	if _, err := s.RequireKind(sldworks.Assembly); err != nil {
		return out, err
	}
	child, err := s.Borrow(in.Path)
	if err != nil {
		return out, err
	}
	if err := child.RequireConfiguration(in.Configuration); err != nil {
		return out, err
	}
	if err := s.ActivateTarget(); err != nil {
		return out, err
	}
	if err := s.Begin(guard.Modify); err != nil {
		return out, err
	}
	added, err := s.Insert(child, in.Configuration)
	if err != nil {
		return out, err
	}
	out.ComponentCount = s.Target.ComponentCount()
	err = s.Place(added, in.Transform())
	out.Component, out.PositionMm = instanceOf(added).info(), sldworks.RoundPoint(added.Placement().Origin)
	return out, err
}

// Insert adds a document that is in memory to the Target, which must be active.
func (s *Session) Insert(child Document, configuration string) (sldworks.Component, error) {
	before := s.Target.ComponentCount()
	added := s.Target.AddComponent(child.Identity.Path, configuration)
	if !added.Exists() || s.Target.ComponentCount() != before+1 {
		return added, NoEffect("%s was not added to %s", child.Identity.Title, s.Target.Identity.Title)
	}
	if got := added.Configuration(); configuration != "" && !strings.EqualFold(got, configuration) {
		return added, NoEffect("%s was added, but in configuration %q", added.Name(), got)
	}
	return added, nil
}

func (s *Session) Place(c sldworks.Component, want sldworks.Transform) error {
	s.App.Place(c, want)
	if !SamePlace(c.Placement(), want) && c.Fixed() { // some releases move only a component that floats
		s.Target.Fix(c, false)
		s.App.Place(c, want)
		s.Target.Fix(c, true)
		if !c.Fixed() {
			return NoEffect("%s could not be fixed again after it was moved", c.Name())
		}
	}
	if got := c.Placement(); !SamePlace(got, want) {
		return NoEffect("%s is at %v, and not as it was put", c.Name(), sldworks.RoundPoint(got.Origin))
	}
	return nil
}

func SamePlace(a, b sldworks.Transform) bool {
	const arm = 100 // turns an error of angle into one of length
	for i := range a.Axes {
		if a.Axes[i].Minus(b.Axes[i]).Length()*arm > selector.Tolerance {
			return false
		}
	}
	return a.Origin.Minus(b.Origin).Length() < selector.Tolerance
}
