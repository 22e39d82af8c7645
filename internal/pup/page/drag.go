package page

import (
	"cmp"
	"context"
	"errors"

	"deskhand/internal/pup/cdp"
	"deskhand/internal/pup/cond"
)

// dragSteps is how many moves a drag is made of. Libraries ignore a drag that is one jump.
const dragSteps = 8

// Drag presses on one element and releases on another, or at an offset if to is not given.
func (t *Tab) Drag(ctx context.Context, from, to Element, offset cdp.Point) error {
	var goal node
	if to.Given() {
		// Nothing is picked up until there is somewhere to put it down.
		err := t.withElement(ctx, to, toUse, func(n node, attempt int) (err error) {
			goal = n
			_, err = t.pointAt(ctx, n, aiming{Attempt: attempt})
			return err
		})
		if err != nil {
			return err
		}
	}
	var start cdp.Point
	err := t.withElement(ctx, from, toUse, func(n node, attempt int) (err error) {
		if start, err = t.aim(ctx, n, aiming{Press: true, Attempt: attempt}); err != nil {
			return err
		}
		t.mu.Change(func() { t.drag = nil })
		err = t.judgePointer(ctx, n, deliver(ctx, t.mouse("mouseMoved", start, Click{}), t.mouse("mousePressed", start, leftClick)))
		if err != nil {
			t.mouse("mouseReleased", start, leftClick)
		}
		return err
	})
	if err != nil {
		return err
	}
	end := cdp.Point{X: start.X + offset.X, Y: start.Y + offset.Y}
	if to.Given() {
		if end, err = t.dropPoint(ctx, start, goal); err != nil {
			return errors.Join(err, t.release(ctx, start, "dragCancel"))
		}
	}
	for step := 1.0; step <= dragSteps; step++ {
		at := cdp.Point{X: start.X + (end.X-start.X)*step/dragSteps, Y: start.Y + (end.Y-start.Y)*step/dragSteps}
		if err := t.carry(ctx, at); err != nil {
			return err
		}
	}
	// A hand rests before it lets go, and the target gets its dragover after its dragenter.
	for range 2 {
		err := t.await(ctx, "animationsEnded")
		if err = cmp.Or(err, t.carry(ctx, end)); err != nil {
			return err
		}
	}
	return t.unaimed(ctx, func() error { return t.release(ctx, end, "drop") })
}

// dropPoint finds the target's place. If that takes scrolling, the drag must have begun first.
func (t *Tab) dropPoint(ctx context.Context, start cdp.Point, goal node) (cdp.Point, error) {
	at, err := t.pointAt(ctx, goal, aiming{Stay: true})
	for attempt := 0; isTransient(err) && attempt < 4; attempt++ {
		if err := t.carry(ctx, cdp.Point{X: start.X + 6 + float64(attempt), Y: start.Y + 6}); err != nil {
			return at, err
		}
		at, err = t.pointAt(ctx, goal, aiming{Attempt: attempt})
	}
	return at, err
}

// carry moves the mouse with its button down. Once the page has begun an HTML drag, which the
// browser hands to us instead of to the desktop, it moves that drag.
func (t *Tab) carry(ctx context.Context, to cdp.Point) error {
	drag := cond.Read(&t.mu, func() *cdp.DragEvent { return t.drag })
	if drag == nil {
		if err := deliver(ctx, t.mouse("mouseMoved", to, Click{Button: "left"})); err != nil {
			return err
		}
		if drag = cond.Read(&t.mu, func() *cdp.DragEvent { return t.drag }); drag == nil {
			return nil
		}
	}
	kind := "dragOver"
	if drag.Type == "" {
		kind = "dragEnter"
	}
	next := cdp.DragEvent{Point: to, Type: kind, Data: drag.Data}
	t.mu.Change(func() { t.drag = &next })
	return deliver(ctx, cdp.InputDrag.Start(t.session, next))
}

// release lets go of the button, ending any HTML drag with a drop or a dragCancel.
func (t *Tab) release(ctx context.Context, at cdp.Point, ending string) error {
	var drag *cdp.DragEvent
	t.mu.Change(func() { drag, t.drag = t.drag, nil })
	if drag != nil {
		return deliver(ctx, cdp.InputDrag.Start(t.session, cdp.DragEvent{Point: at, Type: ending, Data: drag.Data}))
	}
	return deliver(ctx, t.mouse("mouseReleased", at, leftClick))
}
