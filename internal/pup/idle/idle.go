// Package idle gives memory back to the system when a long-lived process has gone quiet.
package idle

import (
	"runtime/debug"
	"sync"
	"time"
)

const quietAfter = 2 * time.Second

// Trimmer frees what a burst of work left behind, which the Go runtime would keep for minutes.
// Its zero value is ready to use.
type Trimmer struct {
	once  sync.Once
	timer *time.Timer
}

// Touch notes that work is going on.
func (t *Trimmer) Touch() {
	t.once.Do(func() {
		t.timer = time.AfterFunc(quietAfter, func() {
			debug.FreeOSMemory()
			debug.FreeOSMemory() // pooled buffers survive one collection
		})
	})
	t.timer.Reset(quietAfter)
}
