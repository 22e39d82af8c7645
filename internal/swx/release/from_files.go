package release

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"deskhand/internal/bridge/verb"
	"deskhand/internal/cad/blank"
	"deskhand/internal/cad/design"
	"deskhand/internal/cad/export"
	"deskhand/internal/cad/format/sheetfile"
	"deskhand/internal/cad/holes"
	"deskhand/internal/cad/project"
	"deskhand/internal/cad/sheet"
)

// exportFromFiles is what can be done with no SOLIDWORKS.
func (r *run) exportFromFiles(ctx context.Context) error {
	r.warn("With no SOLIDWORKS, nothing was checked for rebuild errors.")
	for _, warning := range r.Scene.Warnings { // such as of cuts in an assembly, which its parts lack
		r.warn("%s", warning)
	}
	return r.makeEach(ctx, r.items, func(it *item, folder string) []outcome {
		if it.isDrawing() {
			return r.plot(ctx, it, folder)
		}
		return slices.Concat(r.cuttingFile(ctx, it, folder), r.holeTable(it, folder), r.solidFiles(ctx, it, folder))
	})
}

// addWhatASeatLacks gives the parts that SOLIDWORKS has exported their hole tables, and the plain plates among them their DXF.
func (r *run) addWhatASeatLacks(ctx context.Context) error {
	parts := slices.DeleteFunc(slices.Clone(r.items), func(it *item) bool {
		return it.isDrawing() || project.Exists(r.staging.folderOf(it)) != nil
	})
	return r.makeEach(ctx, parts, func(it *item, folder string) []outcome {
		if project.Exists(filepath.Join(r.staging.folderOf(it), it.Name+".dxf")) == nil {
			return r.holeTable(it, folder)
		}
		return append(r.cuttingFile(ctx, it, folder), r.holeTable(it, folder)...)
	})
}

func (r *run) makeEach(ctx context.Context, items []*item, produce func(it *item, folder string) []outcome) error {
	folder := r.staging.spare()
	if err := os.Mkdir(folder, 0o700); err != nil {
		return err
	}
	outcomes := make([][]outcome, len(items))
	if err := r.Project.Each(ctx, "exporting", len(items), func(i int) { outcomes[i] = produce(items[i], folder) }); err != nil {
		return err
	}
	for i, it := range items {
		for _, o := range outcomes[i] {
			switch {
			case o.err != nil:
				return o.err
			case o.remark != "":
				r.warn("%s", o.remark)
			case o.flaw != "":
				r.leaveOut(it, o.flaw, o.kind)
			default:
				r.add(it, filepath.Join(folder, it.Name+"."+o.kind), o.quality)
			}
		}
	}
	return nil
}

// outcome is what became of one file. A flaw leaves it out, and an error ends the release.
// A remark tells of one that was not due, but might be expected.
type outcome struct {
	kind, quality, flaw, remark string
	err                         error
}

func write(it *item, folder, kind string, content func(io.Writer) error) outcome {
	err := verb.WriteNew(filepath.Join(folder, it.Name+"."+kind), content)
	if flaw, flawed := errors.AsType[export.Flaw](err); flawed {
		return outcome{kind: kind, flaw: flaw.Why}
	}
	return outcome{kind: kind, err: err}
}

// plot keeps from the shop a drawing that lacks anything, or that may contradict the part beside it.
func (r *run) plot(ctx context.Context, it *item, folder string) []outcome {
	sheets, readErr := sheet.Read(ctx, it.Path)
	currency, currencyErr := sheet.CurrencyOf(ctx, r.Project, it.Path)
	switch flaws := sheetfile.Flaws("pdf", sheets...); {
	case readErr != nil || currencyErr != nil:
		return []outcome{{kind: "pdf", flaw: cmp.Or(readErr, currencyErr).Error()}}
	case flaws != nil:
		return []outcome{{kind: "pdf", flaw: design.Some(flaws) + "; export writes it with that marked"}}
	case currency.Changed != nil && !it.model.IsAssembly():
		return []outcome{{kind: "pdf", flaw: "it was last saved with another state of " + design.Some(currency.Changed)}}
	}
	made := []outcome{write(it, folder, "pdf", func(w io.Writer) error { return sheetfile.Write(w, "pdf", sheets...) })}
	for _, warning := range currency.Warnings() {
		made = append(made, outcome{remark: it.source + ": " + warning})
	}
	return made
}

func (r *run) cuttingFile(ctx context.Context, it *item, folder string) []outcome {
	shape := r.ShapeOf(it.model)
	cut, err := blank.Of(ctx, r.Project, shape)
	switch isSheetMetal := blank.IsSheetMetal(r.Project, it.model); {
	case err == nil && cut.Flaws != nil && !isSheetMetal:
		return []outcome{{remark: it.source + " has no DXF: " + design.Some(cut.Flaws) + ". export still writes one."}}
	case err == nil && cut.Flaws != nil:
		return []outcome{{kind: "dxf", flaw: design.Some(cut.Flaws) + "; export still writes it"}}
	case err == nil && (cut.IsPlate() || cut.Bends > 0 || isSheetMetal):
		return []outcome{write(it, folder, "dxf", func(w io.Writer) error { return sheetfile.Write(w, "dxf", cut.Sheet) })}
	case err != nil && isSheetMetal:
		return []outcome{{kind: "dxf", flaw: err.Error()}}
	case err != nil && blank.LooksLikePlate(shape):
		return []outcome{{remark: it.source + " has no DXF: " + err.Error() + "."}}
	}
	return nil
}

func (r *run) holeTable(it *item, folder string) []outcome {
	if shape := r.ShapeOf(it.model); shape != nil && shape.Exact {
		if found := holes.Of(r.Project, shape); len(found) > 0 {
			return []outcome{write(it, folder, "csv", holes.Table(found).WriteCSV)}
		}
	}
	return nil
}

func (r *run) solidFiles(ctx context.Context, it *item, folder string) (made []outcome) {
	shape := r.ShapeOf(it.model)
	for _, kind := range it.kinds() {
		o := write(it, folder, kind, func(w io.Writer) error { return export.Whole(ctx, w, r.Scene, it.model, kind) })
		if shape != nil && !shape.Exact {
			o.quality = "display"
		}
		made = append(made, o)
	}
	return made
}
