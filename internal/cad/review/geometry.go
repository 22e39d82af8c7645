package review

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"image/color"
	"math"

	"deskhand/internal/cad/brep"
	"deskhand/internal/cad/geom"
	"deskhand/internal/cad/mesh"
	"deskhand/internal/cad/render"
	"deskhand/internal/cad/scene"
)

func corners(box mesh.Box) [2][3]float64 { return [2][3]float64{box.Min.Rounded(), box.Max.Rounded()} }

// addPart gives a drawn part its place in data.Parts, once.
func (b *builder) addPart(n *scene.Node, explode mesh.Vector, earlier bool) int {
	if index, known := b.indexOf[n]; known {
		return index
	}
	if _, known := b.shapeIndex[n.Shape]; !known {
		b.shapeIndex[n.Shape] = len(b.data.Shapes)
		b.addShape(n.Shape)
	}
	matrix := n.World.Matrix()
	for i, value := range matrix {
		matrix[i] = mesh.Round(value, 7)
	}
	b.indexOf[n] = len(b.data.Parts)
	b.data.Parts = append(b.data.Parts, part{n.Name, b.shapeIndex[n.Shape], matrix, explode.Rounded(), n.Hidden, earlier})
	return b.indexOf[n]
}

func (b *builder) addGeometry() {
	var drawn []*scene.Node
	drawn, b.data.NotDrawn = scene.Split(b.Scene.Parts, (*scene.Node).NotDrawn)
	for i, move := range scene.Exploded(drawn) {
		if n := drawn[i]; !n.Hidden {
			b.items = append(b.items, render.Item{Mesh: n.Shape.Mesh, Pose: n.World, Color: render.ColorOf(n.Shape)})
		}
		b.addPart(drawn[i], move, false)
	}
	var collect func(*scene.Node) []int
	collect = func(n *scene.Node) (within []int) {
		if index, isDrawn := b.indexOf[n]; isDrawn {
			within = []int{index}
		}
		for _, child := range n.Children {
			within = append(within, collect(child)...)
		}
		b.partsOf[n.Model.Key()] = append(b.partsOf[n.Model.Key()], within...)
		return within
	}
	collect(b.Scene.Root)
}

func (b *builder) addShape(s *scene.Shape) {
	m := s.Mesh
	positions, normals := make([][3]float32, len(m.Positions)), make([][4]int8, len(m.Positions))
	for i, p := range m.Positions {
		positions[i] = p.Single()
		for axis, share := range m.Normals[i].Array() {
			normals[i][axis] = int8(math.Round(share * math.MaxInt8))
		}
	}
	faces, faceOf, position := []*face{nil}, make([]int32, len(m.Triangles)), map[*brep.Face]int32{}
	for i := 0; i < len(m.PatchOf) && s.Exact; i++ {
		exact := s.Patches[m.PatchOf[i]].Face
		if _, known := position[exact]; !known {
			position[exact], faces = int32(len(faces)), append(faces, faceFrom(exact))
		}
		faceOf[i] = position[exact]
	}
	edges := m.Creases()
	for _, numbers := range []any{positions, normals, m.Triangles, edges, faceOf} {
		b.geometry, _ = binary.Append(b.geometry, binary.LittleEndian, numbers) // they are of fixed size
	}
	b.data.Shapes = append(b.data.Shapes, shape{
		Vertices: len(positions), Triangles: len(m.Triangles), Edges: len(edges), Faces: faces, Solid: m.IsSolid(), Box: corners(m.Box),
		Color: shares(render.ColorOf(s)), CutColor: shares(render.DistinctColor(s)),
	})
}

func shares(c color.RGBA) [3]float64 {
	return mesh.Vector{X: float64(c.R), Y: float64(c.G), Z: float64(c.B)}.Scale(1.0 / 255).Rounded()
}

func faceFrom(f *brep.Face) *face {
	rounded := func(v mesh.Vector, decimals int) [3]float64 {
		return [3]float64{mesh.Round(v.X, decimals), mesh.Round(v.Y, decimals), mesh.Round(v.Z, decimals)}
	}
	if cylinder, round := f.Cylinder(); round {
		return &face{rounded(cylinder.Origin, 4), rounded(cylinder.Z, 8), mesh.Round(2*cylinder.Radius, 4), f.Reversed}
	}
	if plane, flat := f.Surface.(*geom.Plane); flat {
		return &face{Point: rounded(plane.Origin, 4), Direction: rounded(f.Normal(), 8)}
	}
	return nil
}

func compressed(data []byte) []byte {
	var out bytes.Buffer
	w, _ := gzip.NewWriterLevel(&out, gzip.BestSpeed) // neither a valid level nor a Buffer can fail
	_, _ = w.Write(data)
	_ = w.Close()
	return out.Bytes()
}
