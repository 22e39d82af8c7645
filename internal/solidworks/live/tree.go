package live

import (
	"cmp"
	"slices"
	"strings"

	"deskhand/internal/cad/report"
	"deskhand/internal/solidworks/guard"
	"deskhand/internal/solidworks/sldworks"
)

// Features lists the top of the tree with the mates, and without the entries that stand for components.
func Features(doc sldworks.Doc) (all []sldworks.Feature) {
	assembly := doc.Kind() == sldworks.Assembly
	for f := range doc.Features() {
		if !assembly {
			all = append(all, f)
		} else if kind := f.Type(); kind == sldworks.MateGroupType {
			all = append(append(all, f), f.Children()...)
		} else if !sldworks.IsComponentType(kind) {
			all = append(all, f)
		}
	}
	return all
}

func FeatureNames(all []sldworks.Feature) (names []string) {
	for _, f := range all {
		names = append(names, f.Name())
	}
	return names
}

func FindFeature(doc sldworks.Doc, name string) sldworks.Feature {
	if doc.Kind() == sldworks.Part {
		return doc.Feature(name)
	}
	all := Features(doc)
	if i := slices.IndexFunc(all, func(f sldworks.Feature) bool { return strings.EqualFold(f.Name(), name) }); i >= 0 {
		return all[i]
	}
	return doc.NoFeature()
}

func problemOf(f sldworks.Feature) *report.Problem {
	if code, warning := f.ErrorCode(); code != 0 {
		return &report.Problem{Code: code, Cause: sldworks.Explain(code), Warning: warning}
	}
	return nil
}

func featureInfo(f sldworks.Feature) report.FeatureInfo {
	return report.FeatureInfo{Name: f.Name(), Type: f.Type()}
}

// GetFeatures rebuilds nothing.
var GetFeatures = Op[None, report.Tree]{Terms{"features", guard.Free, AnyTarget}, func(s *Session, _ None) (out report.Tree, err error) {
	kind, err := s.RequireKind(sldworks.Part, sldworks.Assembly)
	if err != nil {
		return out, err
	}
	branch := func(f sldworks.Feature, level int) report.TreeItem {
		return report.TreeItem{FeatureInfo: featureInfo(f), Level: level, Suppressed: new(f.Suppressed("")), Problem: problemOf(f)}
	}
	for f := range s.Target.Features() {
		top := branch(f, 0)
		out.Features = append(out.Features, top)
		if sldworks.IsComponentType(top.Type) {
			continue
		}
		for _, child := range f.Children() {
			// The API lists an absorbed sketch at the top as well.
			name := child.Name()
			out.Features = slices.DeleteFunc(out.Features, func(b report.TreeItem) bool { return b.Level == 0 && b.Name == name })
			out.Features = append(out.Features, branch(child, 1))
		}
	}
	out.OK = new(s.requireSound() == nil && !slices.ContainsFunc(out.Features, func(b report.TreeItem) bool {
		return b.Problem != nil && !b.Problem.Warning
	}))
	if kind == sldworks.Assembly {
		out.Assembly, err = ArrangementOf(s.Target)
	}
	return out, err
}}

func ArrangementOf(d Document) (*report.Arrangement, error) {
	out := &report.Arrangement{Components: []report.Arranged{}, Mates: []report.MateInfo{}, Unconstrained: []string{}}
	components, err := TopLevel(d)
	for _, c := range components {
		entry := report.Arranged{ComponentInfo: c.info()}
		if c.LoadState != sldworks.Suppressed {
			at, constraint := c.Placement(), "fixed"
			if !c.Fixed() {
				constraint = c.Constraint()
			}
			entry.PositionMm, entry.Rotation = new(sldworks.RoundPoint(at.Origin)), new(at.Pose().Angles())
			if constraint != "" {
				entry.Constraint = &constraint
			}
			if cmp.Or(constraint, "under") == "under" {
				out.Unconstrained = append(out.Unconstrained, c.InstanceName)
			}
		}
		out.Components = append(out.Components, entry)
	}
	for _, f := range mates(d.Doc) {
		out.Mates = append(out.Mates, mateInfo(f))
	}
	return out, err
}

func mateInfo(f sldworks.Feature) report.MateInfo {
	mate := f.Mate()
	kind := mate.Kind()
	info := report.MateInfo{
		Name: f.Name(), Type: kind.String(), Kind: f.Type(), Components: namesOf(instances(mate.Components())),
		Suppressed: new(f.Suppressed("")), Problem: problemOf(f),
	}
	if kind == sldworks.DistanceMate || kind == sldworks.AngleMate {
		if dimensions := f.Dimensions(); len(dimensions) > 0 {
			info.Expression = dimensionParameter(dimensions[0]).Expression
		}
	}
	return info
}

// mates leaves out the folders among them.
func mates(doc sldworks.Doc) (all []sldworks.Feature) {
	for f := range doc.Features() {
		if f.Type() == sldworks.MateGroupType {
			all = append(all, keep(f.Children(), func(f sldworks.Feature) bool { return strings.HasPrefix(f.Type(), "Mate") })...)
		}
	}
	return all
}
