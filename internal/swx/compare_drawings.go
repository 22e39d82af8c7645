package swx

import (
	"context"

	"deskhand/internal/cad/compare"
	"deskhand/sldfile"
)

func isDrawing(path string) bool { return sldfile.KindOfName(path) == sldfile.Drawing }

// drawings compares two drawings' sheets, and the quantities in their BOM tables if both have one.
func (c *comparing) drawings(ctx context.Context) (err error) {
	_ = c.quantities(ctx) // without that, the tables are still compared as they are shown
	c.out.Compared = "drawings"
	c.out.Result, err = compare.Drawings(c.paths[0], c.paths[1], c.out.Result)
	return err
}

// documents compares two files of one kind.
func (c *comparing) documents(ctx context.Context, before, after string) (compare.Result, error) {
	if isDrawing(after) {
		return compare.Drawings(before, after, compare.Result{})
	}
	return c.designs(ctx, before, after)
}
