// Package inspect answers questions about the shapes of a design: its bodies, masses and clashes, and all that a review shows.
package inspect

import (
	"context"
	"fmt"
	"path/filepath"

	"deskhand/internal/bridge/verb"
	"deskhand/internal/cad/design"
	"deskhand/internal/cad/format/step"
	"deskhand/internal/cad/project"
	"deskhand/internal/cad/report"
	"deskhand/internal/cad/scene"
)

// What Load is asked for.
var (
	ForFigures  = scene.Needs{}
	ForViewing  = scene.Needs{Triangles: scene.ForViewing}
	ForPictures = scene.Needs{Triangles: scene.ForViewing, Colors: true}
)

// Design is a design with its shapes in place: as its files have it, unless SOLIDWORKS answered.
type Design struct {
	*scene.Scene
	Project   *project.Project
	Structure *design.Design
	// InMemory is SOLIDWORKS's answer, and Unentered the subassemblies that it has not loaded.
	InMemory  report.Answer
	Unentered []report.Unchecked
}

func (s Design) Answer(warnings ...string) report.Answer {
	if s.InMemory.Source != "" {
		return report.Answer{Source: s.InMemory.Source, DocumentName: s.InMemory.DocumentName, Warnings: append(s.Warnings, warnings...)}
	}
	basis := "exact bodies of configuration %s"
	if !s.IsExact() {
		basis = "configuration %s, not all from exact bodies: some is from display meshes, or unknown"
	}
	return report.Answer{
		Source: report.FromFile, DocumentName: filepath.Base(s.Root.Model.File.Path), Warnings: append(s.Warnings, warnings...),
		Basis: fmt.Sprintf(basis, s.Root.Model.Configuration), Exact: new(s.IsExact()),
	}
}

// Load reads a design and its shapes from files.
func Load(ctx context.Context, proj *project.Project, path, configuration string, needs scene.Needs) (Design, error) {
	if step.IsName(path) {
		return Design{}, verb.Fail(design.CodeUnsupportedFile, "%s is a STEP file, whose shapes swx does not read", path).
			WithHint("bom and compare read its product tree.")
	}
	structure, err := proj.Load(ctx, path, configuration)
	if err != nil {
		return Design{}, err
	}
	placed, err := scene.Load(ctx, proj, structure, needs)
	return Design{Scene: placed, Project: proj, Structure: structure}, err
}

// Usable keeps the parts that have no reason against them, and reports the others.
func Usable(parts []*scene.Node, against func(*scene.Node) string) (kept []*scene.Node, unchecked []report.Unchecked) {
	unchecked = []report.Unchecked{}
	for _, part := range parts {
		if why := against(part); why != "" {
			unchecked = append(unchecked, report.Unchecked{Name: part.Name, FileName: part.Model.File.Name, Why: why})
		} else {
			kept = append(kept, part)
		}
	}
	return kept, unchecked
}

// SelectParts gives the parts within the components that the patterns name, each once.
func (s Design) SelectParts(patterns ...string) (parts []*scene.Node, err error) {
	seen := map[*scene.Node]bool{}
	for _, pattern := range patterns {
		components, err := s.Select(pattern)
		if err != nil {
			return nil, err
		}
		for _, component := range components {
			for _, part := range component.Parts() {
				if !seen[part] {
					seen[part], parts = true, append(parts, part)
				}
			}
		}
	}
	return parts, nil
}

func NoShape(name string, omitted []report.Unchecked) error {
	why, hint := "it shows no body", "inspect_bodies lists hidden bodies too."
	if len(omitted) > 0 {
		why = omitted[0].FileName + ": " + omitted[0].Why
		hint = "searchPaths finds missing files. A configuration's shape is stored once it has been activated and saved in SOLIDWORKS."
	}
	return verb.Fail(design.CodeNoMesh, "%s has no shape to use (%s)", name, why).WithHint(hint)
}

// WithShapes reads the figures of a design whose structure is already loaded.
func WithShapes(ctx context.Context, proj *project.Project, structure *design.Design) (Design, error) {
	placed, err := scene.Load(ctx, proj, structure, ForFigures)
	return Design{Scene: placed, Project: proj, Structure: structure}, err
}
