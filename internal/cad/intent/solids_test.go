package intent_test

import (
	"cmp"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "deskhand/e2e/harness"
	"deskhand/internal/cad/intent"
	"deskhand/internal/cad/project"
	"deskhand/internal/cad/scene"
	"deskhand/sldfile"
)

// In millimetres. Each figure is also tried with a slip, to show how often a wrong one would agree by chance.
const tolerance, slip = 0.001, 0.37

// score tallies one kind of figure.
type score struct {
	t                       *testing.T
	agreed, unread, refuted int
	// chance counts those that agreed with a slip too.
	chance int
}

func (s *score) judge(read, agrees bool, what ...any) {
	switch {
	case !read:
		s.unread++
		s.t.Log(append([]any{"unread:"}, what...)...)
	case !agrees:
		s.refuted++
		s.t.Log(append([]any{"disagrees:"}, what...)...)
	default:
		s.agreed++
	}
}

// measure judges a figure as it was read, and again with a slip.
func (s *score) measure(read bool, agrees func(slip float64) bool, what ...any) {
	right := read && agrees(0)
	if s.judge(read, right, what...); right && agrees(slip) {
		s.chance++
	}
}

// The solids were decoded by other code from other streams, so they judge the figures independently.
// DESKHAND_MORE_FILES names a folder to try in place of the corpus.
func TestFiguresAgreeWithTheSolids(t *testing.T) {
	Long(t)
	root := cmp.Or(os.Getenv("DESKHAND_MORE_FILES"), Shared(t, "corpus"))
	scores := map[string]*score{}
	for _, kind := range []string{"depth", "hole", "thickness", "suppression", "distance", "concentric"} {
		scores[kind] = &score{t: t}
	}
	Equal(t, "the walk", filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if kind := sldfile.KindOfName(path); kind == sldfile.Part || kind == sldfile.Assembly {
			judgeFile(t, path, scores)
		}
		return err
	}), nil)
	for kind, s := range scores {
		t.Logf("%s: %d agree, %d disagree, %d unread, %d agree with a slip too", kind, s.agreed, s.refuted, s.unread, s.chance)
		if s.agreed == 0 || s.refuted > 0 || s.unread*19 > s.agreed || s.chance*10 > s.agreed {
			t.Errorf("too few figures of kind %s agree", kind)
		}
	}
}

func judgeFile(t *testing.T, path string, scores map[string]*score) {
	file, err := project.Open(path)
	if err != nil {
		return
	}
	defer file.Close()
	c, err := project.SelectConfiguration(file, path, "")
	if err != nil {
		return
	}
	proj := Must(project.NewProject(t.Context(), filepath.Dir(path), nil))
	structure, err := proj.Load(t.Context(), path, "")
	if err != nil {
		return
	}
	placed := Must(scene.Load(t.Context(), proj, structure, scene.Needs{HiddenBodies: true}))
	if file.Kind() == sldfile.Assembly {
		mates, _ := intent.Mates(file, c, Must(file.Tree()))
		for _, m := range mates {
			judgeMate(path, m, placed, scores)
		}
	} else if tree, err := file.Features(c); err == nil && placed.IsExact() {
		judgePart(path, intent.Features(tree), elementsOf(placed.Root), scores)
	}
}

func lengthsOf(features ...intent.Feature) (lengths []float64) {
	for _, f := range features {
		for _, d := range f.Dimensions {
			if value, _ := intent.ValueOf(d); value.Unit == "mm" && !d.Rounded {
				lengths = append(lengths, value.Amount)
			}
		}
	}
	return lengths
}

func judgePart(path string, features []intent.Feature, elements []element, scores map[string]*score) {
	faces := only(elements, func(e element) bool { return e.feature != 0 })
	flat := only(faces, func(e element) bool { return e.form == plane })
	apart := func(distance float64) bool {
		return anyPair(flat, flat, func(a, b element) bool { return math.Abs(gap(a, b)-distance) < tolerance })
	}
	// A later feature can move or remove an extrusion's ends, so only a part with no other is judged.
	makers := slices.DeleteFunc(slices.Clone(features), func(f intent.Feature) bool {
		return f.IsSketch || strings.HasPrefix(f.Type, "Ref") || f.Type == "CoordSys" || f.Type == "Attribute"
	})
	if len(makers) == 1 && makers[0].Type == "Extrusion" && len(makers[0].Dimensions) == 1 {
		depths := lengthsOf(makers[0])
		scores["depth"].measure(depths != nil, func(slip float64) bool { return apart(depths[0] + slip) }, path, "depth", depths)
	}
	for i, f := range features {
		own := only(faces, func(e element) bool { return e.feature == f.ID })
		if f.Suppressed != nil && *f.Suppressed && !f.IsSketch {
			scores["suppression"].judge(true, len(own) == 0, path, f.Name, "suppressed")
		}
		if slices.ContainsFunc(features[i:], func(later intent.Feature) bool { return later.Type == "Scale" }) {
			continue
		}
		if sheet := f.Details().SheetMetal; sheet != nil && len(faces) > 0 {
			scores["thickness"].measure(sheet.ThicknessMm != nil, func(slip float64) bool { return apart(*sheet.ThicknessMm + slip) },
				path, "thickness", f.Dimensions)
		}
		if bores := only(own, func(e element) bool { return e.diameter > 0 }); f.Type == "HoleWzd" && len(bores) > 0 {
			sizes := lengthsOf(features[i:min(len(features), i+1+len(f.Sketches))]...)
			scores["hole"].measure(sizes != nil, func(slip float64) bool {
				return slices.ContainsFunc(sizes, func(size float64) bool {
					return slices.ContainsFunc(bores, func(e element) bool { return math.Abs(size+slip-e.diameter) < tolerance })
				})
			}, path, f.Name, sizes, bores[0].diameter)
		}
	}
}

// sidesOf gives the elements of each thing that a mate ties. It reports false if any has no solid to judge by.
func sidesOf(m intent.Mate, placed *scene.Scene) (sides [][]element, sure bool) {
	for _, names := range append(slices.Collect(slices.Chunk(m.Components, 1)), m.Candidates...) {
		var side []element
		for _, name := range names {
			at := slices.IndexFunc(placed.Root.Children, func(n *scene.Node) bool { return n.Name == name })
			if at < 0 || slices.ContainsFunc(placed.Root.Children[at].Parts(), func(n *scene.Node) bool {
				return !n.Shape.Exact || n.Model.NewerThanParent
			}) {
				return nil, false
			}
			side = append(side, elementsOf(placed.Root.Children[at])...)
		}
		sides = append(sides, side)
	}
	return sides, true
}

func judgeMate(path string, m intent.Mate, placed *scene.Scene, scores map[string]*score) {
	if scores[m.Type] == nil || (m.Suppressed != nil && *m.Suppressed) || len(m.Stored.Sides) == 1 {
		return // the other side of the last is the assembly's own, and in no solid
	}
	sides, sure := sidesOf(m, placed)
	if !sure {
		return
	}
	value, known := intent.ValueOf(m.Stored.Value)
	// The first way of measuring that agrees is taken to be the mate's, and the slip is tried in no later one.
	type way struct {
		from, to  form
		fromSides bool
	}
	ways := []way{{plane, center, false}, {plane, line, false}, {plane, center, true}, {plane, point, false}}
	if m.Type == "concentric" {
		known, ways = true, []way{{axis, center, false}}
	}
	scores[m.Type].measure(len(sides) == 2 && known, func(slip float64) bool {
		for i, w := range ways {
			mated := func(e element) bool { return w.from <= e.form && e.form <= w.to }
			if anyPair(only(sides[0], mated), only(sides[1], mated), func(a, b element) bool {
				return isApart(a, b, value.Amount+slip, w.fromSides)
			}) {
				ways = ways[:i+1]
				return true
			}
		}
		return false
	}, path, m.Name, m.Kind, value, m.Ties())
}
