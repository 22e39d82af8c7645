package sldfile

import (
	"cmp"
	"slices"
)

// Feature is one entry of a feature tree, in one configuration.
type Feature struct {
	// ID lasts for the feature's life, and is what faces refer to.
	ID   int
	Name string
	// Class is the same in every language, such as "moExtrusion_c". It is "" if it could not be told.
	Class    string
	IsSketch bool
	// Suppressed is nil if it could not be read.
	Suppressed *bool
	// Sketches are the ids of those that it has absorbed.
	Sketches   []int
	Dimensions []Dimension
	// Hole is set for a hole-wizard feature that follows a standard.
	Hole *HoleCallout
	// Tapped is set if that hole has a thread, whose size is the callout's.
	Tapped bool
	// Thread is set for a cosmetic thread.
	Thread *CosmeticThread
}

// HoleCallout is what was chosen in the hole wizard. The size is only a label: its dimensions can be overridden.
type HoleCallout struct{ Standard, Type, Size string }

// FeatureTree is how a part or assembly is built in one configuration.
type FeatureTree struct {
	// Features are in the order of the tree. An assembly's components and mates are not among them.
	Features []Feature
	// LengthUnit is the document's own, in metres, or 0 if it could not be told.
	LengthUnit float64
}

// firstWithResolved is the first release that keeps most of a tree in a stream of its own.
const firstWithResolved Version = 4700

// Features gives ErrAbsent for a configuration whose features are not stored, as is common for one that is not active.
func (f *File) Features(c Configuration) (*FeatureTree, error) {
	if f.Version() >= firstWithResolved && !slices.Contains(f.Streams(), resolvedStream(c)) {
		return nil, noFeatures(c) // a part can have hundreds of those, so the index is not read for them
	}
	keywords, err := f.keywords()
	if err != nil {
		return nil, err
	}
	stored, err := f.storedTree(c, keywords)
	if err != nil {
		return nil, err
	}
	// The index displays the active configuration, so only that one's records can be checked against it.
	displayed := stored
	if !c.Active {
		configurations, err := f.Configurations()
		if err != nil {
			return nil, err
		}
		active, _ := FindConfiguration(configurations, "")
		if displayed, err = f.storedTree(active, keywords); err != nil {
			return nil, err
		}
	}
	tree := &FeatureTree{LengthUnit: f.lengthUnit(displayed)}
	callouts, dimensions := stored.callouts(), displayed.ownDimensions()
	for _, n := range stored.ordered() {
		feature := Feature{
			ID: n.id, Name: n.name, Class: n.class, IsSketch: stored.isSketch(n.id), Suppressed: n.suppressed,
			Sketches: stored.sketchesOf(n.id), Hole: callouts[n.id],
		}
		if feature.Hole != nil {
			feature.Class = cmp.Or(n.class, "moHoleWzd_c")
			feature.Tapped = isTapped(n.body, feature.Hole)
		}
		if n.class == "moCosmeticThread_c" {
			feature.Thread = cosmeticThreadIn(n.body)
		}
		for _, d := range dimensions[n.id] {
			if d = displayed.evaluate(d, feature, tree.LengthUnit); stored != displayed {
				d = stored.inOtherConfiguration(d, displayed, n.id)
			}
			feature.Dimensions = append(feature.Dimensions, d)
		}
		tree.Features = append(tree.Features, feature)
	}
	return tree, nil
}
