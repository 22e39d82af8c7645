package live

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"deskhand/internal/bridge/verb"
	"deskhand/internal/swx/script"
	"deskhand/internal/swx/sldworks"
)

func (m *modeller) flange(a script.Flange) error {
	toSketch := m.Target.Feature(a.Sketch).FromModel()
	// Neither of the API's directions is documented, so the result is held to its closed form.
	right := func(made bulk) bool {
		centre := toSketch.Apply(made.centroid())
		if a.Depth == 0 {
			return math.Abs(centre[2]-a.Thickness/2) < slack
		}
		return math.Abs(made.volume/(a.Section*a.Depth)-1) < 1e-4 && centre.Minus(a.Centre.Plus(sldworks.Vector{2: a.Depth / 2})).Length() < slack
	}
	for way := range 4 {
		a.OtherSide, a.Reverse = way%2 == 1, way >= 2
		m.Target.BaseFlange(m.Target.Feature(a.Sketch), a.Flange)
		added := keep(m.added(), func(f sldworks.Feature) bool { return !m.known[f.ID()] })
		i := slices.IndexFunc(added, func(f sldworks.Feature) bool { return f.Type() == sldworks.BaseFlangeType })
		now := m.measure()
		if i < 0 || changed(m.solid.volume, now.volume) <= 0 {
			return errors.New("the base flange added no material: its profile crosses itself, or the part has a solid already")
		}
		if right(now.plus(-1, m.solid)) {
			m.solid = now
			return m.adoptFlange(added, added[i], a)
		}
		for _, name := range slices.Backward(featureNames(added)) {
			if f := m.Target.Feature(name); f.Exists() {
				m.Target.Delete(f)
			}
		}
	}
	return errors.New("the base flange does not have the thickness and the place that were asked for")
}

func featureNames(all []sldworks.Feature) (names []string) {
	for _, f := range all {
		names = append(names, f.Name())
	}
	return names
}

// adoptFlange leaves the thickness and the radius under SOLIDWORKS's names, by which its own equations link them.
func (m *modeller) adoptFlange(added []sldworks.Feature, flange sldworks.Feature, a script.Flange) error {
	if flange.SetName(a.Name); flange.Name() != a.Name {
		return fmt.Errorf("the feature could not be named %q", a.Name)
	}
	if a.Depth > 0 {
		if err := m.nameSizes(flange, a.Name, size{"depth", sldworks.Length, script.Value{Amount: a.Depth}}); err != nil {
			return err
		}
	}
	for _, f := range added {
		m.known[f.ID()] = true
		for _, d := range f.Dimensions() {
			if full := d.Name(); strings.HasSuffix(full, "@"+f.Name()) && !d.Driven() && !slices.Contains(m.named, full) {
				m.named = append(m.named, full)
			}
		}
	}
	return nil
}

func isFlat(path string) bool {
	return slices.Contains([]string{".dxf", ".dwg"}, strings.ToLower(filepath.Ext(path)))
}

// flatPatterns has one for each sheet-metal body of a part.
func flatPatterns(d Document) []sldworks.Feature {
	if d.Kind() != sldworks.Part {
		return nil
	}
	return keep(slices.Collect(d.Features()), func(f sldworks.Feature) bool { return f.Type() == sldworks.FlatPatternType })
}

func notSheetMetal(d Document) error {
	return verb.Fail(CodeExportFailed, "%s is neither a drawing nor a sheet-metal part, so it has no DXF or DWG", d.Identity.Title).
		WithHint("create_drawing makes a drawing of it, which can be exported.")
}

// flatPattern unfolds the Target for a moment, which counts as a change to it.
func (s *Session) flatPattern(path string) error {
	patterns := flatPatterns(s.Target)
	if len(patterns) == 0 {
		return notSheetMetal(s.Target)
	}
	if !s.Target.ExportFlatPattern(path, patterns) {
		return verb.Fail(CodeExportFailed, "SOLIDWORKS could not unfold the part").WithHint("get_features shows whether its flat pattern has an error.")
	}
	return nil
}

// flatPatternOfCopy leaves the Target unchanged, and works for one that has no file.
func (s *Session) flatPatternOfCopy(path string) error {
	original := s.Target
	if len(flatPatterns(original)) == 0 {
		return notSheetMetal(original)
	}
	defer func() { s.Target = original }()
	if err := s.aimAtCopy(filepath.Base(path), sldworks.Part, OpenArgs{}, original.SaveCopy); err != nil {
		return err
	}
	if err := s.takeOver(); err != nil {
		return err
	}
	return s.exportTo(path, ExportArgs{})
}
