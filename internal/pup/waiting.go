package pup

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"deskhand/internal/bridge/job"
	"deskhand/internal/bridge/text"
	"deskhand/internal/bridge/verb"
	"deskhand/internal/pup/page"
	"deskhand/internal/pup/session"
)

const (
	userLimit    = 10 * time.Minute
	longestBatch = 200
)

type waitIn struct {
	page.Condition
	Download bool `json:"download" doc:"a download has finished"`
	onTab
}

func (in waitIn) Validate() error {
	if !in.Stated() && !in.Download {
		return errors.New("say what to wait for: text, an element, url, networkQuiet or download")
	}
	return in.Check(false)
}

func wait(ctx context.Context, t turn, in waitIn) (outcome session.Outcome, err error) {
	deadline := time.Now().Add(t.limit)
	if in.Stated() {
		if err := t.run(ctx, func(ctx context.Context) error { return t.tab.Wait(ctx, in.Condition) }); err != nil {
			return outcome, err
		}
	}
	var finished []session.Download
	if in.Download {
		limited, cancel := context.WithDeadline(ctx, deadline)
		defer cancel()
		if finished, err = t.session.AwaitDownloads(limited, t.limit); err != nil {
			return outcome, err
		}
	}
	outcome = t.session.News(ctx, t.tab)
	outcome.Downloads = append(finished, outcome.Downloads...)
	return outcome, nil
}

type waitForUserIn struct {
	withReason
	page.Condition
	onTab
}

func (in waitForUserIn) Validate() error { return in.Check(false) }

func waitForUser(ctx context.Context, t turn, in waitForUserIn) (session.Outcome, error) {
	if !in.Stated() {
		in.Condition = page.Condition{Leaves: t.tab.Address()}
	}
	if err := t.raise(ctx, in.withReason); err != nil {
		return session.Outcome{}, err
	}
	t.call.Report(job.Progress{Message: "Waiting for the user: " + in.ForegroundReason})
	for deadline := time.Now().Add(t.limit); ; {
		err := t.tab.Run(ctx, time.Until(deadline), func(ctx context.Context) error { return t.tab.Wait(ctx, in.Condition) })
		switch {
		case err == nil, verb.HasCode(err, "tab_closed"): // a sign-in popup ends by closing
			return t.session.News(ctx, t.tab), nil
		case !verb.HasCode(err, "dialog_open"):
			return session.Outcome{}, err
		}
		limited, cancel := context.WithDeadline(ctx, deadline)
		answered := t.tab.AwaitNoDialog(limited) == nil // the dialog is the user's to answer
		cancel()
		if !answered {
			return session.Outcome{}, err
		}
	}
}

type step struct {
	Verb string          `json:"verb" alias:"command" arg:"required" doc:"its name"`
	Args json.RawMessage `json:"args" doc:"its arguments"`
}

type batchIn struct {
	Steps []step `json:"steps" arg:"required,positional" doc:"the calls, in order"`
	inSession
}

func (in batchIn) Validate() error {
	if len(in.Steps) == 0 || len(in.Steps) > longestBatch {
		return fmt.Errorf("steps must hold between 1 and %d calls", longestBatch)
	}
	return in.place().check()
}

type batchOut struct {
	Results []json.RawMessage `json:"results" doc:"each step's own reply; after a failure, the last is the one that failed"`
	picture string
}

func (o batchOut) Picture() string { return o.picture }

func (o batchOut) Print(p *text.Printer) {
	for _, result := range o.Results {
		p.Line("%s", result)
	}
}

func (p *pup) batch(ctx context.Context, call *verb.Call, in batchIn) (out batchOut, err error) {
	// Every step's verb is checked before the first runs, so that a misspelt one leaves nothing half done.
	for i, step := range in.Steps {
		v, err := p.program.Find(step.Verb)
		if err != nil {
			return out, fmt.Errorf("step %d: %w", i+1, err)
		}
		if name := v.Info().Name; name == call.Verb || name == reveal {
			return out, verb.Fail(verb.CodeInvalidArguments, "step %d: a batch cannot hold a %s", i+1, name)
		}
		members, isObject := text.Members(step.Args)
		named := slices.ContainsFunc(members, func(m text.Member) bool { return m.Name == "sessionId" || m.Name == "session" })
		if in.SessionID != "" && !named && (isObject || step.Args == nil) && slices.Contains(verb.Names(v.Info().Inputs()), "sessionId") {
			own, _ := json.Marshal(in.inSession) // a string always can be
			compact, _ := json.Marshal(step.Args)
			in.Steps[i].Args = verb.Join(own, compact)
		}
	}
	for i, step := range in.Steps {
		call.Report(job.Progress{Message: "Running the batch", Done: i, Total: len(in.Steps)})
		reply := call.Do(ctx, step.Verb, step.Args)
		out.Results = append(out.Results, reply.JSON())
		if reply.Picture != "" {
			out.picture = reply.Picture
		}
		if failure := reply.Failure; failure != nil {
			err = verb.Fail(failure.Code, "step %d (%s) failed, and the rest did not run: %s", i+1, step.Verb, failure.Message).
				WithHint(failure.Hint).WithDetails(out)
			break
		}
	}
	if s, missing := p.sessions.Find(p.sessions.Resolve(in.SessionID)); missing == nil {
		attachDialog(call, s, "")
	}
	return out, err
}

func (p *pup) waitingVerbs() []verb.Verb {
	return []verb.Verb{
		tabVerb[waitIn, session.Outcome]{
			Def: verb.Def[waitIn, session.Outcome]{
				Name: "wait", Everyday: true, Example: `{"text": "Order confirmed"}`,
				Summary: "Wait for text, an element, a URL, a quiet network or a download.",
			},
			Effect: verb.Read, Limit: loadLimit, Unqueued: true, Do: wait,
		}.on(p),
		tabVerb[waitForUserIn, session.Outcome]{
			Def: verb.Def[waitForUserIn, session.Outcome]{
				Name:    "wait_for_user",
				Summary: "Hand the window to the user, as for a CAPTCHA, second factor or checkout, and wait until they are done.",
				Details: "They are done when the text, element or URL appears; with none given, when the tab's address changes or it closes. " +
					"The window stays theirs until they leave it, or until `lower_os_window`.",
				Example: `{"foregroundReason": "the site asks for a second factor", "url": "/dashboard"}`,
			},
			Effect: verb.Disturb, Limit: userLimit, Unqueued: true, Do: waitForUser,
		}.on(p),
		verb.Def[batchIn, batchOut]{
			Name: "batch", Everyday: true, Summary: "Run several verbs in one call, stopping at the first that fails.",
			Example: `{"steps": [{"verb": "fill", "args": {"label": "Search", "text": "M6 bolt"}}, {"verb": "press", "args": {"key": "Enter"}}, {"verb": "snapshot"}]}`,
			Plan: func(in batchIn) verb.Plan {
				plan := p.plan(verb.Modify, in.SessionID, true)
				plan.Timeout = longestLimit
				return plan
			},
			Run: p.batch,
		},
	}
}
