package swx

import (
	"context"
	"io"
	"path/filepath"
	"strings"

	"deskhand/internal/bridge/text"
	"deskhand/internal/bridge/verb"
	"deskhand/internal/cad/compare"
	"deskhand/internal/cad/inspect"
	"deskhand/internal/cad/project"
	"deskhand/internal/cad/review"
)

type reviewIn struct {
	fileArgs
	OutputPath      verb.OutputPath `json:"outputPath" arg:"positional" doc:"a new .html file; by default one in the scratch folder"`
	EarlierPath     verb.Path       `json:"earlierPath" doc:"an earlier revision, to list the changes since"`
	Columns         []string        `json:"columns" arg:"commas" doc:"custom properties to show; no others are in the page"`
	WithoutDrawings bool            `json:"withoutDrawings" doc:"leave out the parts' drawings, whose title blocks and notes show more"`
	shapeArgs
	weighing
}

func (in reviewIn) Validate() error { return requireExtension(in.OutputPath, ".html") }

type reviewOut struct {
	fileAnswer
	OutputPath string `json:"outputPath"`
	Exact      bool   `json:"exact" doc:"false if any shape is from a display mesh"`
	Clashes    int    `json:"clashesFound" doc:"among the parts that could be checked, and without likely threads"`
	Unchecked  int    `json:"uncheckedInstances"`
	Findings   int    `json:"findings"`
}

func reviewVerb() verb.Verb {
	return verb.Def[reviewIn, reviewOut]{
		Name: "review", Everyday: true, AppOptional: true, Timeout: longRead,
		Summary: "Write one HTML page to hand round: 3D view, BOM, mass, clashes, findings and changes.",
		Details: "The page works offline, and holds the parts' meshes and drawings but no local path.",
		Example: `{"filePath": "examples/sheave-block/SB-100.SLDASM", "outputPath": "review.html", "columns": ["Supplier"]}`,
		Plan:    readsFiles[reviewIn],
		Run:     runReview,
	}
}

func runReview(ctx context.Context, call *verb.Call, in reviewIn) (reviewOut, error) {
	out := reviewOut{fileAnswer: fileAnswer{fromFile, in.path()}}
	loaded, err := in.load(ctx, call, out.FilePath, inspect.ForPictures)
	if err != nil {
		return out, err
	}
	content, err := loaded.Review(ctx, in.overrides(), in.Columns)
	if in.WithoutDrawings {
		content.Drawings = nil
	}
	if err == nil && in.EarlierPath != "" {
		err = in.addChanges(ctx, call, loaded.Project, &content)
	}
	if err == nil {
		out.OutputPath, err = call.Output(in.OutputPath, loaded.Root.Model.File.Title()+".html")
	}
	if err != nil {
		return out, err
	}
	out.Exact, out.Findings = loaded.IsExact(), len(content.Findings)+len(content.Warnings)
	for _, c := range content.Clashes {
		if !c.LikelyThread {
			out.Clashes++
		}
	}
	for _, omission := range content.Unchecked {
		out.Unchecked += omission.Instances
	}
	return out, call.WriteFile(out.OutputPath, func(w io.Writer) error { return review.Write(ctx, w, content, loaded.Project.Each) })
}

// addChanges compares the design with its earlier revision.
func (in reviewIn) addChanges(ctx context.Context, call *verb.Call, proj *project.Project, content *review.Content) error {
	path := project.Spell(string(in.EarlierPath))
	earlier, err := in.load(ctx, call, path, inspect.ForViewing)
	if err != nil {
		return err
	}
	content.Earlier = strings.TrimSpace(filepath.Base(path) + " " + earlier.Root.Model.Properties.Get("Revision"))
	content.EarlierScene = earlier.Scene
	before := compare.Side{Scene: earlier.Scene, Weights: earlier.Weigh(content.Weights.Given), Open: earlier.Project.OpenFile}
	content.Changes = compare.Designs(before, compare.Side{Scene: content.Scene, Weights: content.Weights, Open: proj.OpenFile})
	return nil
}

func (out reviewOut) Print(p *text.Printer) {
	p.Line("Wrote %s: %s, %s, %s unchecked.", out.OutputPath, text.Count(out.Clashes, "clashing pair"), text.Count(out.Findings, "finding"),
		text.Count(out.Unchecked, "instance"))
}
