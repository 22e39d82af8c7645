package swx

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"deskhand/internal/bridge/text"
	"deskhand/internal/bridge/verb"
	"deskhand/internal/cad/bom"
	"deskhand/internal/cad/design"
	"deskhand/internal/cad/inspect"
	"deskhand/internal/cad/project"
	"deskhand/internal/table"
)

// tableFormat settles the format from what was asked for and the destination's extension.
func tableFormat(asked, outputPath string) (string, error) {
	if asked == "md" {
		asked = "markdown"
	}
	extension := strings.ToLower(filepath.Ext(outputPath))
	implied := map[string]string{".csv": "csv", ".xlsx": "xlsx", ".md": "markdown", ".json": "json", ".txt": cmp.Or(asked, "table")}[extension]
	switch {
	case outputPath == "" && asked == "xlsx":
		return "", fmt.Errorf("the %s format needs an outputPath", asked)
	case outputPath == "" || (extension == "" && asked != ""):
		return cmp.Or(asked, "table"), nil
	case implied == "":
		return "", fmt.Errorf("outputPath must end in .csv, .xlsx, .md, .json or .txt, and %s does not", outputPath)
	case asked != "" && asked != implied:
		return "", fmt.Errorf("the format is %s, but outputPath ends in %s", asked, extension)
	}
	return implied, nil
}

// deliver puts the BOM in the form, and the place, that the caller asked for.
func (out *bomOut) deliver(ctx context.Context, call *verb.Call, proj *project.Project, in bomIn) error {
	out.Format, out.Columns = in.Format, proj.Settings.ColumnsUnless(in.Columns)
	out.NoteEmpty(in.Columns)
	if in.GroupBy != "" {
		out.Columns = append([]string{in.GroupBy}, out.Columns...)
	}
	if in.OutputPath == "" && in.Format != "csv" && in.Format != "markdown" {
		return nil
	}

	sheet, owners := out.Table(bom.Layout{Columns: out.Columns})
	if in.Thumbnails {
		sheet.Pictures = make([][]byte, len(owners))
		if err := proj.Each(ctx, "reading pictures", len(owners), func(i int) {
			if owners[i] != nil && owners[i].Model != nil {
				sheet.Pictures[i] = proj.Picture(owners[i].Model)
			}
		}); err != nil {
			return err
		}
	}
	tables := out.WithCutLengths(sheet)
	write := map[string]func(io.Writer) error{
		"csv": sheet.WriteCSV, "json": out.writeJSON, "xlsx": func(w io.Writer) error { return table.WriteWorkbook(w, tables...) },
		"markdown": func(w io.Writer) error { return table.WriteMarkdown(w, tables...) },
		"table": func(w io.Writer) error {
			buffered := bufio.NewWriter(w)
			out.printTable(&text.Printer{Out: buffered, Notes: buffered})
			return buffered.Flush()
		},
	}[in.Format]
	if in.OutputPath == "" {
		var content strings.Builder
		err := write(&content)
		out.Content = content.String()
		return err
	}
	err := call.WriteFile(string(in.OutputPath), write)
	out.OutputPath = string(in.OutputPath)
	return err
}

func (out bomOut) writeJSON(w io.Writer) error {
	encoded, err := json.Marshal(out)
	if err != nil {
		return err
	}
	return (&text.Printer{Out: w}).JSON(encoded)
}

func (out bomOut) Print(p *text.Printer) {
	switch {
	case out.OutputPath != "":
		p.Line("Wrote %s: %s.", out.OutputPath, out.totals())
	case out.Content != "":
		p.Block(out.Content)
	case out.Format == "json":
		_ = out.writeJSON(p.Out) // the door reports a failed write
		return
	default:
		out.printTable(p)
		return
	}
	out.printNotes(p)
}

func (out bomOut) printTable(p *text.Printer) {
	title := cmp.Or(out.DocumentName, filepath.Base(out.FilePath))
	if out.Configuration != nil {
		title += " (" + *out.Configuration + ")"
	}
	if out.BuildQuantity > 1 {
		title += fmt.Sprintf(", to build %d", out.BuildQuantity)
	}
	p.Line("%s", title)
	p.Line("")
	sheet, _ := out.Table(bom.Layout{Columns: out.Columns, Brief: true})
	for _, t := range out.WithCutLengths(sheet) {
		t.Print(p)
		p.Line("")
	}
	for _, group := range out.Groups {
		p.Line("%s: %s, %s", *cmp.Or(group.Value, new("(none)")), text.Count(group.PartCount, "row"),
			text.Count(group.TotalInstances, "instance"))
	}
	p.Line("%s", out.totals())
	out.printNotes(p)
}

func (out bomOut) totals() string {
	counted := "part instance"
	if out.Type == bom.Top {
		counted = "top-level component"
	}
	totals := text.Count(out.PartCount, "row") + ", " + text.Count(out.TotalInstances, counted)
	if out.Mass != nil && out.Mass.Known {
		totals += fmt.Sprintf(", %.4g kg", *out.Mass.TotalKg)
	}
	return totals
}

func (out bomOut) printNotes(p *text.Printer) {
	own := slices.DeleteFunc(slices.Clone(out.MissingFiles), func(name string) bool { return slices.Contains(out.LibraryParts, name) })
	printNames(p, "Counted, but missing", own)
	printNames(p, "Counted, from a Toolbox that is not here", out.LibraryParts)
	printWarnings(p, out.Warnings)
}

func (in bomIn) wantsMass() bool { return in.Mass || in.needsFile() }

func (in bomIn) wantsShapes() bool { return in.Stock || in.wantsMass() }

// addMasses gives each row its mass, from the saved shapes.
func addMasses(placed inspect.Design, list *bom.BOM, given weighing) error {
	weights, err := given.overrides().Weigh(placed.Project, placed.Scene)
	if err != nil {
		return err
	}
	list.AddMasses(func(model *design.Model) *float64 { return weights.OfModel(model).Known() })
	list.Mass.Exact = new(placed.IsExact())
	list.Warnings.Include(placed.Warnings, weights.Warnings)
	return nil
}
