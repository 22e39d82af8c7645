package sldfile

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// storedTree is a configuration's nodes, with the dimensions' records sorted out from the features.
type storedTree struct {
	keywords map[int]*keyword
	// data is two streams, of which the second starts at resolvedAt.
	data       []byte
	resolvedAt int
	features   []node
	// held has the ids of the features that are written inside another, by its id.
	held map[int][]int
	// records are in the stream's order. Those of anyFeature are the whole stream's.
	records map[recordKey][]node
}

type recordKey struct {
	feature int
	name    string
}

const anyFeature = -1

func noFeatures(c Configuration) error {
	return fmt.Errorf("the features of configuration %s: %w", c.Name, ErrAbsent)
}

func resolvedStream(c Configuration) string {
	return fmt.Sprintf("Contents/Config-%d-ResolvedFeatures", c.ID)
}

func (f *File) storedTree(c Configuration, keywords map[int]*keyword) (*storedTree, error) {
	first, firstErr := f.optional(fmt.Sprintf("Contents/Config-%d", c.ID), MaxBulkBytes)
	resolved, resolvedErr := f.optional(resolvedStream(c), MaxBulkBytes)
	if err := cmp.Or(firstErr, resolvedErr); err != nil {
		return nil, err
	}
	if len(resolved) == 0 && f.Version() >= firstWithResolved {
		return nil, noFeatures(c)
	}
	t := &storedTree{
		keywords: keywords, data: slices.Concat(first, resolved), resolvedAt: len(first), // the tags of classes run on from one to the next
		held: map[int][]int{}, records: map[recordKey][]node{},
	}
	nodes, seen := findNodes(t.data, f.Version()), map[int]bool{}
	findStatuses(t.data, nodes, f.Version())
	nameClasses(nodes, func(n node) []string {
		traits := []string{stem(n.name)}
		if k := keywords[n.id]; k != nil {
			traits = append(traits, k.element+"/"+k.label)
		}
		return traits
	})
	for _, n := range nodes {
		if n.id == dimensionID {
			for _, key := range []recordKey{{n.holder, n.name}, {anyFeature, n.name}} {
				t.records[key] = append(t.records[key], n)
			}
		} else if keywords[n.id] != nil && !seen[n.id] {
			t.features, seen[n.id] = append(t.features, n), true
			t.held[n.holder] = append(t.held[n.holder], n.id)
		}
	}
	if !slices.ContainsFunc(t.features, func(n node) bool { return n.class == "moRefPlane_c" || t.isSketch(n.id) }) {
		return nil, noFeatures(c)
	}
	return t, nil
}

func (t *storedTree) isSketch(id int) bool { return t.keywords[id].element == "Sketch" }

// sketchesOf adds those that are written inside a feature, since the index does not always list them.
func (t *storedTree) sketchesOf(id int) []int {
	listed := t.keywords[id].sketches
	return slices.Concat(listed, slices.DeleteFunc(slices.Clone(t.held[id]), func(child int) bool {
		return !t.isSketch(child) || slices.Contains(listed, child)
	}))
}

// ownDimensions gives each feature's by its id. It leaves out what the index repeats: the dimensions of a holder and its children
// under each other, and a sketch's under each further use of it, which has a name like Sketch1<3>.
func (t *storedTree) ownDimensions() map[int][]Dimension {
	type listing struct {
		feature int
		Dimension
	}
	isStored := func(n node, d Dimension) bool { return t.records[recordKey{n.id, d.Name}] != nil }
	listed, storedInChild, ids := map[listing]bool{}, map[listing]bool{}, map[string]int{}
	for _, n := range t.features {
		ids[n.name] = n.id
		for _, d := range t.keywords[n.id].dimensions {
			if listed[listing{n.id, d}] = true; isStored(n, d) {
				storedInChild[listing{n.holder, d}] = true
			}
		}
	}
	all := map[int][]Dimension{}
	for _, n := range t.features {
		sketch, _, isUse := strings.Cut(n.name, "<")
		own := slices.DeleteFunc(slices.Clone(t.keywords[n.id].dimensions), func(d Dimension) bool {
			return !isStored(n, d) && (listed[listing{n.holder, d}] || storedInChild[listing{n.id, d}] || isUse && listed[listing{ids[sketch], d}])
		})
		slices.SortStableFunc(own, byName)
		all[n.id] = slices.CompactFunc(own, func(a, b Dimension) bool { return a.Name == b.Name })
	}
	return all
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

// callouts looks for a standard's name and the two strings after it, from each hole up to the next.
func (t *storedTree) callouts() map[int]*HoleCallout {
	holes := slices.DeleteFunc(slices.Clone(t.features), func(n node) bool { return t.keywords[n.id].element != "HoleWizard" })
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
