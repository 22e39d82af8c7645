package page

import (
	"context"
	"errors"
	"time"

	"deskhand/internal/bridge/verb"
	"deskhand/internal/pup/cdp"
	"deskhand/internal/pup/codes"
	"deskhand/internal/pup/cond"
)

// interrupt ends the calls that are waiting on the page. The lock is held.
func (t *Tab) interrupt(cause error) {
	for cancel := range t.interrupts {
		(*cancel)(cause)
	}
}

// Run gives work a time limit, and ends it early if the page can no longer answer. Every
// method that takes a context is called through it, except those that navigate.
func (t *Tab) Run(ctx context.Context, limit time.Duration, work func(context.Context) error) error {
	if cond.Read(&t.mu, func() bool { return t.crashed && t.gone == nil }) {
		return errCrashed()
	}
	return t.runEvenIfCrashed(ctx, limit, work)
}

func (t *Tab) runEvenIfCrashed(parent context.Context, limit time.Duration, work func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(parent)
	defer cancel(nil)
	t.mu.Change(func() {
		switch {
		case t.gone != nil:
			cancel(t.gone)
		case t.dialog != nil:
			cancel(t.errDialog())
		}
		t.interrupts[&cancel] = true
	})
	defer t.mu.Change(func() { delete(t.interrupts, &cancel) })
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}

	ctx, stop := context.WithTimeoutCause(ctx, limit, errLimit)
	defer stop()
	err := work(ctx)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, cdp.ErrClosed):
		return ErrBrowserGone()
	case errors.Is(context.Cause(ctx), errLimit):
		return t.diagnose(parent, limit, err)
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case isStale(err):
		return verb.Fail(codes.PageChanged, "the page was replaced during the call").
			WithHint("Take a new snapshot, and look before repeating the call.")
	}
	return err
}

var errLimit = errors.New("the time limit has passed")

// probeLimit is how long a page that is not stuck may take over an empty script.
const probeLimit = 1500 * time.Millisecond

// diagnose says why a call ran out of time. err may already know what it was waiting for.
func (t *Tab) diagnose(ctx context.Context, limit time.Duration, err error) error {
	// The browser holds back commands while it waits for a server, so no probe would be answered.
	if pending := cond.Read(&t.mu, func() string { return t.main.pendingURL }); pending != "" {
		cdp.PageStopLoading.Send(t.session, cdp.None{})
		if t.responds(ctx) {
			return verb.Fail(codes.NavigationTimeout, "%s did not answer within %s", t.host.Secrets.Scrub(pending), limit).
				WithHint("The load was stopped, and the tab still shows its last page. Try again with a larger timeoutMs.")
		}
	}
	if !t.responds(ctx) {
		if t.host.DialogNearby() {
			return errNearbyDialog()
		}
		return verb.Fail(codes.PageHung, "the page has not answered for %s: one of its scripts is still running", limit).
			WithHint("Wait and try again, or use reload, navigate or close_tab, which end the script.")
	}
	if _, coded := errors.AsType[*verb.Error](err); coded {
		return err
	}
	return verb.Fail(verb.CodeTimedOut, "the page did not finish the call within %s", limit).
		WithHint("It may be partly done. Take a snapshot before repeating it.")
}

// responds tells whether the page runs an empty script in good time.
func (t *Tab) responds(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, probeLimit)
	defer cancel()
	_, err := cdp.RuntimeEvaluate.Do(ctx, t.session, cdp.Evaluate{Expression: "0"})
	return !errors.Is(err, context.DeadlineExceeded)
}
