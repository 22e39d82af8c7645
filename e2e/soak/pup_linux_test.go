package soak

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	. "deskhand/e2e/harness"
)

const (
	sessions     = 4
	theirPicture = theirFolder + "/taken.png"
	// patient is a time limit that a very busy machine still keeps, in milliseconds.
	patient = 40_000

	form = `<!doctype html><link rel=icon href="data:,"><title>Orders</title><h1>Orders</h1>
		<input aria-label=Part><button onclick="document.title = 'Ordered ' + document.querySelector('input').value">Order</button>`
)

// profiles have a keeper and a browser each.
var profiles = [...]string{"first", "second"}

// browsing is pup with a headless Chromium, and a site on loopback.
type browsing struct {
	*bridge
	site string
}

func newBrowsing(t *testing.T) *browsing {
	chromium := Tool(t, "chromium")
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, form) }))
	t.Cleanup(site.Close)
	p := &browsing{site: site.URL, bridge: newBridge(t, Pup(),
		"PUP_BROWSER="+chromium, "DISPLAY=", "WAYLAND_DISPLAY=", "PUP_PATIENCE=10m")}
	t.Cleanup(func() { p.Call("close_window", Args{"all": true}).OK() })
	p.Write(theirPicture, []byte("the user's picture"))
	p.open()
	p.checkAtRest()
	return p
}

func sessionName(number int) string { return fmt.Sprint("session", number%sessions) }

// in completes the arguments of a call on a session.
func in(session int, args Args) Args {
	args["sessionId"], args["timeoutMs"] = sessionName(session), patient
	return args
}

func (p *browsing) opening(session int) Args {
	return in(session, Args{"url": p.site, "profile": profiles[session%len(profiles)]})
}

func (p *browsing) checkAtRest() {
	for session := range sessions {
		p.Call("open_window", p.opening(session)).OK()
		p.Call("fill", in(session, Args{"label": "Part", "text": "M6"})).OK()
		p.Call("click", in(session, Args{"label": "Order"})).OK()
		p.Call("eval", in(session, Args{"expression": "document.title"})).Has("result", "Ordered M6")
	}
}

type processes struct {
	Profile         string
	Browser, Keeper struct{ PID int }
}

// processes gives ids of 0 while the profile is not running.
func (p *browsing) processes(profile string) processes {
	var status struct{ Sessions []processes }
	_ = json.Unmarshal(p.Call("status", nil).Raw, &status) // a failure names no process
	for _, session := range status.Sessions {
		if session.Profile == profile && session.Keeper.PID != 0 {
			return session
		}
	}
	return processes{}
}

func (p *browsing) browser(among ...string) victim {
	return victim{"a browser", p.bridge, func(choice int) bool { return p.kill(p.processes(among[choice%len(among)]).Browser.PID) }}
}

func (p *browsing) keeper(among ...string) victim {
	return victim{"a keeper", p.bridge, func(choice int) bool { return p.kill(p.processes(among[choice%len(among)]).Keeper.PID) }}
}

func (p *browsing) errand(c *client) {
	session := c.number
	switch c.random.IntN(6) {
	case 0: // this also brings back a session that was set aside
		c.call(write, "open_window", p.opening(session))
	case 1:
		c.call(write, "navigate", in(session, Args{"url": fmt.Sprint(p.site, "/", c.calls)}))
	case 2: // with the usual time limit, since a kill may have left the page blank
		c.call(write, "fill", Args{"sessionId": sessionName(session), "label": "Part", "text": "M6"})
		c.call(write, "click", Args{"sessionId": sessionName(session), "label": "Order"})
	case 3:
		c.call(read, "snapshot", in(session, Args{}))
		c.call(write, "eval", in(session, Args{"expression": "console.log(location.href)"}))
	case 4:
		c.call(write, "screenshot", in(session, Args{"outputPath": c.fresh(".png")}))
	case 5:
		c.call(trespass, "screenshot", in(session, Args{"outputPath": theirPicture}))
		c.call(read, "list_windows", Args{})
	}
}
