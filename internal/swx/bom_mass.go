package swx

import (
	"context"

	"deskhand/internal/swx/design"
	"deskhand/internal/swx/files"
	"deskhand/internal/swx/scene"
)

func (in bomIn) wantsMass() bool { return in.Mass || in.needsFile() }

// weigh gives each row its mass, from the saved meshes.
func (out *bomOut) weigh(ctx context.Context, project *files.Project, loaded *design.Design, in bomIn) error {
	placed, err := scene.Load(ctx, project, loaded, false)
	if err != nil {
		return err
	}
	weights, err := in.weigh(project, placed)
	if err != nil {
		return err
	}
	out.AddMasses(func(model *design.Model) *float64 { return weights.OfModel(model).Known() })
	out.Warnings.Include(placed.Warnings, weights.Warnings)
	return nil
}
