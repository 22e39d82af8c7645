package verb

import (
	"context"
	"sync"
)

// lanes lets one call at a time run under each name, in the order in which they came.
type lanes struct {
	mu     sync.Mutex
	byName map[string]*lane
}

type lane struct {
	slot  chan struct{}
	users int
}

func (l *lanes) enter(ctx context.Context, name string) (leave func(), err error) {
	l.mu.Lock()
	if l.byName == nil {
		l.byName = map[string]*lane{}
	}
	queue := l.byName[name]
	if queue == nil {
		queue = &lane{slot: make(chan struct{}, 1)}
		l.byName[name] = queue
	}
	queue.users++
	l.mu.Unlock()

	forget := func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if queue.users--; queue.users == 0 {
			delete(l.byName, name)
		}
	}
	select {
	case queue.slot <- struct{}{}:
		return func() { <-queue.slot; forget() }, nil
	case <-ctx.Done():
		forget()
		return nil, ctx.Err()
	}
}
