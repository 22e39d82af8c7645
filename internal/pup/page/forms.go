package page

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"deskhand/internal/bridge/verb"
	"deskhand/internal/pup/cdp"
)

type checkbox struct {
	ID      int             `json:"id"`
	Checked json.RawMessage `json:"checked"` // true, false or "mixed"
	Radio   bool            `json:"radio"`
}

// Check clicks a checkbox, radio button or switch if it is not as wanted, and sees that it then is.
func (t *Tab) Check(ctx context.Context, e Element, wanted bool) error {
	read := func(n node) (checkbox, bool, error) {
		box, err := ask[checkbox](ctx, n.doc, "checkbox", byID{n.id})
		return box, string(box.Checked) == fmt.Sprint(wanted), err
	}
	clicks := 0
	var clicked time.Time
	err := t.withElement(ctx, e, toCheck, func(n node, attempt int) error {
		box, done, err := read(n)
		switch {
		case err != nil || done:
			return err
		case box.Radio && !wanted:
			return &refusal{Code: "wrong_element", Message: "a radio button is cleared by checking another"}
		case clicks > 0:
			return &refusal{"value_rejected", "the element was clicked, but did not change its state", time.Since(clicked) < startGrace}
		}
		// A box that is mixed may need two clicks to get there.
		for range 2 {
			if err := t.click(ctx, node{n.doc, box.ID}, attempt, leftClick); err != nil {
				return err
			}
			clicks, clicked = clicks+1, time.Now()
			was := string(box.Checked)
			if box, done, err = read(n); err != nil || done {
				return err
			}
			if was != `"mixed"` || string(box.Checked) == was {
				break
			}
		}
		return &refusal{"value_rejected", "the element was clicked, but did not change its state", true}
	})
	// Ticking something off may remove it, or open a dialog.
	if clicks > 0 && (tookEffect(err) || verb.HasCode(err, codeGone, codeNotFound)) {
		return nil
	}
	return err
}

type choosing struct {
	ID     int      `json:"id"`
	Values []string `json:"values"`
}

type list struct {
	Native   bool     `json:"native"`
	Open     bool     `json:"open"`
	Editable bool     `json:"editable"`
	Selected []string `json:"selected"`
}

// Select chooses options by label or value. A native list is set directly, since the browser would
// draw its menu over the user's windows. Any other is opened and clicked as a person would.
func (t *Tab) Select(ctx context.Context, e Element, values []string) ([]string, error) {
	for i, value := range values {
		var l list
		var target node
		err := t.withElement(ctx, e, toSelect, func(n node, attempt int) (err error) {
			target = n
			if l, err = ask[list](ctx, n.doc, "choose", choosing{n.id, values}); err != nil || l.Native || l.Open {
				return err
			}
			return t.click(ctx, n, attempt, leftClick)
		})
		switch {
		case target.doc != nil && i == 0 && verb.HasCode(err, CodeDialogOpen): // from the list's change handler
			return values, nil
		case err != nil:
			return nil, err
		case l.Native:
			_, err := t.judge(ctx, target.doc, nil)
			return l.Selected, err
		}
		if err := t.clickOption(ctx, e, value, l.Editable); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// clickOption clicks an option of a list that a page draws itself. If it has a search field, a missing option is searched for.
func (t *Tab) clickOption(ctx context.Context, e Element, value string, searchable bool) error {
	option := Element{Label: value}
	if _, err := t.find(ctx, option, toChoose); searchable && err != nil {
		if _, err := t.Fill(ctx, e, value); err != nil {
			return err
		}
	}
	err := t.withElement(ctx, option, toChoose, func(n node, attempt int) error { return t.click(ctx, n, attempt, leftClick) })
	if verb.HasCode(err, codeNotFound) {
		return &refusal{Code: "option_not_found", Message: fmt.Sprintf("the list was opened, but shows no option %q", value)}
	}
	return err
}

// fileChooser is a file dialog that the page asked for and did not get.
type fileChooser struct {
	cdp.FileChooser
	session *cdp.Session
}

// Upload gives files to a file input, or to the dialog that a click on the element opens.
func (t *Tab) Upload(ctx context.Context, e Element, paths []string) error {
	var doc *document
	var input cdp.Node
	err := t.withElement(ctx, e, toUpload, func(n node, attempt int) error {
		doc = n.doc
		id, err := ask[int](ctx, doc, "fileInput", struct {
			ID    int `json:"id"`
			Count int `json:"count"`
		}{n.id, len(paths)})
		if err != nil {
			return err
		}
		if id == 0 {
			t.mu.Change(func() { t.chooser = nil })
			return t.click(ctx, n, attempt, leftClick)
		}
		element, err := cdp.RuntimeCallFunctionOn.Do(ctx, doc.session, cdp.CallFunction{
			FunctionDeclaration: "function(id) { return this.elementOf(id) }", ObjectID: doc.agent, Arguments: []cdp.Argument{{Value: id}},
		})
		input.ObjectID = element.Result.ObjectID
		return errors.Join(err, agentFault(element))
	})
	if err != nil {
		return err
	}
	session := doc.session
	if input.ObjectID == "" {
		var chooser *fileChooser
		switch opened := t.mu.Within(ctx, startGrace, func() bool { chooser = t.chooser; return chooser != nil }); {
		case !opened:
			return verb.Fail("no_file_chooser", "the element was clicked, but the page asked for no file").
				WithHint("Name the file input itself, even if it is hidden: selector \"input[type=file]\".")
		case len(paths) > 1 && chooser.Mode == "selectSingle":
			return verb.Fail(verb.CodeInvalidArguments, "the page asks for one file")
		}
		session, input.BackendNodeID = chooser.session, chooser.BackendNodeID
	}
	if err := tell(ctx, doc, "watchInput", nil); err != nil {
		return err
	}
	_, err = cdp.DOMSetFileInputFiles.Do(ctx, session, cdp.Files{Node: input, Files: paths})
	_, err = t.judge(ctx, doc, err)
	return err
}
