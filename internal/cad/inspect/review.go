package inspect

import (
	"context"
	"path/filepath"
	"slices"

	"deskhand/internal/cad/bom"
	"deskhand/internal/cad/bought"
	"deskhand/internal/cad/check"
	"deskhand/internal/cad/clash"
	"deskhand/internal/cad/design"
	"deskhand/internal/cad/review"
	"deskhand/internal/cad/scene"
)

// Review gathers all that the page shows.
func (s Design) Review(ctx context.Context, given Overrides, columns []string) (content review.Content, err error) {
	content = review.Content{Project: s.Project, Scene: s.Scene}
	if content.Weights, err = given.Weigh(s.Project, s.Scene); err != nil {
		return content, err
	}
	if content.BOM, err = bought.BOM(s.Project, s.Structure, bom.Options{Type: bom.Parts, Builds: 1}); err != nil {
		return content, err
	}
	content.Columns = content.BOM.Expand(s.Project.Settings.ColumnsUnless(columns))
	content.BOM.NoteEmpty(columns)
	var solids []*scene.Node
	solids, content.Unchecked = scene.Split(s.Parts, (*scene.Node).NotSolid)
	if content.Clashes, err = clash.Find(ctx, solids, clash.Usual, s.Project.Each); err != nil {
		return content, err
	}
	if err := s.addDrawingsAndFindings(ctx, &content); err != nil {
		return content, err
	}
	var warnings design.Warnings
	for _, warning := range slices.Concat(s.Warnings, content.BOM.Warnings, content.Weights.Warnings) {
		warnings.Add("%s", s.Project.WithoutFolders(warning))
	}
	content.Warnings = warnings
	return content, nil
}

// addDrawingsAndFindings takes those findings of the project's check that concern this design's files and their drawings.
func (s Design) addDrawingsAndFindings(ctx context.Context, content *review.Content) error {
	var paths []string
	models := map[string][]*design.Model{}
	for _, model := range design.Models(s.Structure.Root) {
		paths, models[model.File.Path] = append(paths, model.File.Path), append(models[model.File.Path], model)
	}
	drawings, _, err := s.Project.DrawingsOf(ctx, paths)
	if err != nil {
		return err
	}
	content.Drawings = map[design.Key]string{}
	for _, drawing := range drawings {
		shown, configurations := s.Project.SoleSubject(drawing)
		for _, model := range models[shown] {
			isNamesake := design.SameName(design.TitleOf(filepath.Base(drawing)), model.File.Title())
			if slices.Contains(configurations, model.Configuration) && (isNamesake || content.Drawings[model.Key()] == "") {
				content.Drawings[model.Key()] = drawing
			}
		}
	}
	report, err := check.Files(ctx, s.Project, append(paths, drawings...))
	content.Findings = report.Findings
	return err
}
