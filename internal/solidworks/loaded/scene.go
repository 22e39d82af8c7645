package loaded

import (
	"context"
	"slices"

	"deskhand/internal/cad/design"
	"deskhand/internal/cad/inspect"
	"deskhand/internal/cad/mesh"
	"deskhand/internal/cad/project"
	"deskhand/internal/cad/report"
	"deskhand/internal/cad/scene"
	"deskhand/internal/solidworks/live"
	"deskhand/internal/solidworks/sldworks"
	"deskhand/sldfile"
)

// Scene has the meshes that SOLIDWORKS displays. A lightweight part's is read from its file.
func Scene(ctx context.Context, proj *project.Project, shown live.Scene) *inspect.Design {
	out := &inspect.Design{Project: proj, Structure: Design(ctx, proj, shown.Structure, false), InMemory: shown.Answer}
	models, shapes, entered := map[modelName]*design.Model{}, map[modelName]live.Shape{}, map[modelName]bool{}
	for _, model := range design.Models(out.Structure.Root) {
		models[nameOf(model.File.Name, model.Configuration)] = model
	}
	for _, model := range shown.Models {
		name := nameOf(model.FileName, model.Name)
		entered[name] = model.Loaded
		if models[name] == nil { // a BOM passes over a subassembly that promotes its children
			models[name] = &design.Model{File: describeFile(model), Configuration: model.Name, PartNumber: model.PartNumber}
		}
	}
	for _, shape := range shown.Shapes {
		shapes[nameOf(shape.FileName, shape.Configuration)] = shape
	}
	var instances []scene.Placed
	for _, p := range shown.Placed {
		name := nameOf(p.FileName, p.Configuration)
		if models[name] == nil || p.Assembly && !entered[name] {
			out.Unentered = append(out.Unentered, report.Unchecked{Name: p.Name, FileName: p.FileName, Why: "SOLIDWORKS has not loaded it"})
			continue
		}
		instances = append(instances, scene.Placed{Name: p.Name, Model: models[name], World: poseOf(p.World), Hidden: p.Hidden})
	}
	out.Scene = scene.Arrange(ctx, proj, out.Structure, instances, func(model *design.Model) (*mesh.Mesh, string) {
		return meshOf(shapes[nameOf(model.File.Name, model.Configuration)])
	})
	return out
}

func poseOf(t *sldworks.Transform) *mesh.Pose {
	if t == nil {
		return nil
	}
	return new(t.Pose())
}

func meshOf(shape live.Shape) (*mesh.Mesh, string) {
	if shape.Faces == nil {
		return nil, shape.Problem
	}
	points := func(flat []float32) (all [][3]float32) {
		for point := range slices.Chunk(flat, 3) {
			all = append(all, [3]float32(point))
		}
		return all
	}
	faces := make([]sldfile.Face, len(shape.Faces))
	for i, f := range shape.Faces {
		faces[i] = sldfile.Face{Strips: slices.Repeat([]int{3}, len(f.Corners)/9), Positions: points(f.Corners)}
		if len(f.Normals) == len(f.Corners) {
			faces[i].Normals = points(f.Normals)
		}
	}
	made, err := mesh.New(faces)
	if err != nil {
		return nil, err.Error()
	}
	return made, ""
}
