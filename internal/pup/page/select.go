package page

import (
	"context"
	"fmt"

	"deskhand/internal/bridge/verb"
	"deskhand/internal/pup/codes"
)

type chooseRequest struct {
	ID     int      `json:"id"`
	Values []string `json:"values"`
}

// list is a List of js/lists.js.
type list struct {
	Native bool     `json:"native"`
	Open   bool     `json:"open"`
	Search int      `json:"search"` // its search field, or 0
	Opener int      `json:"opener"`
	Labels []string `json:"labels"`
	Held   []bool   `json:"held"` // by label: the list already shows it as chosen
}

// Select chooses options by label or value. A native list is set directly, since the browser would
// draw its menu over the user's windows. Any other is opened and clicked as a person would.
func (t *Tab) Select(ctx context.Context, e Element, values []string) ([]string, error) {
	var l list
	for i := range values {
		var doc *document
		err := t.withElement(ctx, e, toSelect, func(n node, attempt int) (err error) {
			doc = n.doc
			if l, err = ask[list](ctx, doc, "choose", chooseRequest{n.id, values}); err != nil || l.Native || l.Open || l.Held[i] {
				return err
			}
			return t.click(ctx, node{doc, l.Opener}, attempt, leftClick)
		})
		switch {
		case doc != nil && i == 0 && verb.HasCode(err, codes.DialogOpen): // from the list's change handler
			t.noteUnverified(unverifiedChoice)
			return values, nil
		case err != nil:
			return nil, err
		case l.Native:
			if _, err := t.checkDelivery(ctx, doc, nil); err != nil {
				return nil, err
			}
			return l.Labels, t.confirmChoice(ctx, doc, l.Labels)
		case l.Held[i]:
			continue
		}
		if err := t.clickOption(ctx, l.Labels[i], node{doc, l.Search}); err != nil {
			return nil, err
		}
		if err := t.confirmChoice(ctx, doc, l.Labels[i:i+1]); err != nil {
			return nil, err
		}
	}
	return l.Labels, nil
}

const unverifiedChoice = "The option was chosen, but the list was not seen to keep it."

func (t *Tab) confirmChoice(ctx context.Context, doc *document, labels []string) error {
	confirmed, err := askUnlessLeaving[bool](ctx, t, doc, "confirmChoice", chooseRequest{Values: labels})
	if err != nil && !tookEffect(err) {
		return err
	}
	if !confirmed && !t.navigating() {
		t.noteUnverified(unverifiedChoice)
	}
	return nil
}

// clickOption clicks an option of a list that a page draws itself, unless that would take it out of the choice.
func (t *Tab) clickOption(ctx context.Context, label string, search node) error {
	option := Element{Label: label}
	if _, err := t.find(ctx, option, toChoose); err != nil {
		if err := t.seekOption(ctx, label, search); err != nil {
			return err
		}
	}
	err := t.withElement(ctx, option, toChoose, func(n node, attempt int) error {
		if chosen, err := ask[bool](ctx, n.doc, "isAmongChosen", byID{n.id}); chosen || err != nil {
			return err
		}
		return t.click(ctx, n, attempt, leftClick)
	})
	if verb.HasCode(err, codes.ElementNotFound) {
		return &refusal{Code: codes.OptionNotFound, Message: fmt.Sprintf("the list was opened, but shows no option %q", label)}
	}
	return err
}

// seekOption types an option into the list's search field, or with no such field pages through the list.
func (t *Tab) seekOption(ctx context.Context, label string, search node) error {
	if search.id == 0 {
		return tell(ctx, search.doc, "seekOption", query{Label: label})
	}
	var earlier string
	t.mu.Change(func() { earlier = t.report.Unverified })
	defer t.noteUnverified(earlier) // what counts is the choice, and not the search
	_, err := t.Fill(ctx, t.elementFor(search), label)
	return err
}
