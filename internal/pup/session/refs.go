package session

import (
	"log"
	"sync"

	"deskhand/internal/bridge/state"
)

// refCounter numbers elements across tabs and across restarts of the server, so that an old ref
// can never name another element. Its file holds a number that has not been reached.
type refCounter struct {
	mu          sync.Mutex
	file        state.File[int]
	last, limit int
}

func (c *refCounter) start(file state.File[int], resume bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.file = file
	if resume {
		c.last, _ = file.Load() // a lost file is no worse than none
	}
}

func (c *refCounter) take(n int) (first int) {
	const block = 1000
	c.mu.Lock()
	defer c.mu.Unlock()
	first = c.last + 1
	if c.last += n; c.last > c.limit {
		c.limit = (c.last/block + 1) * block
		if err := c.file.Save(c.limit); err != nil {
			log.Printf("cannot save the ref counter: %v", err)
		}
	}
	return first
}
