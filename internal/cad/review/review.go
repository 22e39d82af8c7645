// Package review writes the review page: one HTML file that needs nothing else.
package review

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"image/png"
	"io"
	"regexp"
	"strings"

	"deskhand/internal/cad/bom"
	"deskhand/internal/cad/check"
	"deskhand/internal/cad/clash"
	"deskhand/internal/cad/compare"
	"deskhand/internal/cad/design"
	"deskhand/internal/cad/holes"
	"deskhand/internal/cad/mesh"
	"deskhand/internal/cad/project"
	"deskhand/internal/cad/render"
	"deskhand/internal/cad/scene"
)

//go:embed page/index.html page/style.css page/*.js
var assets embed.FS

// Content is all that a page shows.
type Content struct {
	Project *project.Project
	Scene   *scene.Scene
	Weights *scene.Weights
	BOM     *bom.BOM
	Columns []string
	Clashes []clash.Clash
	// Unchecked are the parts that the clash check had to do without.
	Unchecked []scene.Omission
	// Drawings has the path of each part's own drawing.
	Drawings map[design.Key]string
	Findings []check.Finding
	Warnings []string
	// Earlier names the revision that Changes are against, or is "".
	Earlier      string
	EarlierScene *scene.Scene
	Changes      compare.Result
}

// builder turns Content into pageData.
type builder struct {
	Content
	data  pageData
	items []render.Item
	// indexOf gives a drawn part's position in data.Parts, and partsOf those within each model.
	indexOf    map[*scene.Node]int
	partsOf    map[design.Key][]int
	shapeIndex map[*scene.Shape]int
	geometry   []byte
}

// Write draws the thumbnails and writes the page.
func Write(ctx context.Context, w io.Writer, content Content, each scene.Each) error {
	root := content.Scene.Root
	b := builder{Content: content, indexOf: map[*scene.Node]int{}, partsOf: map[design.Key][]int{}, shapeIndex: map[*scene.Shape]int{}}
	b.data = pageData{
		Title: root.Model.PartNumber, Subtitle: subtitle(root.Model), MassKg: content.Weights.Of(root).Kg, MassLeftOut: content.Weights.LeftOut,
		Instances: content.BOM.TotalInstances, Columns: append([]string{}, content.Columns...), Unchecked: content.Unchecked,
		Earlier: content.Earlier, NotCompared: append([]string{}, content.Changes.Unchecked...),
		Shapes: []shape{}, Parts: []part{}, Clashes: []clashGroup{}, Findings: []finding{}, Changes: []change{}, Masses: []massLine{},
		MissingFiles: len(content.BOM.MissingFiles),
	}
	b.addGeometry()
	b.addMasses()
	b.addClashes()
	b.addFindings()
	b.addChanges()
	b.data.Geometry = compressed(b.geometry)
	if err := b.addRows(ctx, each); err != nil {
		return err
	}
	var err error
	if b.data.StillPicture, err = picture(ctx, b.items, 900, 675, each); err != nil {
		return err
	}
	encoded, err := json.Marshal(b.data) // it escapes "<", so no text can end the script that holds it
	if err != nil {
		return err
	}
	asset := func(name string) string {
		content, _ := assets.ReadFile("page/" + name) // it is compiled in
		return string(content)
	}
	var scripts strings.Builder
	for _, name := range []string{
		"algebra", "camera", "model", "measure", "painter", "pacer", "viewer", "gestures",
		"elements", "parts", "panels", "drawing", "card", "main",
	} {
		scripts.WriteString(asset(name + ".js"))
	}
	_, err = strings.NewReplacer(
		"/* style */", asset("style.css"), "/* data */", withoutPaths(string(encoded)),
		"/* scripts */", scripts.String(),
	).WriteString(w, asset("index.html"))
	return err
}

// withoutPaths cuts every Windows path in a JSON document down to its last name. Properties often
// hold the folder that their author worked in.
func withoutPaths(document string) string {
	folders, endOfName := regexp.MustCompile(`(?:\b[A-Za-z]:|\\\\\\\\[^\\"]+)\\\\(?:(?:[^\\"]|\\u[0-9a-f]{4})*\\\\)*`),
		regexp.MustCompile(`\.[A-Za-z]\w{1,6}[ ,;)]`)
	var out strings.Builder
	for match := folders.FindStringIndex(document); match != nil; match = folders.FindStringIndex(document) {
		start, end := match[0], match[1]
		if name := endOfName.FindStringIndex(document[start:end]); name != nil { // what follows a file's name is no part of its path
			end = start + strings.LastIndex(document[start:start+name[0]], `\\`) + 2
		}
		out.WriteString(document[:start])
		document = document[end:]
	}
	return out.String() + document
}

func subtitle(m *design.Model) string {
	var facts []string
	for _, fact := range [][2]string{{"", m.Description}, {"Configuration ", m.Configuration}, {"Revision ", m.Properties.Get("Revision")}} {
		if fact[1] != "" {
			facts = append(facts, fact[0]+fact[1])
		}
	}
	return strings.Join(facts, " · ")
}

func (b *builder) parts(model *design.Model) []int {
	if model == nil {
		return []int{}
	}
	return append([]int{}, b.partsOf[model.Key()]...)
}

func (b *builder) addRows(ctx context.Context, each scene.Each) error {
	b.data.Rows = make([]row, len(b.BOM.Rows))
	failures := make([]error, len(b.BOM.Rows))
	err := each(ctx, "drawing thumbnails", len(b.BOM.Rows), func(i int) {
		r := b.BOM.Rows[i]
		out := row{
			Item: r.Item, PartNumber: r.PartNumber, Configuration: r.Get("configuration"), Description: r.Get("description"),
			Material: r.Get("material"), FileName: r.Get("fileName"), Quantity: r.Quantity, Values: []string{}, Parts: b.parts(r.Model),
		}
		weight := b.Weights.OfModel(r.Model)
		if out.EachKg, out.Assumed = weight.Known(), weight.Assumed; out.EachKg != nil {
			out.TotalKg = new(*out.EachKg * float64(r.Instances))
		}
		for _, name := range b.Columns {
			out.Values = append(out.Values, r.Get(name))
		}
		if s := b.Scene.ShapeOf(r.Model); s != nil && s.Mesh != nil {
			c := render.ColorOf(s)
			out.Thumbnail, failures[i] = picture(ctx, []render.Item{{Mesh: s.Mesh, Pose: mesh.Unmoved(), Color: c}}, 112, 88, scene.InTurn)
			if s.Exact {
				out.Holes = holes.Counts(holes.Of(b.Project, s))
			}
		}
		if path := b.Drawings[r.Model.Key()]; path != "" {
			out.Drawing = drawingAt(ctx, b.Project, path)
		}
		b.data.Rows[i] = out
	})
	limitDrawings(b.data.Rows)
	return cmp.Or(err, cmp.Or(failures...))
}

func picture(ctx context.Context, items []render.Item, width, height int, each scene.Each) ([]byte, error) {
	if len(items) == 0 {
		return nil, nil
	}
	drawn, err := render.Picture(ctx, items, "isometric", width, height, each)
	if err != nil {
		return nil, err
	}
	var encoded bytes.Buffer
	err = png.Encode(&encoded, drawn)
	return encoded.Bytes(), err
}
