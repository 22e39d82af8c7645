package sheetfile

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"slices"
	"time"

	"codeberg.org/go-pdf/fpdf"
	"golang.org/x/text/encoding/charmap"

	"deskhand/internal/cad/sheet"
)

func writePDF(w io.Writer, sheets []*sheet.Sheet) error {
	pdf := fpdf.New("P", "mm", "A4", "")
	pdf.SetAutoPageBreak(false, 0)
	pdf.SetCatalogSort(true) // with the fixed dates, one drawing always has one checksum
	pdf.SetCreationDate(time.Unix(0, 0).UTC())
	pdf.SetModificationDate(time.Unix(0, 0).UTC())
	added := map[*sheet.Font]bool{}
	for page, s := range sheets {
		pdf.AddPageFormat("P", fpdf.SizeType{Wd: s.Size.X, Ht: s.Size.Y})
		for i, p := range s.Pictures {
			encoded, err := asPNG(p)
			if err != nil {
				return err
			}
			name, options := fmt.Sprint(page, "-", i), fpdf.ImageOptions{ImageType: "png", AllowNegativePosition: true}
			pdf.RegisterImageOptionsReader(name, options, encoded)
			pdf.SetAlpha(1, "Multiply") // its white must not hide a neighbour
			pdf.ImageOptions(name, p.Min.X, s.Size.Y-p.Max.Y, p.Max.X-p.Min.X, p.Max.Y-p.Min.Y, false, options, 0, "")
			pdf.SetAlpha(1, "Normal")
		}
		drawPaths(pdf, s)
		for _, t := range s.Texts {
			x, y, points := t.At.X, s.Size.Y-t.At.Y, t.Size*72/25.4
			// Every reader has Helvetica, whose zero cannot be taken for a Ø.
			letters, err := charmap.Windows1252.NewEncoder().String(t.Glyphs())
			stretch := t.Stretch()
			if err == nil {
				pdf.SetFont("Helvetica", map[bool]string{true: "B"}[t.Font.Bold], points)
				if natural := pdf.GetStringWidth(letters); natural > 0 && t.Length > 0 {
					stretch = t.Length / natural
				}
			} else {
				if !added[t.Font] {
					pdf.AddUTF8FontFromBytes(t.Font.Name, "", bytes.Clone(t.Font.Data)) // the library writes into it
					added[t.Font] = true
				}
				pdf.SetFont(t.Font.Name, "", points)
				letters = t.Glyphs()
			}
			pdf.SetTextColor(int(t.Color.R), int(t.Color.G), int(t.Color.B))
			pdf.TransformBegin()
			pdf.TransformRotate(degrees(t.Angle), x, y)
			if t.Italic {
				pdf.TransformSkewX(degrees(math.Atan(sheet.Slant)), x, y)
			}
			pdf.TransformScaleX(100*stretch, x, y)
			pdf.Text(x, y, letters)
			pdf.TransformEnd()
		}
	}
	return pdf.Output(w)
}

func drawPaths(pdf *fpdf.Fpdf, s *sheet.Sheet) {
	pdf.SetLineCapStyle("round")
	pdf.SetLineJoinStyle("round")
	var last sheet.Style
	for i, path := range s.Paths {
		if c := path.Color; i == 0 || c != last.Color || path.Width != last.Width || !slices.Equal(path.Dashes, last.Dashes) {
			pdf.SetDrawColor(int(c.R), int(c.G), int(c.B))
			pdf.SetFillColor(int(c.R), int(c.G), int(c.B))
			pdf.SetLineWidth(path.Width)
			pdf.SetDashPattern(path.Dashes, 0)
			last = path.Style
		}
		pdf.MoveTo(path.Points[0].X, s.Size.Y-path.Points[0].Y)
		for _, p := range path.Points[1:] {
			pdf.LineTo(p.X, s.Size.Y-p.Y)
		}
		if path.Filled {
			pdf.ClosePath()
			pdf.DrawPath("FD")
		} else {
			pdf.DrawPath("D")
		}
	}
}
