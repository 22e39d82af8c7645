package release

import (
	"context"
	"maps"
	"slices"
	"strings"

	"deskhand/internal/bridge/verb"
	"deskhand/internal/cad/bom"
	"deskhand/internal/cad/bought"
	"deskhand/internal/cad/design"
	"deskhand/internal/cad/inspect"
	"deskhand/internal/cad/scene"
)

// withheld is all that a filter keeps out of a release: parts, and the assemblies that hold any of them.
// The package goes to one supplier, so not even their names may be in it. The zero value is nothing.
type withheld struct {
	models map[design.Key]bool
	// paths are those of the files with no released configuration.
	paths map[string]bool
	// names are folded.
	names []string
}

func (w withheld) has(model *design.Model) bool { return w.models[model.Key()] }

func (w withheld) hasFile(path string) bool { return w.paths[path] }

func (w withheld) isNamedIn(text string) bool {
	text = design.Fold(text)
	return slices.ContainsFunc(w.names, func(name string) bool { return strings.Contains(text, name) })
}

// rejects is false for a part that the filter cannot be applied to, which is reported as left out.
func (r *run) rejects(row *bom.Row) bool {
	if row.PropertiesKnown {
		return !r.in.Filter.Accepts(row.Get)
	}
	return r.rejectedByName(row)
}

// rejectedByName applies what it can of the filter to a part whose file cannot be read.
func (r *run) rejectedByName(row *bom.Row) bool {
	byName := maps.Clone(r.in.Filter)
	maps.DeleteFunc(byName, func(field string, _ design.Patterns) bool {
		return !strings.EqualFold(field, "fileName") && !strings.EqualFold(field, "partNumber")
	})
	return !byName.Accepts(row.Get)
}

// applyFilter works out what is withheld.
func (r *run) applyFilter() error {
	released := map[design.Key]bool{}
	for _, row := range r.bom.Rows {
		if r.rejects(row) {
			r.filteredOut = append(r.filteredOut, row.PartNumber)
		} else if row.PropertiesKnown || len(r.in.Filter) == 0 {
			for _, model := range design.Models(row.Model) {
				released[model.Key()] = true
			}
		}
	}
	if len(r.filteredOut) == len(r.bom.Rows) {
		return verb.Fail(verb.CodeInvalidArguments, "%s has no part to release: %d are in its BOM, and the filter keeps back %d",
			r.Design, len(r.bom.Rows), len(r.filteredOut)).WithHint("bom takes the same filter, and shows each part's properties.")
	}
	if !slices.ContainsFunc(r.bom.Rows, func(row *bom.Row) bool { return !released[row.Model.Key()] }) {
		return nil
	}
	w := withheld{models: map[design.Key]bool{}, paths: map[string]bool{}}
	var shown []string // the files and part numbers that the release names anyway
	childrenFirst := design.Models(r.Structure.Root)
	slices.Reverse(childrenFirst)
	for _, model := range childrenFirst {
		holdsWithheld := slices.ContainsFunc(model.Components, func(c design.Instance) bool { return !c.Suppressed && w.has(c.Model) })
		if !released[model.Key()] && (holdsWithheld || !model.IsAssembly()) {
			w.models[model.Key()], w.paths[model.File.Path] = true, true
			w.names = append(w.names, design.Fold(model.File.Title()), design.Fold(model.PartNumber))
		}
	}
	for _, model := range childrenFirst {
		if !w.has(model) {
			delete(w.paths, model.File.Path)
		}
		if released[model.Key()] || model == r.Structure.Root {
			shown = append(shown, design.Fold(model.File.Title()), design.Fold(model.PartNumber))
		}
	}
	w.names = slices.DeleteFunc(w.names, func(name string) bool { return slices.Contains(shown, name) })
	r.withheld, r.shared = w, r.Structure.Only(func(model *design.Model) bool { return released[model.Key()] })
	return nil
}

// sharedContent gives the BOM and the scene that may go into the package.
func (r *run) sharedContent(ctx context.Context) (*bom.BOM, inspect.Design, error) {
	if r.shared == nil {
		return r.bom, r.shapes, nil
	}
	r.shared.Warnings = r.Warnings
	list, err := bought.BOM(r.Project, r.shared, bomOptions)
	if err != nil {
		return nil, inspect.Design{}, err
	}
	placed, err := scene.Load(ctx, r.Project, r.shared, inspect.ForPictures)
	return list, inspect.Design{Scene: placed, Project: r.Project, Structure: r.shared}, err
}

// sharedLeftOut is LeftOut for the manifest, which names nothing that the filter has not accepted.
func (r *run) sharedLeftOut() []LeftOut {
	shared := slices.Clone(r.LeftOut)
	for i, l := range shared {
		if r.shared != nil && (!l.isReleased || r.withheld.isNamedIn(l.Why)) {
			shared[i] = LeftOut{Kinds: l.Kinds, Source: "", Why: "the reply to the release says what this is, and why"}
			if l.isReleased {
				shared[i].Source, shared[i].Configuration = l.Source, l.Configuration
			}
		}
	}
	return shared
}
