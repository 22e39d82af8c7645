package page

import (
	"context"
	"errors"
	"time"

	"deskhand/internal/bridge/verb"
	"deskhand/internal/pup/cdp"
)

// verdict is a guard's account of the input that it watched; see js/guard.js.
type verdict struct {
	Arrived   bool   `json:"arrived"`
	StoppedAt string `json:"stoppedAt"`
	Download  bool   `json:"download"`
}

// deliver waits until the page has handled input that was sent.
func deliver(ctx context.Context, events ...cdp.Pending[cdp.None]) error {
	for _, event := range events {
		if _, err := event.Wait(ctx); err != nil {
			return err
		}
	}
	return nil
}

// tookEffect tells whether a command was cut short by what input did: it opened a dialog, closed
// the tab or replaced the document. A guard lets only rightly aimed input do that.
func tookEffect(err error) bool {
	return isStale(err) || verb.HasCode(err, CodeDialogOpen, CodeTabClosed)
}

// judge ends a document's guard, given the outcome of delivering the input.
func (t *Tab) judge(ctx context.Context, d *document, delivery error) (verdict, error) {
	if delivery != nil {
		if tookEffect(delivery) {
			return verdict{Arrived: true}, nil
		}
		return verdict{}, delivery
	}
	// Once a navigation is under way the browser holds back our question until the next page is there.
	asking, answered := context.WithCancel(ctx)
	defer answered()
	go func() {
		defer answered()
		_ = t.mu.Until(asking, func() bool { return t.main.pending != "" })
	}()
	v, err := ask[verdict](asking, d, "disarm", nil)
	if tookEffect(err) || ctx.Err() == nil && errors.Is(err, context.Canceled) {
		return verdict{Arrived: true}, nil
	}
	if v.Download {
		t.mu.Change(func() { t.tally.Downloads, t.tally.Forced = t.tally.Downloads+1, t.tally.Forced+1 })
	}
	return v, err
}

// unaimed sends input that is meant for whatever has the focus or lies under a point.
func (t *Tab) unaimed(ctx context.Context, send func() error) error {
	doc, err := inDocument(ctx, t, t.main, func(d *document) (*document, error) { return d, tell(ctx, d, "watchInput", nil) })
	if err != nil {
		return err
	}
	_, err = t.judge(ctx, doc, send())
	return err
}

// Settle waits for a navigation that input has set off, and tells whether the page is still
// loading. The input has been delivered, so running out of time is no failure.
func (t *Tab) Settle(ctx context.Context, limit time.Duration, before Tally) (stillLoading bool) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	stopped := func() bool { return t.dialog != nil || t.gone != nil || t.crashed }
	anyFrame := func(test func(*frame) bool) bool {
		for _, f := range t.frames {
			if test(f) {
				return true
			}
		}
		return false
	}
	t.mu.Within(ctx, startGrace, func() bool { return stopped() || !anyFrame(func(f *frame) bool { return f.requested }) })
	t.mu.Change(func() {
		for _, f := range t.frames {
			f.requested = false
		}
	})
	t.mu.Within(ctx, startGrace, func() bool {
		return stopped() || !anyFrame(func(f *frame) bool { return f != t.main && f.pending != "" && f.doc != nil })
	})
	arrived := func() bool {
		return stopped() || t.main.pending == "" && (t.load.parsed || t.tally.Pages == before.Pages)
	}
	return t.mu.Until(ctx, arrived) != nil
}

// Catch lets the page run what it has queued, so that Settle sees what that sets off.
func (t *Tab) Catch(ctx context.Context) error {
	if t.navigating() {
		return nil
	}
	return t.unaimed(ctx, func() error { return nil })
}
