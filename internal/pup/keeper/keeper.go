package keeper

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"deskhand/internal/bridge/local"
	"deskhand/internal/bridge/verb"
	"deskhand/internal/pup/browser"
	"deskhand/internal/pup/cdp"
	"deskhand/internal/pup/idle"
	"deskhand/internal/pup/park"
)

const (
	// firstClientLimit is how long a new keeper waits for the server that started it.
	firstClientLimit = time.Minute
	orphanCheck      = 5 * time.Second
)

type keeper struct {
	desk     park.Desk
	quit     context.CancelFunc
	launched chan struct{} // closed once process or failure is set
	process  *browser.Process
	failure  *verb.Error
	root     *cdp.Session
	memory   idle.Trimmer

	mu      sync.Mutex
	clients map[*client]bool
	routes  map[string]route // by session id
	pages   map[string]*page // by target id
	secrets []string
	taken   bool
	visited bool
}

// Run keeps the browser of a profile until it ends, or is asked to, or has neither a page nor a
// client. It returns at once if the profile already has a keeper.
func Run(ctx context.Context, dataDir, profile string) error {
	runtime.GOMAXPROCS(1) // a relay gains nothing from more, and waking them costs every message time
	endpoint := Endpoint(dataDir, profile)
	if err := endpoint.Prepare(); err != nil {
		return err
	}
	lock := flock.New(endpoint.Path(".lock"))
	defer lock.Close()
	if won, err := lock.TryLock(); !won {
		return err
	}
	listener, err := local.Listen(endpoint)
	if err != nil {
		return err
	}
	ctx, quit := context.WithCancel(ctx)
	defer quit()
	k := &keeper{
		desk: park.Find(), quit: quit, launched: make(chan struct{}),
		clients: map[*client]bool{}, routes: map[string]route{}, pages: map[string]*page{},
	}
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go k.serve(ctx, conn)
		}
	}()
	k.launch(ctx, dataDir, profile)
	defer time.AfterFunc(firstClientLimit, func() { k.change(func() { k.visited = true }) }).Stop()

	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case <-time.After(orphanCheck):
			// With its data folder deleted, nobody could ever reach this keeper again.
			if _, err := os.Stat(lock.Path()); errors.Is(err, fs.ErrNotExist) {
				quit()
			}
		}
	}
	listener.Close()
	// Tabs that close with the browser must not look to a client as if the user had closed them.
	k.change(func() { clear(k.routes) })
	if k.process != nil {
		k.process.Close()
		browser.ForgetTabs(ProfileDir(dataDir, profile))
	}
	return nil
}

func (k *keeper) launch(ctx context.Context, dataDir, profile string) {
	defer close(k.launched)
	var err error
	if k.process, err = browser.Launch(ctx, dataDir, ProfileDir(dataDir, profile), k.desk.Flags(), k.relay); err != nil {
		k.failure = verb.Failed(err).Failure
		return
	}
	go func() {
		<-k.process.Conn.Done()
		k.quit()
	}()
	k.root = k.process.Conn.Session("")
	k.desk.Watch(ctx, k.process.PID, func() {
		k.change(func() {
			k.taken = true
			k.broadcast(Taken.Message(cdp.None{}))
		})
	})
	k.followPages()
}

// change alters the keeper's state, and ends the keeper if that leaves it nothing to keep.
func (k *keeper) change(alter func()) {
	k.mu.Lock()
	defer k.mu.Unlock()
	alter()
	if k.visited && len(k.clients) == 0 && len(k.pages) == 0 {
		k.quit()
	}
}

func (k *keeper) serve(ctx context.Context, conn net.Conn) {
	defer conn.Close()
	c := &client{Conn: cdp.NewConn(conn)}
	k.change(func() { k.clients[c], k.visited = true, true })
	<-k.launched
	cdp.ReadAll(conn, func(m cdp.Message, raw []byte) {
		switch {
		case m.Method == string(Hello): // answered in turn, so that its session is known when the client leaves
			k.reply(ctx, c, m)
		case m.Session == "":
			go k.reply(ctx, c, m)
		case k.process != nil:
			_ = k.process.Conn.Write(raw) // if the browser has gone, so will this connection
		}
	})
	k.change(func() {
		delete(k.clients, c)
		k.dropRoute(c.session)
	})
	if c.session != "" {
		cdp.TargetDetach.Send(k.root, cdp.SessionID{SessionID: c.session})
	}
}

func (k *keeper) reply(ctx context.Context, c *client, m cdp.Message) {
	result, err := k.answer(ctx, c, m)
	_ = c.Write(cdp.Reply(m.ID, result, err).Encode()) // a client that has left needs none
}

func (k *keeper) answer(ctx context.Context, c *client, m cdp.Message) (any, error) {
	place := func(how func(context.Context, park.Window) park.State) (any, error) {
		var spot Spot
		if err := json.Unmarshal(m.Body, &spot); err != nil {
			return nil, err
		}
		w := window{k.root, spot.WindowID}
		return Placement{how(ctx, w), k.desk.Mark(ctx, w, spot.Suffix)}, nil
	}
	switch {
	case m.Method == string(Quit):
		k.quit()
		return cdp.None{}, nil
	case k.failure != nil:
		return Welcome{Protocol: Protocol, Failure: k.failure}, nil
	}
	switch m.Method {
	case string(Hello):
		return k.welcome(ctx, c)
	case string(OpenWindow):
		return k.openWindow(ctx)
	case string(Park):
		return place(k.desk.Park)
	case string(Lower):
		return place(k.desk.Lower)
	case string(Raise):
		return place(k.desk.Raise)
	case string(StartFlash), string(StopFlash):
		return place(func(ctx context.Context, w park.Window) park.State {
			return k.desk.Flash(ctx, w, m.Method == string(StartFlash))
		})
	case string(Inspect):
		return OwnVitals(), nil
	case string(Reclaim):
		return Usage{k.desk.Reclaim(ctx)}, nil
	case string(Guard):
		var secret Secret
		err := json.Unmarshal(m.Body, &secret)
		k.change(func() {
			if err == nil && !slices.Contains(k.secrets, secret.Value) {
				k.secrets = append(k.secrets, secret.Value)
			}
		})
		return cdp.None{}, err
	case string(AnswerDialog):
		var answer Answer
		if err := json.Unmarshal(m.Body, &answer); err != nil {
			return nil, err
		}
		return cdp.None{}, k.answerDialog(ctx, answer)
	}
	return nil, fmt.Errorf("the keeper has no command %q", m.Method)
}

func (k *keeper) welcome(ctx context.Context, c *client) (Welcome, error) {
	if c.session != "" {
		return Welcome{}, errors.New("hello was said twice")
	}
	attached, err := cdp.TargetAttachToBrowser.Do(ctx, k.root, cdp.None{})
	if err != nil {
		return Welcome{}, err
	}
	c.session = attached.SessionID
	var secrets []string
	k.change(func() {
		k.routes[c.session], secrets = route{client: c}, k.secrets
		if k.taken {
			k.broadcast(Taken.Message(cdp.None{}))
		}
		for _, p := range k.pages {
			if p.state.Dialog != nil {
				k.broadcast(DialogChanged.Message(p.state))
			}
		}
	})
	return Welcome{
		Protocol: Protocol, Session: c.session, Browser: k.process.Install, Version: k.process.Version,
		PID: k.process.PID, Headless: park.IsHeadless(k.desk), Guarded: k.desk.Guarded(), Secrets: secrets,
	}, nil
}

func (k *keeper) openWindow(ctx context.Context) (target cdp.Target, err error) {
	err = k.desk.Open(ctx, func(bounds cdp.Bounds) (park.Window, error) {
		request := cdp.NewTarget{URL: "about:blank", NewWindow: true, Background: true, Bounds: &bounds}
		if target, err = cdp.TargetCreate.Do(ctx, k.root, request); err != nil {
			return nil, err
		}
		opened, err := cdp.BrowserGetWindowForTarget.Do(ctx, k.root, target)
		return window{k.root, cdp.WindowID{WindowID: opened.WindowID}}, err
	})
	return target, err
}

// window is a park.Window.
type window struct {
	root *cdp.Session
	id   cdp.WindowID
}

func (w window) ID() int { return w.id.WindowID }

func (w window) Bounds(ctx context.Context) (cdp.Bounds, error) {
	found, err := cdp.BrowserGetWindowBounds.Do(ctx, w.root, w.id)
	return found.Bounds, err
}

func (w window) Move(ctx context.Context, to cdp.Bounds) error {
	_, err := cdp.BrowserSetWindowBounds.Do(ctx, w.root, cdp.Window{WindowID: w.ID(), Bounds: to})
	return err
}
