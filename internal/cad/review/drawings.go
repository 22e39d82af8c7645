package review

import (
	"bytes"
	"context"
	"path/filepath"
	"strings"

	"deskhand/internal/cad/format/sheetfile"
	"deskhand/internal/cad/project"
	"deskhand/internal/cad/sheet"
)

// mostDrawingBytes keeps a page small enough to send. Drawings beyond it are only named.
const mostDrawingBytes = 16 << 20

type drawing struct {
	FileName string `json:"fileName"`
	// Sheets are SVG, in gzip.
	Sheets [][]byte `json:"sheets"`
	// Doubts say what is not shown, or may be out of date.
	Doubts []string `json:"doubts"`
}

func drawingAt(ctx context.Context, proj *project.Project, path string) *drawing {
	d := &drawing{FileName: filepath.Base(path), Sheets: [][]byte{}, Doubts: []string{}}
	sheets, err := sheet.Read(ctx, path)
	for i := 0; i < len(sheets) && err == nil; i++ {
		var svg bytes.Buffer
		err = sheetfile.Write(&svg, "svg", sheets[i])
		d.Sheets = append(d.Sheets, compressed(svg.Bytes()))
	}
	currency, currencyErr := sheet.CurrencyOf(ctx, proj, path)
	if err != nil || currencyErr != nil {
		d.leaveOut("It cannot be read.") // the error would name its folder
		return d
	}
	if flaws := sheetfile.Flaws("svg", sheets...); flaws != nil {
		d.Doubts = append(d.Doubts, "Incomplete: "+strings.Join(flaws, "; ")+".")
	}
	if currency.Changed != nil || currency.SavedLater != nil { // which may name parts that are not in the page
		d.Doubts = append(d.Doubts, "It may be out of date: it was last saved before its model.")
	}
	return d
}

func (d *drawing) leaveOut(why string) { d.Sheets, d.Doubts = [][]byte{}, []string{why} }

func limitDrawings(rows []row) {
	total := 0
	for _, r := range rows {
		if r.Drawing == nil {
			continue
		}
		for _, svg := range r.Drawing.Sheets {
			total += len(svg)
		}
		if total > mostDrawingBytes {
			r.Drawing.leaveOut("The page has no room for more drawings.")
		}
	}
}
