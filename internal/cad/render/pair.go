package render

import (
	"cmp"
	"context"
	"image"

	"deskhand/internal/cad/scene"
)

// ItemsOf colours the parts that can be drawn. With isHighlighted, the others are subdued.
func ItemsOf(parts []*scene.Node, isHighlighted func(*scene.Node) bool) (items []Item) {
	const displayTolerance = 0.2 // a stored mesh does not state its own
	for _, part := range parts {
		if part.NotDrawn() != "" {
			continue
		}
		item := Item{Mesh: part.Shape.Mesh, Pose: part.World, Color: ColorOf(part.Shape)}
		item.Tolerance = cmp.Or(part.Shape.Tolerance, displayTolerance)
		if isHighlighted != nil {
			if item.Color, item.Highlighted = Subdued, isHighlighted(part); item.Highlighted {
				item.Color = Highlight
			}
		}
		items = append(items, item)
	}
	return items
}

// SideBySide draws two states of one thing in one frame each, at one scale, so that what differs is all that moves.
// If one side is empty, the other stands alone.
func SideBySide(ctx context.Context, left, right []Item, width, height int, each scene.Each) (*image.RGBA, error) {
	if len(left) == 0 || len(right) == 0 {
		return Picture(ctx, append(left, right...), "isometric", width/2, height, each)
	}
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	both := newPanel(append(left[:len(left):len(left)], right...), "isometric", image.Rect(0, 0, width/2, height))
	panels := []*panel{newPanel(left, both.view, both.rect), newPanel(right, both.view, image.Rect(width/2, 0, width, height))}
	for _, p := range panels {
		p.box, p.scale = both.box, both.scale
	}
	return picture, draw(ctx, picture, panels, each)
}
