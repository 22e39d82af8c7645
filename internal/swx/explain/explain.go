// Package explain answers from a saved file about its features, parameters and configurations.
package explain

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strconv"

	"deskhand/internal/bridge/verb"
	"deskhand/internal/cad/design"
	"deskhand/internal/cad/intent"
	"deskhand/internal/cad/mesh"
	"deskhand/internal/cad/parasolid"
	"deskhand/internal/cad/project"
	"deskhand/internal/cad/report"
	"deskhand/sldfile"
)

// Document is a part or assembly in one configuration.
type Document struct {
	file          *sldfile.File
	path          string
	configuration sldfile.Configuration
	// tree is nil for a part.
	tree     *sldfile.Tree
	warnings design.Warnings
	// unstored has the names of the configurations that lack something, by what that is.
	unstored map[string][]string
}

// Open takes "" for the configuration that was active.
func Open(path, configuration string) (*Document, error) {
	file, err := project.Open(path)
	if err != nil {
		return nil, err
	}
	d := &Document{file: file, path: path, unstored: map[string][]string{}}
	switch file.Kind() {
	case sldfile.Drawing:
		err = verb.Fail(design.CodeUnsupportedFile, "%s is a drawing, and a part or assembly is needed", path).
			WithHint("references lists the models that it shows.")
	case sldfile.Assembly:
		d.tree, err = file.Tree()
	case sldfile.Part:
	}
	if err == nil {
		d.configuration, err = project.SelectConfiguration(file, path, configuration)
	}
	if err != nil {
		file.Close()
		return nil, project.Explain(path, err)
	}
	return d, nil
}

// Close releases the file.
func (d *Document) Close() { d.file.Close() }

// Answer has the warnings of what has been asked so far.
func (d *Document) Answer(warnings ...string) report.Answer {
	for _, what := range slices.Sorted(maps.Keys(d.unstored)) {
		d.warnings.Add("The %s of configuration %s are not stored in the file, or not in a form that swx reads.",
			what, design.Some(d.unstored[what]))
	}
	return report.Answer{
		Source: report.FromFile, DocumentName: filepath.Base(d.path), Basis: "configuration " + d.configuration.Name + ", as last saved",
		Warnings: append(d.warnings, warnings...),
	}
}

// unlessAbsent turns what the file does not hold into a warning, and leaves damage an error.
func (d *Document) unlessAbsent(err error, what string, c sldfile.Configuration) error {
	if errors.Is(err, sldfile.ErrAbsent) {
		d.unstored[what] = append(d.unstored[what], c.Name)
		return nil
	}
	return project.Explain(d.path, err)
}

// features gives nil if they are not stored.
func (d *Document) features(c sldfile.Configuration) (features []intent.Feature, lengthUnit float64, err error) {
	tree, err := d.file.Features(c)
	if err != nil {
		return nil, 0, d.unlessAbsent(err, "features and dimensions", c)
	}
	return intent.Features(tree), tree.LengthUnit, nil
}

// mates gives nil for a part, and if they are not stored.
func (d *Document) mates(c sldfile.Configuration) ([]intent.Mate, error) {
	if d.tree == nil {
		return nil, nil
	}
	mates, err := intent.Mates(d.file, c, d.tree)
	return mates, d.unlessAbsent(err, "mates", c)
}

func (d *Document) components(c sldfile.Configuration) []sldfile.Component {
	if d.tree == nil || d.tree.Root(c.Name) == nil {
		return nil
	}
	return d.tree.Root(c.Name).Components
}

func infoOf(c sldfile.Component) report.ComponentInfo {
	info := report.ComponentInfo{Name: c.Name, FileName: c.Model.File.Name(), Configuration: c.Model.Configuration.Name, State: "unsuppressed"}
	if c.Suppressed {
		info.State = "suppressed"
	}
	return info
}

// Features leaves unknown what takes a rebuild to know: errors, and what can still move.
func (d *Document) Features() (out report.Tree, err error) {
	features, _, err := d.features(d.configuration)
	if err != nil {
		return out, err
	}
	for _, f := range features {
		item := report.TreeItem{FeatureInfo: report.FeatureInfo{Name: f.Name, Type: f.Type}, Suppressed: f.Suppressed, Details: f.Details()}
		if f.Absorbed {
			item.Level = 1
		}
		out.Features = append(out.Features, item)
	}
	if d.tree == nil {
		return out, nil
	}
	out.Assembly = &report.Arrangement{Components: []report.Arranged{}}
	for _, c := range d.components(d.configuration) {
		arranged := report.Arranged{ComponentInfo: infoOf(c)}
		if pose, placed := mesh.PoseOf(c.Transform); placed && !c.Suppressed {
			arranged.PositionMm, arranged.Rotation = new(pose.Origin.Rounded()), new(pose.Angles())
		}
		out.Assembly.Components = append(out.Assembly.Components, arranged)
	}
	mates, err := d.mates(d.configuration)
	if mates != nil {
		out.Assembly.Mates = make([]report.MateInfo, len(mates))
	}
	for i, m := range mates {
		out.Assembly.Mates[i] = m.MateInfo
	}
	return out, err
}

// Design describes the document as a whole.
func (d *Document) Design(ctx context.Context) (out report.Design, err error) {
	configurations, configurationsErr := d.file.Configurations()
	materials, materialsErr := d.file.Materials()
	features, unit, featuresErr := d.features(d.configuration)
	if err := cmp.Or(configurationsErr, materialsErr, featuresErr); err != nil {
		return out, project.Explain(d.path, err)
	}
	out.Opened = report.Opened{
		Type: string(d.file.Kind()), FilePath: d.path, ReadOnly: true, Configuration: d.configuration.Name,
		Units: cmp.Or(map[float64]string{1e-3: "mm", 1e-2: "cm", 1: "m", 0.0254: "in", 0.3048: "ft", 1e-6: "um", 0: "unknown"}[unit], "other"),
	}
	for _, c := range configurations {
		out.Configurations = append(out.Configurations, c.Name)
	}
	for _, f := range features {
		out.Features = append(out.Features, report.FeatureInfo{Name: f.Name, Type: f.Type})
	}
	out.Components, out.Bodies = []report.ComponentInfo{}, []string{}
	for _, c := range d.components(d.configuration) {
		out.Components = append(out.Components, infoOf(c))
	}
	if d.tree != nil {
		return out, nil
	}
	if material, assigned := materials[d.configuration.Name]; assigned {
		out.Material = &material.Name
	}
	bodies, err := parasolid.Read(ctx, d.file, d.configuration)
	if err != nil {
		out.Bodies = nil
		d.warnings.Add("The bodies could not be read: %v.", err)
	}
	for i, body := range bodies {
		out.Bodies = append(out.Bodies, cmp.Or(body.Name, "Body"+strconv.Itoa(i+1)))
	}
	return out, ctx.Err()
}
