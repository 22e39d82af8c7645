package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"

	"deskhand/internal/bridge/verb"
	"deskhand/internal/pup/codes"
)

// Element names one element of a page, in one of three ways.
type Element struct {
	Ref      string `json:"ref" arg:"positional" unless:"selector,label" doc:"the element's ref in a snapshot, such as e12"`
	Selector string `json:"selector" doc:"a CSS selector, which also looks into shadow roots and frames"`
	Label    string `json:"label" doc:"the element's accessible name, or its text"`
}

// Given tells whether an element is named at all.
func (e Element) Given() bool { return e != Element{} }

// Check refuses an element that is named twice, or that is required and not named.
func (e Element) Check(required bool) error {
	switch {
	case len(e.Ref+e.Selector+e.Label) != len(cmp.Or(e.Ref, e.Selector, e.Label)):
		return errors.New("give only one of ref, selector and label")
	case required && !e.Given():
		return errors.New("name the element with ref, selector or label")
	case e.Ref != "" && e.refNumber() == 0:
		return fmt.Errorf("%q is not a ref, which looks like e12; use selector or label for anything else", e.Ref)
	}
	return nil
}

func (e Element) refNumber() int {
	digits, ok := strings.CutPrefix(strings.TrimPrefix(e.Ref, "@"), "e")
	if n, err := strconv.Atoi(digits); ok && err == nil && n > 0 {
		return n
	}
	return 0
}

func (e Element) String() string {
	switch {
	case e.Ref != "":
		return "ref " + e.Ref
	case e.Selector != "":
		return "selector " + strconv.Quote(e.Selector)
	}
	return "label " + strconv.Quote(e.Label)
}

// purpose is what an element is wanted for; see js/locate.js.
type purpose string

const (
	toUse    purpose = ""
	toEdit   purpose = "edit"
	toCheck  purpose = "check"
	toSelect purpose = "select"
	toUpload purpose = "upload"
	toChoose purpose = "option"
)

type query struct {
	Selector string  `json:"selector,omitempty"`
	Label    string  `json:"label,omitempty"`
	Purpose  purpose `json:"purpose"`
}

// matches are the best answers to a query in one document.
type matches struct {
	Rank  float64 `json:"rank"`
	Shown bool    `json:"shown"`
	Count int     `json:"count"`
	First []struct {
		ID          int    `json:"id"`
		Description string `json:"description"`
	} `json:"first"`
	doc *document
}

// withElement finds an element and runs use on it, again and again for as long as use refuses
// for a reason that may pass. When time runs out, the last such reason is the failure.
func (t *Tab) withElement(ctx context.Context, e Element, why purpose, use func(n node, attempt int) error) error {
	var reason error
	for attempt := 0; ; attempt++ {
		n, err := t.find(ctx, e, why)
		if err == nil {
			err = use(n, attempt)
		}
		if isStale(err) {
			err = &refusal{Code: codes.ElementGone, Message: "the page that held the element has been replaced"}
		}
		// A selector or label stands for whatever matches it now, but a ref for one element only.
		replaced := verb.HasCode(err, codes.ElementGone) && e.Ref == ""
		switch {
		case reason != nil && errors.Is(err, errLimit):
			return reason
		case !isTransient(err) && !replaced:
			return err
		}
		reason = err
		if attempt > 0 && t.nextChange(ctx) != nil {
			return reason
		}
	}
}

// nextChange waits until looking at the page again is worthwhile.
func (t *Tab) nextChange(ctx context.Context) error {
	const shortest = 10 * time.Millisecond // a page that runs no scripts cannot wait for us
	soonest := time.After(shortest)
	_ = t.await(ctx, "nextChange")
	select {
	case <-soonest:
		return ctx.Err()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// find looks for an element once.
func (t *Tab) find(ctx context.Context, e Element, why purpose) (node, error) {
	if e.Ref != "" {
		t.mu.Lock()
		defer t.mu.Unlock()
		if n, ok := t.refs[e.refNumber()]; ok {
			return n, nil
		}
		return node{}, &refusal{
			Code: codes.ElementGone, Message: e.String() + " is not in this tab's page, which has changed since that snapshot",
		}
	}
	best, _, err := t.search(ctx, query{e.Selector, e.Label, why})
	if err != nil {
		return node{}, err
	}
	count, shown := 0, false
	var described []string
	for _, m := range best {
		count, shown = count+m.Count, m.Shown
		for _, match := range m.First {
			described = append(described,
				fmt.Sprintf("%s [ref=e%d]", cmp.Or(match.Description, "one in a frame of its own"), t.refsFor([]node{{m.doc, match.ID}})[0]))
		}
	}
	switch count {
	case 0:
		return node{}, &refusal{codes.ElementNotFound, "nothing matches " + e.String(), true}
	case 1:
		return node{best[0].doc, best[0].First[0].ID}, nil
	}
	message := fmt.Sprintf("%d elements match %s: %s", count, e, t.host.Secrets.Scrub(strings.Join(described, ", ")))
	if !shown {
		message += "; none is visible"
	}
	return node{}, &refusal{codes.AmbiguousElement, message, !shown} // of hidden ones, one may yet appear
}

// search returns the best matches in the page, document by document. A selector that matches
// something visible in the main frame looks no further, as in CSS; a label always does.
func (t *Tab) search(ctx context.Context, q query) (best []matches, timedOut bool, err error) {
	look := func(ctx context.Context, f *frame) (matches, error) {
		return inDocument(ctx, t, f, func(d *document) (matches, error) {
			found, err := askSeeingClosedRoots[matches](ctx, d, "locate", q)
			found.doc = d
			return found, err
		})
	}
	top, err := look(ctx, t.main)
	if err != nil {
		return nil, false, err
	}
	var framed []matches
	if q.Selector == "" || top.Count == 0 || !top.Shown {
		framed, timedOut = inFrames(ctx, t, look)
	}
	for _, m := range append([]matches{top}, framed...) {
		switch {
		case m.Count == 0:
		case best == nil || m.Rank < best[0].Rank:
			best = []matches{m}
		case m.Rank == best[0].Rank:
			best = append(best, m)
		}
	}
	return best, timedOut, nil
}

// inFrames runs look in every visible iframe at once. One that fails or is too slow gives the zero T.
func inFrames[T any](ctx context.Context, t *Tab, look func(context.Context, *frame) (T, error)) (_ []T, timedOut bool) {
	frames := t.framesWhere(func(f *frame) bool { return f != t.main })
	results := make([]T, len(frames))
	ctx, cancel := context.WithTimeout(ctx, frameLimit)
	defer cancel()
	var looking sync.WaitGroup
	for i, f := range frames {
		looking.Go(func() {
			owner, err := t.ownerOf(ctx, f)
			if err != nil {
				return
			}
			if shown, _ := ask[bool](ctx, owner.doc, "isShown", byID{owner.id}); !shown {
				return
			}
			if result, err := look(ctx, f); err == nil {
				results[i] = result
			}
		})
	}
	looking.Wait()
	return results, ctx.Err() != nil
}

// elementFor names a node by its ref.
func (t *Tab) elementFor(n node) Element {
	return Element{Ref: fmt.Sprint("e", t.refsFor([]node{n})[0])}
}

// refsFor returns the number of each node's ref, which it keeps for as long as its document lives.
func (t *Tab) refsFor(nodes []node) []int {
	t.mu.Lock()
	defer t.mu.Unlock()
	fresh := 0
	for _, n := range nodes {
		if n.doc.refs[n.id] == 0 {
			fresh++
		}
	}
	next := t.host.NewRefs(fresh)
	refs := make([]int, len(nodes))
	for i, n := range nodes {
		if n.doc.refs[n.id] == 0 {
			n.doc.refs[n.id] = next
			if n.doc.frame.doc == n.doc {
				t.refs[next] = n
			}
			next++
		}
		refs[i] = n.doc.refs[n.id]
	}
	return refs
}
