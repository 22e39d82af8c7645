package pup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"deskhand/internal/bridge/verb"
	"deskhand/internal/pup/cdp"
	"deskhand/internal/pup/page"
	"deskhand/internal/pup/session"
)

// Time limits that timeoutMs replaces.
const (
	actionLimit  = 5 * time.Second
	readLimit    = 15 * time.Second
	loadLimit    = 30 * time.Second
	longestLimit = time.Hour
	// overhead is what any call may need besides: starting a browser, and following what an action set off.
	overhead = 2 * time.Minute
)

// inSession is the part of a verb's input that names a session.
type inSession struct {
	SessionID string `json:"sessionId" alias:"session" doc:"the active session by default"`
}

// onTab is the part of a verb's input that names a tab.
type onTab struct {
	inSession
	TabID     string `json:"tabId" alias:"tab" doc:"the session's active tab by default"`
	TimeoutMs int    `json:"timeoutMs" alias:"timeout" doc:"how long to wait, in milliseconds"`
}

// placed is an input that embeds inSession or onTab.
type placed interface{ place() onTab }

func (in inSession) place() onTab { return onTab{inSession: in} }
func (in onTab) place() onTab     { return in }

func (in onTab) limit(usual time.Duration) time.Duration {
	return cmp.Or(time.Duration(in.TimeoutMs)*time.Millisecond, usual)
}

func (in onTab) check() error {
	if in.TimeoutMs < 0 || in.TimeoutMs > int(longestLimit.Milliseconds()) {
		return verb.Fail(verb.CodeInvalidArguments, "timeoutMs must be between 1 and %d", longestLimit.Milliseconds())
	}
	return session.CheckName("sessionId", in.SessionID)
}

// turn is one call's use of a session.
type turn struct {
	call    *verb.Call
	session *session.Session
	tab     *session.Tab
	limit   time.Duration
}

// run runs work on the tab, within the call's limit.
func (t turn) run(ctx context.Context, work func(context.Context) error) error {
	return t.tab.Run(ctx, t.limit, work)
}

// limited makes a Do that runs as a whole within the call's limit, and ends if the page can no longer answer.
func limited[In, Out any](do func(context.Context, turn, In) (Out, error)) func(context.Context, turn, In) (Out, error) {
	return func(ctx context.Context, t turn, in In) (out Out, err error) {
		err = t.run(ctx, func(ctx context.Context) (err error) {
			out, err = do(ctx, t, in)
			return err
		})
		return out, err
	}
}

// act runs input on the tab, and follows what it sets off.
func (t turn) act(ctx context.Context, input func(context.Context) error) (session.Outcome, error) {
	return t.session.Act(ctx, t.tab, func() error { return t.run(ctx, input) })
}

// tabVerb is a verb that works on one tab. Its calls are queued by session.
type tabVerb[In placed, Out any] struct {
	verb.Def[In, Out]
	Effect verb.Effect
	Limit  time.Duration
	// Unqueued verbs may run during another call, as one that frees a stuck page must.
	Unqueued bool
	// Open, if set, replaces the lookup of the session. done runs at the end of the call.
	Open func(ctx context.Context, name string, in In) (s *session.Session, done func(), err error)
	Do   func(context.Context, turn, In) (Out, error)
}

func (v tabVerb[In, Out]) on(p *pup) verb.Verb {
	def := v.Def
	def.Timeout = v.Limit
	def.Plan = func(in In) verb.Plan {
		plan := p.plan(v.Effect, in.place().SessionID, !v.Unqueued)
		plan.Timeout = min(in.place().limit(v.Limit), longestLimit) + overhead
		if v.Plan != nil {
			own := v.Plan(in)
			plan.Effect = own.Effect
			if own.Target != "" {
				plan.Target, plan.Lane = own.Target, own.Target
			}
		}
		return plan
	}
	def.Run = func(ctx context.Context, call *verb.Call, in In) (out Out, err error) {
		if err := in.place().check(); err != nil {
			return out, err
		}
		defer p.memory.Touch()
		defer func() {
			if _, coded := errors.AsType[*verb.Error](err); !coded && errors.Is(err, cdp.ErrClosed) {
				err = page.ErrBrowserGone()
			}
		}()
		t := turn{call: call, limit: in.place().limit(v.Limit)}
		if v.Open == nil {
			t.session, err = p.sessions.Use(ctx, call.Plan.Target)
		} else {
			var done func()
			if t.session, done, err = v.Open(ctx, call.Plan.Target, in); done != nil {
				defer done()
			}
		}
		if err != nil {
			return out, p.orFetch(err)
		}
		if call.Plan.Effect != verb.Read {
			t.session.NoteUpdate(call.Verb)
		}
		defer attachDialog(call, t.session, in.place().TabID)
		if t.tab, err = t.session.Tab(in.place().TabID); err != nil {
			return out, err
		}
		return v.Do(ctx, t, in)
	}
	return def
}

// plan settles which session a call is for, so that a later switch_window cannot redirect it.
func (p *pup) plan(effect verb.Effect, sessionID string, queued bool) verb.Plan {
	plan := verb.Plan{Effect: effect, Target: p.sessions.Resolve(sessionID), Timeout: overhead}
	if queued {
		plan.Lane = plan.Target
	}
	return plan
}

// attachDialog adds to the reply the open dialog of a tab, or else of another in its session.
func attachDialog(call *verb.Call, s *session.Session, tabID string) {
	tab, _ := s.Tab(tabID)
	stopped := s.StoppedTab(tab)
	if stopped == nil {
		return
	}
	dialog := struct {
		*cdp.Dialog
		TabID string `json:"tabId,omitempty"`
	}{Dialog: stopped.Dialog()}
	if stopped != tab {
		dialog.TabID = stopped.ID
	}
	if dialog.Dialog != nil {
		call.Attach("dialog", dialog)
	}
}

// within refuses a number outside its range. Zero stands for the default.
func within(name string, value, least, most int) error {
	if value != 0 && (value < least || value > most) {
		return fmt.Errorf("%s must be between %d and %d", name, least, most)
	}
	return nil
}
