package swx

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"

	"deskhand/internal/bridge/text"
	"deskhand/internal/bridge/verb"
	"deskhand/internal/cad/bom"
	"deskhand/internal/cad/compare"
	"deskhand/internal/cad/design"
	"deskhand/internal/cad/inspect"
	"deskhand/internal/cad/project"
	"deskhand/internal/cad/revision"
	"deskhand/internal/cad/summary"
	"deskhand/internal/table"
	"deskhand/sldfile"
)

type compareIn struct {
	FilePath  verb.Path `json:"filePath" alias:"path" arg:"positional" doc:"a document or a folder; with since, the current folder by default"`
	OtherPath verb.Path `json:"otherPath" arg:"positional" doc:"a later revision, a folder, a drawing, a STEP file, or a CSV or XLSX list; by default the same file"`
	Since     string    `json:"since" doc:"a git revision, which is then the first side"`
	Source    string    `json:"source" enum:"file" doc:"where the answer must come from"`
	shapeArgs
	OtherConfiguration string   `json:"otherConfiguration" doc:"the second side's; by default the same as the first's if that is named, and else the active one"`
	Type               bom.Type `json:"type" enum:"parts,top" doc:"which BOM a list or STEP file is compared with; parts by default"`
	PartNumberColumn   string   `json:"partNumberColumn" doc:"a list's heading, if it cannot be found"`
	QuantityColumn     string   `json:"quantityColumn" doc:"likewise"`
	BuildQuantity      uint16   `json:"buildQuantity" doc:"how many builds the list is for"`

	OutputPath verb.OutputPath `json:"outputPath" doc:"a new .md file, for a summary with pictures"`
}

func (in compareIn) Validate() error {
	switch {
	case in.Since != "" && in.OtherPath != "":
		return errors.New("give otherPath or since, not both")
	case in.Since == "" && in.FilePath == "":
		return errors.New("give filePath, or since")
	case in.Since == "" && in.OtherPath == "" && in.OtherConfiguration == "":
		return errors.New("give otherPath, otherConfiguration or since")
	}
	return requireExtension(in.OutputPath, ".md")
}

type compareOut struct {
	fileAnswer
	OtherPath string `json:"otherPath"`
	Compared  string `json:"compared" enum:"designs,drawings,folders,quantities" doc:"between a design and a drawing, a list or a STEP file, only quantities"`
	Exact     *bool  `json:"exact,omitempty" doc:"between designs: false if any shape is from a display mesh"`
	compare.Result
	Columns  *compare.Columns     `json:"columns,omitempty" doc:"the headings that were used, for a list"`
	Since    string               `json:"since,omitempty" doc:"the commit of the first side"`
	Files    []compare.FileChange `json:"files,omitempty" doc:"between folders: the files that differ"`
	Warnings design.Warnings      `json:"warnings"`

	pictures []summary.Picture
}

func compareVerb() verb.Verb {
	return verb.Def[compareIn, compareOut]{
		Name: "compare", AppOptional: true, Timeout: longRead,
		Summary: "Tell what differs between two revisions, folders or configurations, " +
			"or between an assembly and a drawing's table or a purchasing list.",
		Details: "Between designs it compares parts, quantities, places, properties, materials, geometry, mass, features, " +
			"dimensions and mates. " +
			"Between drawings it compares sheets, views, lines, dimensions and notes. " +
			"Otherwise, with a drawing, a list or a STEP file, it compares quantities by part number.",
		Example: `{"filePath": "examples/sheave-block/SB-100.SLDASM", "otherConfiguration": "Heavy duty"}`,
		Plan:    func(in compareIn) verb.Plan { return summary.Plan(in.OutputPath) },
		Run:     runCompare,
	}
}

// comparing is one call's work.
type comparing struct {
	compareIn
	call *verb.Call
	out  compareOut
	// paths are the two sides, and projects theirs.
	paths    [2]string
	projects [2]*project.Project
	since    *revision.Checkout
}

func runCompare(ctx context.Context, call *verb.Call, in compareIn) (compareOut, error) {
	first := project.Spell(cmp.Or(string(in.FilePath), call.Caller.Dir))
	c := comparing{compareIn: in, call: call, paths: [2]string{first, project.Spell(cmp.Or(string(in.OtherPath), first))}}
	c.out = compareOut{fileAnswer: fileAnswer{fromFile, first}, OtherPath: c.paths[1], Warnings: design.Warnings{}}
	err := c.open(ctx)
	if c.since != nil {
		defer c.since.Close()
	}
	switch {
	case err != nil:
	case isFolder(c.paths[0]) != isFolder(c.paths[1]):
		err = verb.Fail(verb.CodeInvalidArguments, "a folder can be compared only with a folder")
	case isFolder(c.paths[0]):
		err = c.folders(ctx)
	case isModel(c.paths[0]) && isModel(c.paths[1]):
		c.out.Compared = "designs"
		c.out.Result, err = c.designs(ctx, c.paths[0], c.paths[1])
	case isDrawing(c.paths[0]) && isDrawing(c.paths[1]):
		err = c.drawings(ctx)
	default:
		err = c.quantities(ctx)
	}
	if err == nil && in.OutputPath != "" {
		err = c.summary().Save(ctx, call, in.OutputPath, c.projects[1].Each)
	}
	return c.out, err
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func folderOf(path string) string {
	if isFolder(path) {
		return path
	}
	return filepath.Dir(path)
}

func (c *comparing) open(ctx context.Context) (err error) {
	for side := range c.paths {
		if err = project.Exists(c.paths[side]); err == nil && c.Since != "" {
			c.paths[side], err = withoutLinks(c.paths[side])
		}
		if err == nil {
			c.projects[side], err = c.openFolder(ctx, c.call, folderOf(c.paths[side]))
		}
		if err != nil {
			return err
		}
	}
	if c.Since == "" {
		return nil
	}
	if c.since, err = revision.Open(ctx, folderOf(c.paths[1]), c.Since); err != nil {
		return err
	}
	c.out.Since, c.paths[0] = c.since.Commit, c.since.Earlier(c.paths[1])
	if c.projects[0], err = c.projects[1].Mirror(ctx, c.since.Earlier); err == nil && project.Exists(c.paths[0]) != nil {
		return verb.Fail(verb.CodeFileNotFound, "%s is not among the SOLIDWORKS files of %s", c.paths[1], c.Since).
			WithHint("Compare its folder, which also shows added and moved files.")
	}
	return err
}

func (c *comparing) folders(ctx context.Context) (err error) {
	if c.Configuration != "" || c.OtherConfiguration != "" {
		return verb.Fail(verb.CodeInvalidArguments, "a configuration belongs to one document, and not to a folder")
	}
	first, second := compare.Folder{Project: c.projects[0], Dir: c.paths[0]}, compare.Folder{Project: c.projects[1], Dir: c.paths[1]}
	isSame := func(path string) bool { return c.since != nil && !c.since.IsChanged(path) }
	c.out.Compared = "folders"
	c.out.Files, c.out.Result, err = compare.Folders(ctx, first, second, isSame, func(before, after string) (compare.Result, error) {
		return c.documents(ctx, before, after)
	})
	if paths, _ := second.Project.Documents(second.Dir); len(paths) == 0 && len(c.out.Files) == 0 {
		return verb.Fail(verb.CodeFileNotFound, "there is no SOLIDWORKS file to compare under %s", second.Dir)
	}
	for i := 0; c.since != nil && i < len(c.out.Unchecked); i++ {
		c.out.Unchecked[i] = c.since.InWorkTree(c.out.Unchecked[i])
	}
	return err
}

func (c *comparing) designs(ctx context.Context, beforePath, afterPath string) (result compare.Result, err error) {
	before, err := c.side(ctx, c.projects[0], beforePath, c.Configuration)
	if err != nil {
		return result, err
	}
	after, err := c.side(ctx, c.projects[1], afterPath, cmp.Or(c.OtherConfiguration, c.Configuration))
	if err != nil {
		return result, err
	}
	c.out.Warnings.Include(before.Scene.Warnings, after.Scene.Warnings)
	if was, is := before.Scene.Root.Model.Configuration, after.Scene.Root.Model.Configuration; was != is && c.OtherConfiguration == "" {
		c.out.Warnings.Add("The two were saved in different configurations: %s and %s. Name one to compare like with like.", was, is)
	}
	c.out.Exact = new(*cmp.Or(c.out.Exact, new(true)) && before.Scene.IsExact() && after.Scene.IsExact())
	result = compare.Designs(before, after)
	if c.OutputPath != "" && len(c.out.pictures) < summary.MaxPictures {
		c.out.pictures = append(c.out.pictures, result.Pictures(before, after)...)
	}
	return result, nil
}

func isModel(path string) bool {
	return sldfile.KindOfName(path) == sldfile.Part || sldfile.KindOfName(path) == sldfile.Assembly
}

func (c *comparing) side(ctx context.Context, proj *project.Project, path, configuration string) (compare.Side, error) {
	needs := inspect.ForViewing
	needs.AnyMesh, needs.Colors = c.AnyMesh, c.OutputPath != ""
	loaded, err := inspect.Load(ctx, proj, path, configuration, needs)
	if err != nil {
		return compare.Side{}, err
	}
	weights, err := inspect.Overrides{}.Weigh(proj, loaded.Scene)
	return compare.Side{Scene: loaded.Scene, Weights: weights, Open: proj.OpenFile}, err
}

func (out compareOut) table() table.Table {
	t := table.Table{Header: []string{"Change", "Part", "", "First", "Second", "File"}}
	if out.Compared != "folders" {
		t.Header = t.Header[:len(t.Header)-1]
	}
	for _, change := range out.Changes {
		before, after := design.OrBlank(change.Before), design.OrBlank(change.After)
		row := table.Texts(string(change.Kind), change.PartNumber, change.Detail, before, after, change.File)
		t.Rows = append(t.Rows, row[:len(t.Header)])
	}
	return t
}

func (out compareOut) verdict() string {
	switch {
	case len(out.Changes) > 0:
		return text.Count(len(out.Changes), "difference") + "."
	case out.IdenticalKnown && out.Compared == "quantities":
		return "No difference in quantities. Nothing else was compared."
	case out.IdenticalKnown && len(out.Files) > 0:
		return "No difference, though " + text.Count(len(out.Files), "file") + " had been saved again."
	case out.IdenticalKnown:
		return "No difference."
	}
	return "No difference was found, but not everything could be compared."
}

func (c *comparing) summary() summary.Summary {
	s := summary.Summary{
		Title: "Changes in " + filepath.Base(c.paths[1]), Verdict: c.out.verdict(), Table: c.out.table(), Pictures: c.out.pictures,
	}
	if c.Since != "" {
		s.Title += " since " + c.Since
	}
	for _, unchecked := range c.out.Unchecked {
		s.Table.Notes = append(s.Table.Notes, "Not compared: "+c.projects[0].WithoutFolders(c.projects[1].WithoutFolders(unchecked)))
	}
	return s
}

func (out compareOut) Print(p *text.Printer) {
	if len(out.Changes) > 0 {
		out.table().Print(p)
		p.Line("")
	}
	p.Line("%s", out.verdict())
	for _, unchecked := range out.Unchecked {
		p.Note("Not compared: %s", unchecked)
	}
	printWarnings(p, out.Warnings)
}
