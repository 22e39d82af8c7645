package swx

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"deskhand/internal/bridge/verb"
	"deskhand/internal/cad/bom"
	"deskhand/internal/cad/bought"
	"deskhand/internal/cad/design"
	"deskhand/internal/cad/format/step"
	"deskhand/internal/cad/inspect"
	"deskhand/internal/cad/project"
	"deskhand/internal/solidworks/client"
	"deskhand/internal/solidworks/codes"
	"deskhand/internal/solidworks/live"
	"deskhand/internal/solidworks/loaded"
	"deskhand/sldfile"
)

const maxBuildQuantity = 1_000_000

type bomIn struct {
	fileOrLive
	Configuration string   `json:"configuration" doc:"by default the one that was active"`
	Type          bom.Type `json:"type" enum:"parts,top,indented" doc:"parts (the default) sums all levels; top stops at sub-assemblies; indented is the whole tree"`
	searchArgs
	Columns       []string      `json:"columns" arg:"commas" doc:"custom properties to add as columns; * adds them all"`
	Filter        design.Filter `json:"filter" doc:"keep rows whose property has this value; * and ? are wildcards, a leading ! negates, and several values for one property mean any of them"`
	GroupBy       string        `json:"groupBy" doc:"sort the rows into groups by this property"`
	BuildQuantity *int          `json:"buildQuantity" doc:"how many are to be built; multiplies every quantity"`
	OpenBought    bool          `json:"openBought" doc:"list what is inside bought sub-assemblies, as SOLIDWORKS does"`
	CutLists      bool          `json:"cutLists" doc:"list the cut-list items of weldments and sheet-metal parts, and total the lengths by profile"`
	Mass          bool          `json:"mass" doc:"from a file: add mass columns, from each part's shape and material"`
	Stock         bool          `json:"stock" doc:"from a file: add the form and size of the material of each part to make"`
	weighing
	Table      *int            `json:"table" doc:"which of a drawing's BOM tables, from 1"`
	Format     string          `json:"format" enum:"table,json,csv,markdown,md,xlsx" doc:"by default that of outputPath's extension; with no outputPath, csv and markdown come back as content"`
	OutputPath verb.OutputPath `json:"outputPath" doc:"a new .csv, .xlsx, .md, .json or .txt file"`
	Thumbnails bool            `json:"thumbnails" doc:"put each part's picture in an xlsx workbook"`
}

func (in *bomIn) Validate() (err error) {
	if err := in.fileOrLive.Validate(); err != nil {
		return err
	}
	if n := in.BuildQuantity; n != nil && (*n < 1 || *n > maxBuildQuantity) {
		return fmt.Errorf("buildQuantity must be from 1 to %d", maxBuildQuantity)
	}
	if in.Format, err = tableFormat(in.Format, string(in.OutputPath)); err == nil && in.Thumbnails && in.Format != "xlsx" {
		return fmt.Errorf("thumbnails need the xlsx format, not %s", in.Format)
	}
	return err
}

func (in bomIn) options() bom.Options {
	return bom.Options{
		Type: cmp.Or(in.Type, bom.Parts), Builds: *cmp.Or(in.BuildQuantity, new(1)),
		CutLists: in.CutLists, Filter: in.Filter, GroupBy: in.GroupBy, OpensBought: in.OpenBought,
	}
}

type bomOut struct {
	fileAnswer
	Configuration *string `json:"configuration"`
	bom.BOM
	Columns      []string `json:"columns,omitempty" doc:"the properties that tables show"`
	Format       string   `json:"format"`
	OutputPath   string   `json:"outputPath,omitempty"`
	Content      string   `json:"content,omitempty" doc:"the CSV or Markdown, when there is no outputPath"`
	DocumentName string   `json:"documentName,omitempty" doc:"from SOLIDWORKS, where a document may have no file"`
}

func (sw *solidworks) bomVerb() verb.Verb {
	return verb.Def[bomIn, bomOut]{
		Name:    "bom",
		Aliases: []string{"assembly_bom"},
		Summary: "Give the bill of materials of an assembly, a STEP file or a drawing's table.",
		Details: "Rows are by file and configuration, with SOLIDWORKS's part numbers. Suppressed, excluded and envelope " +
			"components are left out; missing files are still counted. `material` is the assigned material, never a " +
			"property of that name. Read `warnings` before ordering.",
		Example:  `{"filePath": "examples/sheave-block/SB-100.SLDASM", "columns": ["Source", "Supplier"], "buildQuantity": 10}`,
		Timeout:  longRead,
		Everyday: true, AppOptional: true,
		Plan: withEffect[bomIn](verb.Read),
		Run:  sw.runBOM,
	}
}

func (sw *solidworks) runBOM(ctx context.Context, call *verb.Call, in bomIn) (bomOut, error) {
	onDisk, doubts := sw.useFile(ctx, call, in.fileOrLive)
	switch {
	case onDisk:
	case in.wantsShapes() && in.eitherWay():
		doubts = []string{"This is what was last saved, though SOLIDWORKS has the file open: masses and stock sizes come from the saved files."}
	case in.wantsShapes():
		return bomOut{}, verb.Fail(verb.CodeInvalidArguments, "mass and stock columns come from saved files").
			WithHint("physical_properties weighs an open document.")
	default:
		out, err := sw.liveBOM(ctx, call, in)
		if !in.eitherWay() || !verb.HasCode(err, codes.ConfigurationNotActive, codes.WrongDocumentType) {
			return out, err
		}
		doubts = []string{"This is what was last saved, though SOLIDWORKS has the file open: " + err.Error() + "."}
	}
	out := bomOut{fileAnswer: fileAnswer{fromFile, in.path()}}
	proj, err := in.openProject(ctx, call, out.FilePath)
	if err != nil {
		return out, err
	}
	if err := out.read(ctx, proj, in); err != nil {
		return out, err
	}
	out.Warnings = append(out.Warnings, doubts...)
	return out, out.deliver(ctx, call, proj, in)
}

// read fills in the BOM of whatever kind of file was named.
func (out *bomOut) read(ctx context.Context, proj *project.Project, in bomIn) error {
	if in.wantsShapes() && (step.IsName(out.FilePath) || sldfile.KindOfName(out.FilePath) == sldfile.Drawing) {
		return verb.Fail(verb.CodeInvalidArguments, "%s has no shapes to give mass or stock columns", out.FilePath).
			WithHint("Ask for the bom of the assembly.")
	}
	if sldfile.KindOfName(out.FilePath) == sldfile.Drawing {
		return out.readDrawing(in)
	}
	if in.Table != nil {
		return verb.Fail(verb.CodeInvalidArguments, "table chooses among a drawing's tables, and %s is no drawing", out.FilePath)
	}
	loaded, err := loadDesign(ctx, proj, out.FilePath, in.Configuration)
	if err != nil {
		return err
	}
	if err := out.build(proj, loaded, in); err != nil || !in.wantsShapes() {
		return err
	}
	shapes, err := inspect.WithShapes(ctx, proj, loaded)
	if err == nil && in.Stock {
		out.Warnings.Include(shapes.Warnings)
		err = shapes.AddStock(ctx, &out.BOM)
	}
	if err == nil && in.wantsMass() {
		err = addMasses(shapes, &out.BOM, in.weighing)
	}
	return err
}

func (out *bomOut) build(proj *project.Project, loaded *design.Design, in bomIn) error {
	made, err := bought.BOM(proj, loaded, in.options())
	if err != nil {
		return err
	}
	out.BOM = *made
	if loaded.Root.Configuration != "" {
		out.Configuration = &loaded.Root.Configuration
	}
	return nil
}

// loadDesign reads a part, an assembly or a STEP file.
func loadDesign(ctx context.Context, proj *project.Project, path, configuration string) (*design.Design, error) {
	if !step.IsName(path) {
		return proj.Load(ctx, path, configuration)
	}
	if configuration != "" {
		return nil, verb.Fail(design.CodeUnknownConfiguration, "%s is a STEP file, and those have no configurations", path).WithHint("Name none.")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, project.Explain(path, err)
	}
	defer file.Close()
	loaded, err := step.Read(ctx, file, filepath.Base(path))
	return loaded, project.Explain(path, err)
}

func (out *bomOut) readDrawing(in bomIn) error {
	file, err := project.Open(out.FilePath)
	if err != nil {
		return err
	}
	defer file.Close()
	tables, err := file.Tables()
	if err != nil {
		return project.Explain(out.FilePath, err)
	}
	tables = slices.DeleteFunc(tables, func(t sldfile.Table) bool { return t.Type != "BOM" })
	number := *cmp.Or(in.Table, new(1))
	if len(tables) == 0 {
		return verb.Fail(design.CodeNoBOMTable, "%s stores no BOM table", out.FilePath).
			WithHint("Not every release stores one. Ask for the bom of its assembly, which references names.")
	}
	if number < 1 || number > len(tables) {
		return verb.Fail(verb.CodeInvalidArguments, "table must be from 1 to %d for %s", len(tables), out.FilePath)
	}
	chosen := tables[number-1]
	made, err := bom.FromTable(chosen, in.options())
	if err != nil {
		return err
	}
	out.BOM = *made
	if len(chosen.Configurations) > 0 {
		out.Configuration = &chosen.Configurations[0]
	}
	if (in.Type != "" && in.Type != made.Type) ||
		(in.Configuration != "" && !strings.EqualFold(in.Configuration, *cmp.Or(out.Configuration, new("")))) {
		return verb.Fail(verb.CodeInvalidArguments, "the table in %s is of type %s, for %s, and a stored table cannot be made another way",
			out.FilePath, made.Type, *cmp.Or(out.Configuration, new("no stated configuration"))).
			WithHint("Leave out type and configuration, or ask for the bom of the assembly.")
	}
	if len(tables) > 1 && in.Table == nil {
		out.Warnings.Add("The drawing has %d BOM tables, and this is the first. The argument table chooses another.", len(tables))
	}
	return nil
}

func (sw *solidworks) liveBOM(ctx context.Context, call *verb.Call, in bomIn) (out bomOut, err error) {
	if in.Table != nil && !in.eitherWay() {
		return out, verb.Fail(verb.CodeInvalidArguments, "table chooses among the tables in a drawing's file, so it needs source file")
	}
	structure, err := client.Ask(ctx, sw.Client, call, live.GetStructure, in.request(), in.Configuration)
	if err != nil {
		return out, err
	}
	top := structure.Models[0]
	out.fileAnswer = fileAnswer{structure.Source, top.Path}
	proj, err := sw.projectOf(ctx, call, in.searchArgs, top.Path)
	if err != nil {
		return out, err
	}
	if err := out.build(proj, loaded.Design(ctx, proj, structure, in.CutLists), in); err != nil {
		return out, err
	}
	out.DocumentName = top.FileName
	return out, out.deliver(ctx, call, proj, in)
}
