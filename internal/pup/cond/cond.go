// Package cond is a condition variable whose waits end with a context.
package cond

import (
	"context"
	"sync"
	"time"
)

// Mutex guards state that goroutines wait on. Its zero value is ready to use.
type Mutex struct {
	sync.Mutex
	changed chan struct{}
}

// Change runs change under the lock, and wakes those who wait.
func (m *Mutex) Change(change func()) {
	m.Lock()
	defer m.Unlock()
	change()
	if m.changed != nil {
		close(m.changed)
		m.changed = nil
	}
}

// Until waits for done to hold, or returns the cause of ctx's end. done runs under the lock.
func (m *Mutex) Until(ctx context.Context, done func() bool) error {
	m.Lock()
	defer m.Unlock()
	return m.UntilLocked(ctx, done)
}

// Within is Until for a wait that is given up after limit. It tells whether done came to hold.
func (m *Mutex) Within(ctx context.Context, limit time.Duration, done func() bool) bool {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return m.Until(ctx, done) == nil
}

// UntilLocked is Until for a caller that holds the lock, which is let go while it waits.
func (m *Mutex) UntilLocked(ctx context.Context, done func() bool) error {
	for !done() {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if m.changed == nil {
			m.changed = make(chan struct{})
		}
		changed := m.changed
		m.Unlock()
		select {
		case <-changed:
		case <-ctx.Done():
		}
		m.Lock()
	}
	return nil
}

// Read returns what read gives under the lock.
func Read[T any](m *Mutex, read func() T) T {
	m.Lock()
	defer m.Unlock()
	return read()
}

// Poll is for state that nothing announces. It tells whether done came to hold within limit.
// The longer it has waited, the less often it looks.
func Poll(ctx context.Context, limit time.Duration, done func() bool) bool {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	for began := time.Now(); !done(); {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(10*time.Millisecond + min(time.Since(began)/20, time.Second)):
		}
	}
	return true
}
