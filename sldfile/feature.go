package sldfile

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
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

// keyword is a feature as the search index lists it, with its dimensions as they were displayed.
type keyword struct {
	element, label string
	sketches       []int
	dimensions     []Dimension
}

func (f *File) keywords() (map[int]*keyword, error) {
	data, err := f.read("swXmlContents/KeyWords", MaxOtherBytes)
	if err != nil {
		return nil, err
	}
	byID, current, s := map[int]*keyword{}, new(keyword), scan(data)
	for s.next() {
		switch {
		case s.in("Keywords"):
			current = &keyword{element: s.name(), label: s.attribute("Type")}
			for id := range strings.SplitSeq(s.raw("DissectableChildren"), ",") {
				if number, err := strconv.Atoi(id); err == nil {
					current.sketches = append(current.sketches, number)
				}
			}
			if s.name() != "Configuration" && s.name() != "Reference" && s.raw("Name") != "" {
				byID[s.number("id")] = current
			}
		case s.name() == "Dimension":
			current.dimensions = append(current.dimensions, Dimension{Name: s.attribute("Name"), Displayed: s.text()})
		}
	}
	return byID, s.err()
}

// storedTree is a configuration's nodes, with the dimensions' records sorted out from the features.
type storedTree struct {
	// data is two streams, of which the second starts at resolvedAt.
	data       []byte
	resolvedAt int
	features   []node
	// records are in the stream's order. Those of anyFeature are the whole stream's.
	records map[recordKey][]node
	// heldSketches are by the id of the feature that they are written inside. The index does not always list those.
	heldSketches map[int][]int
	// ids are those of the features, by name.
	ids map[string]int
}

const anyFeature = -1

type recordKey struct {
	feature int
	name    string
}

func (f *File) storedTree(c Configuration, keywords map[int]*keyword) (*storedTree, error) {
	stream := fmt.Sprintf("Contents/Config-%d", c.ID)
	first, firstErr := f.optional(stream, MaxBulkBytes)
	resolved, resolvedErr := f.optional(stream+"-ResolvedFeatures", MaxBulkBytes)
	if err := cmp.Or(firstErr, resolvedErr); err != nil {
		return nil, err
	}
	absent := fmt.Errorf("the features of configuration %s: %w", c.Name, ErrAbsent)
	if len(resolved) == 0 && f.Version() >= 4700 { // until then all of the tree was in the first stream
		return nil, absent
	}
	data := slices.Concat(first, resolved) // the tags of classes run on from one to the next
	nodes := findNodes(data, f.Version())
	findStatuses(data, nodes, f.Version())
	nameClasses(nodes, func(n node) []string {
		traits := []string{stem(n.name)}
		if k := keywords[n.id]; k != nil {
			traits = append(traits, k.element+"/"+k.label)
		}
		return traits
	})
	tree := &storedTree{
		data: data, resolvedAt: len(first), records: map[recordKey][]node{}, heldSketches: map[int][]int{}, ids: map[string]int{},
	}
	seen := map[int]bool{}
	for _, n := range nodes {
		if n.id == dimensionID {
			for _, key := range []recordKey{{n.holder, n.name}, {anyFeature, n.name}} {
				tree.records[key] = append(tree.records[key], n)
			}
		} else if keywords[n.id] != nil && !seen[n.id] {
			tree.features, tree.ids[n.name], seen[n.id] = append(tree.features, n), n.id, true
			if keywords[n.id].element == "Sketch" && keywords[n.holder] != nil && !slices.Contains(keywords[n.holder].sketches, n.id) {
				tree.heldSketches[n.holder] = append(tree.heldSketches[n.holder], n.id)
			}
		}
	}
	if !slices.ContainsFunc(tree.features, func(n node) bool { return n.class == "moRefPlane_c" || keywords[n.id].element == "Sketch" }) {
		return nil, absent
	}
	return tree, nil
}

// ordered is the features in the order of the tree. The first stream holds a few out of turn, because
// something there refers to them. Those go where their age puts them.
func (t *storedTree) ordered() []node {
	early := slices.IndexFunc(t.features, func(n node) bool { return n.at >= t.resolvedAt })
	if early <= 0 {
		return t.features
	}
	strays := slices.SortedFunc(slices.Values(t.features[:early]), func(a, b node) int { return a.id - b.id })
	rest := t.features[early:]
	origin := slices.IndexFunc(rest, func(n node) bool { return n.class == "moOriginProfileFeature_c" })
	ordered := make([]node, 0, len(t.features))
	for i, n := range rest {
		// What stands before the origin is in no order of age, except for the planes.
		for len(strays) > 0 && strays[0].id < n.id && (i >= origin || n.class == "moRefPlane_c") {
			ordered, strays = append(ordered, strays[0]), strays[1:]
		}
		ordered = append(ordered, n)
	}
	return append(ordered, strays...)
}

// Features gives ErrAbsent for a configuration whose features are not stored, as is common for one that is not active.
func (f *File) Features(c Configuration) (*FeatureTree, error) {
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
	tree := &FeatureTree{LengthUnit: f.lengthUnit(keywords, displayed)}
	callouts := stored.callouts(keywords)
	for _, n := range stored.ordered() {
		k := keywords[n.id]
		feature := Feature{
			ID: n.id, Name: n.name, Class: n.class, IsSketch: k.element == "Sketch", Suppressed: n.suppressed,
			Sketches: slices.Concat(k.sketches, stored.heldSketches[n.id]), Hole: callouts[n.id],
		}
		if feature.Hole != nil {
			feature.Class = cmp.Or(n.class, "moHoleWzd_c")
		}
		for _, d := range displayed.ownDimensions(n, keywords) {
			if d = displayed.evaluate(d, feature, tree.LengthUnit); stored != displayed {
				d = stored.inOtherConfiguration(d, displayed, n.id)
			}
			feature.Dimensions = append(feature.Dimensions, d)
		}
		tree.Features = append(tree.Features, feature)
	}
	return tree, nil
}

// ownDimensions leaves out what the index repeats: a holder's dimensions under its children, and a sketch's under each further use
// of it, which has a name like Sketch1<3>.
func (t *storedTree) ownDimensions(n node, keywords map[int]*keyword) []Dimension {
	above := keywords[n.holder]
	if sketch, _, isUse := strings.Cut(n.name, "<"); isUse && t.ids[sketch] != 0 {
		above = keywords[t.ids[sketch]]
	}
	own := slices.DeleteFunc(slices.Clone(keywords[n.id].dimensions), func(d Dimension) bool {
		return above != nil && t.records[recordKey{n.id, d.Name}] == nil && slices.Contains(above.dimensions, d)
	})
	slices.SortStableFunc(own, byName)
	return slices.CompactFunc(own, func(a, b Dimension) bool { return a.Name == b.Name })
}

// callouts looks for a standard's name and the two strings after it, from each hole up to the next.
func (t *storedTree) callouts(keywords map[int]*keyword) map[int]*HoleCallout {
	holes := slices.DeleteFunc(slices.Clone(t.features), func(n node) bool { return keywords[n.id].element != "HoleWizard" })
	if len(holes) == 0 {
		return nil
	}
	standard := regexp.MustCompile(`(?i)^(ANSI|ISO|DIN|JIS|GB|BSI|AS|IS|KS|DME|HASCO|PCS|PEM|Progressive|Superior|Helicoil)\b`)
	found, end := map[int]*HoleCallout{}, len(t.data)
	for _, hole := range slices.Backward(holes) {
		span := t.data[hole.at:end]
		for at := range stringsIn(span) {
			in := cursor{data: span[at:]}
			name, kind, size := in.rawString(), in.rawString(), in.rawString()
			if !in.failed && len(name) < 80 && len(size) > 0 && !bytes.Contains(size, []byte(stringMark)) && standard.Match(utf16ToUTF8(name)) {
				found[hole.id] = &HoleCallout{fromUTF16(name), fromUTF16(kind), fromUTF16(size)}
				break
			}
		}
		end = hole.at
	}
	return found
}
