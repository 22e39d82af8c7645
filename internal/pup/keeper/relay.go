package keeper

import (
	"context"
	"encoding/json"
	"errors"

	"deskhand/internal/pup/cdp"
)

type client struct {
	*cdp.Conn
	session string
}

// route says whose a session is.
type route struct {
	client *client
	parent string
}

// relay passes one of the browser's messages to the client that it belongs to, if any.
func (k *keeper) relay(m cdp.Message, raw []byte) {
	k.memory.Touch()
	k.mu.Lock()
	owner := k.routes[m.Session].client
	var child cdp.SessionID
	switch {
	case owner == nil:
	case m.Method == string(cdp.TargetAttached) && json.Unmarshal(m.Body, &child) == nil:
		k.routes[child.SessionID] = route{owner, m.Session}
	case m.Method == string(cdp.TargetDetached) && json.Unmarshal(m.Body, &child) == nil:
		k.dropRoute(child.SessionID)
	}
	k.mu.Unlock()
	if owner != nil {
		_ = owner.Write(raw) // serve notices a client that has left
	}
}

// dropRoute forgets a session and those that were opened through it.
func (k *keeper) dropRoute(session string) {
	if _, known := k.routes[session]; !known {
		return
	}
	delete(k.routes, session)
	for id, r := range k.routes {
		if r.parent == session {
			k.dropRoute(id)
		}
	}
}

// broadcast is called under the lock, so that every client hears of changes in their order.
func (k *keeper) broadcast(event cdp.Message) {
	for c := range k.clients {
		_ = c.Write(event.Encode()) // serve notices a client that has left
	}
}

// page is the keeper's own session with a page. Only a session that saw a dialog open can answer
// it, and a client's may have begun later.
type page struct {
	session *cdp.Session
	state   DialogState
}

func (k *keeper) followPages() {
	cdp.TargetAttached.On(k.root, func(e cdp.Attached) {
		if e.TargetInfo.Type != "page" {
			return
		}
		target := cdp.Target{TargetID: e.TargetInfo.TargetID}
		p := &page{session: k.root.Child(e.SessionID)}
		announce := func(state DialogState) {
			k.change(func() {
				p.state = state
				k.broadcast(DialogChanged.Message(state))
			})
		}
		cdp.PageDialogOpening.On(p.session, func(d cdp.Dialog) { announce(DialogState{Target: target, Dialog: &d}) })
		cdp.PageDialogClosed.On(p.session, func(d cdp.DialogClosed) { announce(DialogState{Target: target, Accepted: d.Result}) })
		cdp.PageEnable.Send(p.session, cdp.None{})
		k.change(func() { k.pages[target.TargetID] = p })
	})
	cdp.TargetDetached.On(k.root, func(e cdp.Detached) {
		k.root.Child(e.SessionID).Close()
		k.change(func() { delete(k.pages, e.TargetID) })
	})
	cdp.TargetSetAutoAttach.Send(k.root, cdp.AttachAll("page", false))
}

func (k *keeper) answerDialog(ctx context.Context, answer Answer) error {
	k.mu.Lock()
	p := k.pages[answer.TargetID]
	k.mu.Unlock()
	if p == nil {
		return errors.New("the page is gone")
	}
	_, err := cdp.PageHandleDialog.Do(ctx, p.session, answer.DialogAnswer)
	return err
}
