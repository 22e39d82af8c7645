package keeper

import (
	"encoding/json"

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
