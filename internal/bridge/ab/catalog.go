package ab

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"
)

const (
	probeLimit = 10 * time.Second
	// catalogLife is short, since ab updates itself and gains bridges while we run.
	catalogLife = 30 * time.Second
)

// catalog is the answer to GET /commands. Old hosts give only Commands.
type catalog struct {
	TopLevel []string `json:"topLevel"`
	Commands []string `json:"commands"`
	Bridges  []struct {
		Verbs []string `json:"verbs"`
	} `json:"bridges"`
	Desktop struct {
		Commands []string `json:"commands"`
	} `json:"desktop"`
}

func (c catalog) has(verb string) bool {
	names := slices.Concat(c.TopLevel, c.Commands)
	for _, bridge := range c.Bridges {
		names = append(names, bridge.Verbs...)
	}
	bare, isDesktop := strings.CutPrefix(verb, "desktop_")
	return slices.Contains(names, verb) || isDesktop && slices.Contains(slices.Concat(c.Desktop.Commands, c.Commands), bare)
}

type catalogCache struct {
	probing singleflight.Group
	mu      sync.Mutex
	last    catalog
	expires time.Time
}

func (c *catalogCache) has(verb string) (offered bool, expires time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.last.has(verb), c.expires
}

// Known is Offered for a caller that must not wait: it gives what ab last said, if it has said anything.
func (v Verb[In, Out]) Known(c Client) (offered, known bool) {
	offered, expires := c.catalog.has(string(v))
	return offered, !expires.IsZero() || !c.Hosted()
}

// Offered tells whether ab lists the verb. The error is for an ab that is absent or does not answer.
func (v Verb[In, Out]) Offered(ctx context.Context, c Client) (bool, error) {
	cache := &c.catalog
	if offered, expires := cache.has(string(v)); time.Now().Before(expires) {
		return offered, nil
	}
	probe := cache.probing.DoChan("", func() (any, error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), probeLimit)
		defer cancel()
		var listed catalog
		err := Client{link: c.link}.exchange(ctx, http.MethodGet, "/commands", nil, &listed)
		if err == nil {
			cache.mu.Lock()
			defer cache.mu.Unlock()
			cache.last, cache.expires = listed, time.Now().Add(catalogLife)
		}
		return nil, err
	})
	select {
	case result := <-probe:
		offered, _ := cache.has(string(v))
		return offered && result.Err == nil, result.Err
	case <-ctx.Done():
		return false, ctx.Err()
	}
}
