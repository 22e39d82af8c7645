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

// Offered tells whether ab lists the verb. The error is for an ab that is absent or does not answer.
func (v Verb[In, Out]) Offered(ctx context.Context, c Client) (bool, error) {
	cache := &c.catalog
	known := func() (offered, fresh bool) {
		cache.mu.Lock()
		defer cache.mu.Unlock()
		return cache.last.has(string(v)), time.Now().Before(cache.expires)
	}
	if offered, fresh := known(); fresh {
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
		offered, _ := known()
		return offered && result.Err == nil, result.Err
	case <-ctx.Done():
		return false, ctx.Err()
	}
}
