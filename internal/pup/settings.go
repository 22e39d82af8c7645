package pup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"deskhand/internal/bridge/verb"
	"deskhand/internal/pup/cdp"
	"deskhand/internal/pup/page"
)

type emulateIn struct {
	Viewport    *page.Viewport `json:"viewport" doc:"the size of the page's view"`
	Device      string         `json:"device" doc:"a phone or tablet, such as iPhone 15 or Pixel 8: its size, touch and user agent"`
	ColorScheme string         `json:"colorScheme" enum:"light,dark"`
	Offline     *bool          `json:"offline"`
	Reset       bool           `json:"reset" doc:"first undo all emulation"`
	onTab
}

func (in emulateIn) Validate() error {
	if _, known := page.FindDevice(in.Device); in.Device != "" && !known {
		var names []string
		for _, device := range page.Devices {
			names = append(names, device.Name)
		}
		return fmt.Errorf("%q is not a known device: use viewport, or one of %s", in.Device, strings.Join(names, ", "))
	}
	if v := in.Viewport; v != nil && (min(v.Width, v.Height) < 1 || max(v.Width, v.Height) > 10000 || v.Scale < 0 || v.Scale > 4) {
		return errors.New("a viewport is 1 to 10000 pixels a side, at a scale of up to 4")
	}
	return nil
}

// over returns an emulation with the input's changes.
func (in emulateIn) over(e page.Emulation) page.Emulation {
	if in.Reset {
		e = page.Emulation{}
	}
	if device, ok := page.FindDevice(in.Device); ok {
		e.Device, e.Viewport = device.Name, &device.Viewport
	}
	e.Viewport, e.ColorScheme = cmp.Or(in.Viewport, e.Viewport), cmp.Or(in.ColorScheme, e.ColorScheme)
	if in.Offline != nil {
		e.Offline = *in.Offline
	}
	return e
}

type cookie struct {
	Name     string   `json:"name" arg:"required" doc:"its name"`
	Value    string   `json:"value"`
	Domain   string   `json:"domain"`
	Path     string   `json:"path"`
	Expires  *float64 `json:"expires" doc:"Unix seconds; null for a session cookie"`
	HTTPOnly bool     `json:"httpOnly"`
	Secure   bool     `json:"secure"`
	SameSite string   `json:"sameSite" enum:"Strict,Lax,None"`
}

type cookiesIn struct {
	Action  string   `json:"action" arg:"positional" enum:"get,set,clear" doc:"get by default, or set if cookies are given"`
	Cookies []cookie `json:"cookies" doc:"those to set; one with no domain is for url"`
	URL     string   `json:"url" doc:"whose cookies; the tab's page by default"`
	All     bool     `json:"all" doc:"those of every site in the profile"`
	Name    string   `json:"name" doc:"only those with this name"`
	onTab
}

func (in *cookiesIn) Validate() error {
	if in.Action == "" && len(in.Cookies) > 0 {
		in.Action = "set"
	}
	if (in.Action == "set") != (len(in.Cookies) > 0) {
		return errors.New("cookies goes with the action set, and with no other")
	}
	return parseURL(&in.URL)
}

type cookiesOut struct {
	Cookies []cookie `json:"cookies" doc:"as they are after the call"`
	Cleared int      `json:"cleared,omitempty"`
}

func cookies(ctx context.Context, t turn, in cookiesIn) (out cookiesOut, err error) {
	s, address := t.tab.Session(), cmp.Or(in.URL, t.tab.Address())
	for _, c := range in.Cookies {
		set := cdp.Cookie{Name: c.Name, Value: c.Value, Domain: c.Domain, Path: cmp.Or(c.Path, "/"), HTTPOnly: c.HTTPOnly, Secure: c.Secure, SameSite: c.SameSite}
		if c.Domain == "" {
			set.URL = address
		}
		if c.Expires != nil {
			set.Expires = *c.Expires
		}
		if result, err := cdp.NetworkSetCookie.Do(ctx, s, set); err != nil || !result.Success {
			return out, verb.Fail("cookie_rejected", "the browser refused the cookie %q: %w", c.Name, cmp.Or(err, errors.New("its attributes do not go together"))).
				WithHint("Give it a domain, or a url that is http or https. SameSite None needs secure.")
		}
	}
	list := func() ([]cdp.Cookie, error) {
		reading := cdp.NetworkGetCookies.Start(s, cdp.URLs{URLs: []string{address}})
		if in.All {
			reading = cdp.StorageGetCookies.Start(s, cdp.None{})
		}
		found, err := reading.Wait(ctx)
		return slices.DeleteFunc(found.Cookies, func(c cdp.Cookie) bool { return in.Name != "" && c.Name != in.Name }), err
	}
	found, err := list()
	if err == nil && in.Action == "clear" {
		for _, c := range found {
			if _, err := cdp.NetworkDeleteCookies.Do(ctx, s, cdp.Cookie{Name: c.Name, Domain: c.Domain, Path: c.Path, PartitionKey: c.PartitionKey}); err != nil {
				return out, err
			}
			out.Cleared++
		}
		found, err = list()
	}
	out.Cookies = make([]cookie, len(found))
	for i, c := range found {
		out.Cookies[i] = cookie{c.Name, t.tab.Secrets().Hide(c.Value), c.Domain, c.Path, nil, c.HTTPOnly, c.Secure, c.SameSite}
		if c.Expires > 0 {
			out.Cookies[i].Expires = &c.Expires
		}
	}
	return out, err
}

func (p *pup) settingVerbs() []verb.Verb {
	return []verb.Verb{
		tabVerb[emulateIn, page.Emulation]{
			Def: verb.Def[emulateIn, page.Emulation]{
				Name: "emulate", Summary: "Give the session's tabs another viewport, device or colour scheme, or take them offline.",
				Details: "What is not given stays as it was. A page sees a device's user agent from its next load.",
				Example: `{"viewport": {"width": 1280, "height": 720}, "colorScheme": "dark"}`,
			},
			Effect: verb.Modify, Limit: readLimit,
			Do: func(ctx context.Context, t turn, in emulateIn) (page.Emulation, error) {
				e := in.over(t.session.Emulation())
				return e, t.run(ctx, func(ctx context.Context) error { return t.session.Emulate(ctx, e, t.tab) })
			},
		}.on(p),
		tabVerb[cookiesIn, cookiesOut]{
			Def: verb.Def[cookiesIn, cookiesOut]{
				Name: "cookies", Summary: "Get, set or clear the cookies of a page or of the whole profile.",
				Example: `{"action": "set", "cookies": [{"name": "theme", "value": "dark"}]}`,
				Plan: func(in cookiesIn) verb.Plan {
					if in.Action == "set" || in.Action == "clear" {
						return verb.Plan{Effect: verb.Modify}
					}
					return verb.Plan{Effect: verb.Read}
				},
			},
			Limit: readLimit,
			Do: func(ctx context.Context, t turn, in cookiesIn) (out cookiesOut, err error) {
				err = t.run(ctx, func(ctx context.Context) (err error) {
					out, err = cookies(ctx, t, in)
					return err
				})
				return out, err
			},
		}.on(p),
	}
}
