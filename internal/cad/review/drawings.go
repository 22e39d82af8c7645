package review

import (
	"bytes"
	"context"
	"path/filepath"

	"deskhand/internal/cad/format/sheetfile"
	"deskhand/internal/cad/sheet"
)

// mostDrawingBytes keeps a page small enough to send. Drawings beyond it are only named.
const mostDrawingBytes = 16 << 20

type drawing struct {
	FileName string `json:"fileName"`
	// Sheets are SVG, in gzip.
	Sheets [][]byte `json:"sheets"`
	// Lacks says what is not shown.
	Lacks []string `json:"lacks"`
}

func drawingAt(ctx context.Context, path string) *drawing {
	d := &drawing{FileName: filepath.Base(path), Sheets: [][]byte{}, Lacks: []string{}}
	sheets, err := sheet.Read(ctx, path)
	for i := 0; i < len(sheets) && err == nil; i++ {
		var svg bytes.Buffer
		err = sheetfile.Write(&svg, "svg", sheets[i])
		d.Sheets = append(d.Sheets, compressed(svg.Bytes()))
	}
	if err != nil {
		d.leaveOut("It cannot be read.") // the error would name its folder
	} else {
		d.Lacks = append(d.Lacks, sheetfile.Flaws("svg", sheets...)...)
	}
	return d
}

func (d *drawing) leaveOut(why string) { d.Sheets, d.Lacks = [][]byte{}, []string{why} }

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
