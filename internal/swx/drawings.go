package swx

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"deskhand/internal/bridge/text"
	"deskhand/internal/bridge/verb"
	"deskhand/internal/solidworks/client"
	"deskhand/internal/solidworks/live"
	"deskhand/internal/solidworks/loaded"
	"deskhand/internal/solidworks/sldworks"
)

func (sw *solidworks) drawingVerbs() []verb.Verb {
	return []verb.Verb{sw.createDrawing(), sw.getDrawing()}
}

type createDrawingIn struct {
	openOrFile
	Configuration string   `json:"configuration" doc:"the active one by default"`
	Template      string   `json:"template" doc:"decides the sheet size, the title block and the projection; the user's default otherwise"`
	Views         []string `json:"views" arg:"commas" doc:"some of front, top, right and isometric; all four by default"`
	Dimensions    *bool    `json:"dimensions" doc:"show the model's dimensions; true by default for a part"`
	BOM           *bool    `json:"bom" doc:"add a parts-only table; true by default for an assembly"`
	Balloons      *bool    `json:"balloons" doc:"number the parts; by default if there is a table"`
}

func (in createDrawingIn) views() (views []sldworks.Orientation, err error) {
	names := []string{"front", "top", "right", "isometric"}
	orientations := []sldworks.Orientation{sldworks.Front, sldworks.Top, sldworks.Right, sldworks.Isometric}
	if len(in.Views) == 0 {
		return orientations, nil
	}
	for _, name := range in.Views {
		i := slices.Index(names, strings.ToLower(name))
		if i < 0 || slices.Contains(views, orientations[i]) {
			return nil, fmt.Errorf("views takes each of %s at most once, and so not %q", strings.Join(names, ", "), name)
		}
		views = append(views, orientations[i])
	}
	return views, nil
}

func (in createDrawingIn) Validate() error {
	_, err := in.views()
	return cmp.Or(err, in.openOrFile.Validate())
}

func printDrawing(p *text.Printer, d live.Drawing) {
	count := func(n *int) string {
		if n == nil {
			return text.Unknown
		}
		return strconv.Itoa(*n)
	}
	for _, page := range d.Sheets {
		var rows [][]string
		for _, v := range page.Views {
			rows = append(rows, []string{
				v.Name, loaded.FileNameOf(v.Model), v.Configuration, *cmp.Or(v.Scale, new(text.Unknown)), count(v.Dimensions), count(v.Notes),
			})
		}
		p.Table([]string{page.Name, "Model", "Configuration", "Scale", "Dimensions", "Notes"}, rows)
		if size := page.SizeMm; size != nil {
			p.Line("")
			p.Line("%g x %g mm", size[0], size[1])
			for _, field := range page.TitleBlock {
				p.Line("%s: %s", field.Name, field.Value)
			}
			for _, line := range slices.Concat(page.Annotations, page.Text) {
				p.Line("  %s", line)
			}
		}
		for _, t := range page.Tables {
			if len(t.Rows) > 0 {
				p.Line("")
				p.Table(t.Rows[0], t.Rows[1:])
			}
		}
	}
	printAnswer(p, d.Answer)
}

type drawnOut struct{ live.Drawn }

func (out drawnOut) Print(p *text.Printer) {
	p.Line("%g x %g mm, %s, scale %s", out.SheetSizeMm[0], out.SheetSizeMm[1], out.Projection, out.Scale)
	printDrawing(p, out.Drawing)
}

func (sw *solidworks) createDrawing() verb.Verb {
	return verb.Def[createDrawingIn, drawnOut]{
		Name: "create_drawing", Timeout: client.SlowLimit,
		Summary: "Make a drawing of a saved part or assembly: views at a scale that fits, dimensions, a BOM table and balloons.",
		Example: `{"filePath":"bracket.SLDPRT"}`,
		Hint: "Later verbs default to the drawing. " +
			"Keep it with save_as (.SLDDRW) beside its model, where release finds it; export writes PDF, DXF and DWG.",
		Plan: withEffect[createDrawingIn](verb.Create),
		Run: func(ctx context.Context, call *verb.Call, in createDrawingIn) (drawnOut, error) {
			views, _ := in.views()
			drawn, err := client.Ask(ctx, sw.Client, call, live.CreateDrawing, in.request(), live.DrawingArgs{
				Template: in.Template, Configuration: in.Configuration, Views: views, Dimensions: in.Dimensions, BOM: in.BOM, Balloons: in.Balloons,
			})
			return drawnOut{drawn}, err
		},
	}
}

type drawingOut struct{ live.Drawing }

func (out drawingOut) Print(p *text.Printer) { printDrawing(p, out.Drawing) }

func (sw *solidworks) getDrawing() verb.Verb {
	return verb.Def[fileOrLive, drawingOut]{
		Name: "get_drawing", AppOptional: true, Timeout: client.SlowLimit,
		Summary: "Read a drawing: its sheets, views and tables, and from a file its notes, title block and dimensions.",
		Details: "A running SOLIDWORKS answers, unless source is file.",
		Example: `{"filePath":"examples/sheave-block/SB-100.SLDDRW"}`,
		Plan:    withEffect[fileOrLive](verb.Read),
		Run: func(ctx context.Context, call *verb.Call, in fileOrLive) (drawingOut, error) {
			if sw.hasNoSeat(ctx, call, in) {
				return savedDrawing(in.path())
			}
			drawing, err := client.Ask(ctx, sw.Client, call, live.GetDrawing, in.request(), live.None{})
			return drawingOut{drawing}, err
		},
	}
}
