// Package export writes a scene, or a part of it, in any format that needs no SOLIDWORKS. It says what a file lacks.
package export

import (
	"cmp"
	"context"
	"io"

	"deskhand/internal/bridge/verb"
	"deskhand/internal/cad/design"
	"deskhand/internal/cad/format/meshfile"
	"deskhand/internal/cad/scene"
)

// maxFlatTriangles keeps an STL or OBJ to about 2.5 GB.
const maxFlatTriangles = 50_000_000

// Writes reports whether a format, named by its extension with no dot, is one of these.
func Writes(format string) bool { return format == "step" || meshfile.For(format) != nil }

// Flaw is something that a file lacks, or holds wrongly.
type Flaw struct {
	Node *scene.Node
	Why  string
}

func (f Flaw) Error() string { return f.Why }

// Check lists the flaws of the file that Write would give. It reports whether there is anything to write.
func Check(root *scene.Node, format string) (flaws []Flaw, something bool) {
	var visit func(*scene.Node)
	visit = func(n *scene.Node) {
		why := ""
		switch {
		case n.Shape == nil && n.Model.ChangedByFeatures:
			why = "the cuts that the assembly makes in its parts are absent"
		case n.Shape == nil || n.Shape.IsEmpty():
		case format == "step" && n.Placed:
			why, something = stepFlaw(n), something || (!n.Local.Mirrors() && len(exactBodies(n.Shape)) > 0)
		case n.NotDrawn() != "":
			why = n.NotDrawn()
		case meshfile.IsForPrinting(format):
			why, something = n.Shape.NotSolid(), true
		default:
			why, something = n.Shape.Doubt, true
		}
		if why = cmp.Or(why, n.Shape.Stale()); why != "" {
			flaws = append(flaws, Flaw{n, why})
		}
		for _, child := range n.Children {
			visit(child)
		}
	}
	visit(root)
	return flaws, something
}

// Write writes what is under root, in root's own coordinates.
func Write(ctx context.Context, w io.Writer, root *scene.Node, format string, each scene.Each) error {
	if format == "step" {
		return writeSTEP(ctx, w, root, each)
	}
	if meshfile.Flattens(format) && meshfile.Triangles(root, format) > maxFlatTriangles {
		return verb.Fail(verb.CodeLimitExceeded, "the %s would have more than %d triangles", format, maxFlatTriangles).
			WithHint("GLB and 3MF store each part once, and a lower refinement has fewer triangles.")
	}
	return meshfile.For(format)(cancellable{ctx, w}, root)
}

// Whole writes one model of a scene in its own coordinates, fit to be made. Its error is a Flaw if anything would be lacking.
func Whole(ctx context.Context, w io.Writer, s *scene.Scene, model *design.Model, format string) error {
	root := s.Alone(model)
	if root == nil {
		return Flaw{nil, "it is not in the scene"}
	}
	refined := map[*scene.Shape]*scene.Shape{}
	for _, part := range root.Parts() {
		if shape := part.Shape; format != "step" && shape.Exact {
			if refined[shape] == nil {
				var err error
				if refined[shape], err = shape.Refined(ctx, scene.ForPrinting(0)); err != nil {
					return Flaw{part, err.Error()}
				}
			}
			part.Shape = refined[shape]
		}
	}
	switch flaws, something := Check(root, format); {
	case flaws != nil && flaws[0].Node != root:
		return Flaw{flaws[0].Node, flaws[0].Node.Model.File.Name + ": " + flaws[0].Why}
	case flaws != nil:
		return flaws[0]
	case !something:
		return Flaw{root, "it shows no body"}
	}
	return Write(ctx, w, root, format, scene.InTurn)
}

type cancellable struct {
	ctx context.Context
	io.Writer
}

func (c cancellable) Write(data []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.Writer.Write(data)
}
