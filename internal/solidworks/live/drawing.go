package live

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"deskhand/internal/bridge/verb"
	"deskhand/internal/cad/report"
	"deskhand/internal/cad/sheet"
	"deskhand/internal/solidworks/codes"
	"deskhand/internal/solidworks/guard"
	"deskhand/internal/solidworks/sldworks"
)

type Drawing struct {
	report.Answer
	Sheets []SheetInfo `json:"sheets"`
}

type SheetInfo struct {
	Name        string        `json:"name"`
	Views       []ViewInfo    `json:"views"`
	Tables      []TableInfo   `json:"tables"`
	SizeMm      *[2]float64   `json:"sizeMm" doc:"from a file: width and height"`
	TitleBlock  []sheet.Field `json:"titleBlock" doc:"from a file: the fields that are filled in, each named by its caption or by the property that it shows"`
	Text        []string      `json:"text" doc:"from a file: the title block, the frame, and the sheet's own notes and tables"`
	Annotations []string      `json:"annotations" doc:"from a file: the dimensions and notes of its views, as they are shown, with tolerances"`
}

type ViewInfo struct {
	Name          string      `json:"name"`
	Model         string      `json:"model"`
	Configuration string      `json:"configuration"`
	Scale         *string     `json:"scale"`
	OutlineMm     *[4]float64 `json:"outlineMm" doc:"left, bottom, right and top, from the sheet's lower left corner"`
	Dimensions    *int        `json:"dimensions"`
	Notes         *int        `json:"notes" doc:"balloons included"`
	Annotations   []string    `json:"annotations" doc:"from a file: its dimensions and notes"`
}

func (s *Session) viewInfo(v sldworks.View) ViewInfo {
	info := ViewInfo{Name: v.Name(), Model: v.ModelPath(), Configuration: v.Configuration()}
	var scale float64
	var outline [4]float64
	var dimensions, notes int
	if s.couldRead("the layout of a view", func() {
		scale, outline, dimensions, notes = v.Scale(), v.Outline(), v.DimensionCount(), v.NoteCount()
	}) {
		for i, edge := range outline {
			outline[i] = math.Round(edge*10) / 10
		}
		info.Scale, info.OutlineMm, info.Dimensions, info.Notes = new(sheet.Ratio(scale)), &outline, &dimensions, &notes
	}
	return info
}

type TableInfo struct {
	Type string     `json:"type" enum:"bom,revision,cut list,holes,bends,other"`
	Rows [][]string `json:"rows" doc:"the text as it is shown, headers included"`
}

var GetDrawing = Op[None, Drawing]{Terms{"get_drawing", guard.Free, AnyTarget}, readDrawing}

func readDrawing(s *Session, _ None) (out Drawing, err error) {
	if _, err := s.RequireKind(sldworks.Drawing); err != nil {
		return out, err
	}
	for _, views := range keep(s.Target.Views(), func(views []sldworks.View) bool { return len(views) > 0 }) {
		page := SheetInfo{Name: views[0].Name(), Views: []ViewInfo{}, Tables: []TableInfo{}}
		for i, v := range views {
			for _, t := range v.Tables() { // one that hangs on a view may be listed by the sheet as well
				table := TableInfo{t.Kind(), t.Cells()}
				if i == 0 || !slices.ContainsFunc(page.Tables, func(o TableInfo) bool { return slices.EqualFunc(o.Rows, table.Rows, slices.Equal) }) {
					page.Tables = append(page.Tables, table)
				}
			}
			if i > 0 {
				page.Views = append(page.Views, s.viewInfo(v))
			}
		}
		out.Sheets = append(out.Sheets, page)
	}
	if out.Sheets == nil {
		return out, NoEffect("%s lists no sheets", s.Target.Identity.Title)
	}
	// SOLIDWORKS keeps no order.
	slices.SortFunc(out.Sheets, func(a, b SheetInfo) int { return cmp.Or(len(a.Name)-len(b.Name), strings.Compare(a.Name, b.Name)) })
	return out, nil
}

type DrawingArgs struct {
	Template, Configuration string
	Views                   []sldworks.Orientation
	// These are nil for the default, which depends on the kind of model.
	Dimensions, BOM, Balloons *bool

	dimensionsAsked bool
}

type Drawn struct {
	Drawing
	SheetSizeMm [2]float64 `json:"sheetSizeMm"`
	Scale       string     `json:"scale"`
	Projection  string     `json:"projection" enum:"first angle,third angle" doc:"as the template has it"`
}

// CreateDrawing leaves no drawing behind if it fails.
var CreateDrawing = Op[DrawingArgs, Drawn]{Terms{"create_drawing", guard.Free, AnyTarget}, createDrawing}

func createDrawing(s *Session, in DrawingArgs) (out Drawn, err error) {
	model := s.Target
	kind, err := s.RequireKind(sldworks.Part, sldworks.Assembly)
	if err := cmp.Or(err, model.RequireConfiguration(in.Configuration)); err != nil {
		return out, err
	}
	active, assembly := model.ActiveConfiguration().Name(), kind == sldworks.Assembly
	in.dimensionsAsked = in.Dimensions != nil
	in.BOM, in.Dimensions, in.Configuration = cmp.Or(in.BOM, &assembly), cmp.Or(in.Dimensions, new(!assembly)),
		cmp.Or(in.Configuration, active)
	ours := s.borrowed() || s.Ownership.Claim(model.Identity).Origin == guard.Made
	switch in.Balloons = cmp.Or(in.Balloons, in.BOM); {
	case model.Identity.Path == "":
		return out, verb.Fail(codes.SaveFailed, "%s has no file yet, and a drawing refers to its model's file", model.Identity.Title).
			WithHint("Call save_as first.")
	case !assembly && (*in.BOM || *in.Balloons):
		return out, verb.Fail(verb.CodeInvalidArguments, "a BOM and balloons need an assembly, and %s is a part", model.Identity.Title)
	case !strings.EqualFold(in.Configuration, active) && !ours:
		return out, verb.Fail(codes.ConfigurationNotActive, "drawing configuration %q would have SOLIDWORKS rebuild it in the user's %s",
			in.Configuration, model.Identity.Title).
			WithHint("Ask the user to activate that configuration, or to close the document.")
	}
	if err := s.Create(NewArgs{sldworks.Drawing, in.Template}); err != nil {
		return out, err
	}
	err = s.Attempt(func() (err error) { out, err = s.drawViews(model, in); return err })
	_ = s.App.Try(func() { s.Target.Identity.Title = cmp.Or(s.Target.Doc.Title(), s.Target.Identity.Title) }) // its first view has renamed it
	s.ForgetDocumentList()
	if err != nil {
		s.CloseAfterwards()
	} else if !ours && !model.State.Unsaved && model.Unsaved() {
		s.Warn("SOLIDWORKS has marked %s as changed; its design is as it was", model.Identity.Title)
	}
	return out, err
}

func (s *Session) drawViews(model Document, in DrawingArgs) (out Drawn, err error) {
	d := s.Target
	format := d.CurrentSheet().Format()
	if !d.CurrentSheet().HasFormat() {
		s.Warn("the template has no sheet format, so the drawing has no frame or title block; name another in template")
	}
	room := usableArea(format)
	views := map[sldworks.Orientation]sldworks.View{}
	for _, orientation := range in.Views {
		v := d.AddView(model.Identity.Path, model.ViewName(orientation), format.Width/2, format.Height/2)
		if !v.Exists() {
			return out, NoEffect("SOLIDWORKS made no view of %s", model.Identity.Title)
		}
		v.FollowSheetScale()
		if !strings.EqualFold(v.Configuration(), in.Configuration) {
			v.SetConfiguration(in.Configuration)
		}
		views[orientation] = v
	}
	d.Rebuild()
	// The isometric view shows the most components, so it has the balloons.
	main, found := views[sldworks.Isometric]
	if !found {
		main = views[in.Views[0]]
	}
	if *in.BOM {
		s.App.AddBOM(main, in.Configuration, room.right, room.top)
		rows, err := s.bomRows()
		if err != nil {
			return out, err
		}
		room = room.belowTable(rows)
		if rows > mostTableRows(format) {
			s.Warn("the BOM's %d rows reach into the views; use a larger template, or split the table", rows)
		}
	}
	if out.Scale, err = s.arrangeViews(views, room, format.FirstAngle); err != nil {
		return out, err
	}
	if err := s.annotate(model, in, views, main); err != nil {
		return out, err
	}
	out.SheetSizeMm = [2]float64{sldworks.RoundSize(format.Width), sldworks.RoundSize(format.Height)}
	out.Projection = "third angle"
	if format.FirstAngle {
		out.Projection = "first angle"
	}
	if out.Drawing, err = readDrawing(s, None{}); err != nil {
		return out, err
	}
	for _, o := range slices.Sorted(maps.Keys(views)) {
		if v := views[o]; !strings.EqualFold(v.Configuration(), in.Configuration) {
			return out, NoEffect("%s shows configuration %q, not %q", v.Name(), v.Configuration(), in.Configuration)
		}
	}
	return out, nil
}

func (s *Session) bomRows() (int, error) {
	drawing, err := readDrawing(s, None{})
	for _, page := range drawing.Sheets {
		for _, t := range page.Tables {
			if t.Type == "bom" && len(t.Rows) > 1 {
				return len(t.Rows), nil
			}
		}
	}
	return 0, cmp.Or(err, NoEffect("SOLIDWORKS made no BOM table, or an empty one"))
}

func (s *Session) annotate(model Document, in DrawingArgs, views map[sldworks.Orientation]sldworks.View, main sldworks.View) error {
	if *in.Balloons {
		before := main.NoteCount()
		s.Target.AddBalloons(main)
		if main.NoteCount() == before {
			return NoEffect("SOLIDWORKS added no balloons")
		}
	}
	if !*in.Dimensions {
		return nil
	}
	shown := 0
	for _, orientation := range in.Views {
		if orientation != sldworks.Isometric || len(views) == 1 {
			s.Target.ShowDimensions(views[orientation])
			shown += views[orientation].DimensionCount()
		}
	}
	switch {
	case shown > 0:
	case !hasDimensions(parameters(model.Doc)):
		s.Warn("%s has no dimensions of its own to show", model.Identity.Title)
	case !in.dimensionsAsked:
		s.Warn("none of the dimensions of %s came into the drawing, so it has only its views", model.Identity.Title)
	default:
		return verb.Fail(codes.NoEffect, "none of the dimensions of %s came into the drawing", model.Identity.Title).
			WithHint("They may not be marked for drawings. With dimensions:false the views are made without them.")
	}
	return nil
}
