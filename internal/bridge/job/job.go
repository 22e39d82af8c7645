// Package job tracks work under way, so that it can be watched, waited for and cancelled.
package job

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
)

// keptResults is how many finished jobs stay available to those who poll.
const keptResults = 32

const newsEvery = 100 * time.Millisecond

// Progress says how far a job has come. Total is 0 while it is not known.
type Progress struct {
	Message string `json:"message,omitempty"`
	Done    int    `json:"done,omitempty"`
	Total   int    `json:"total,omitempty"`
}

func (p Progress) String() string {
	if p.Total == 0 {
		return p.Message
	}
	return fmt.Sprintf("%s: %d of %d", p.Message, p.Done, p.Total)
}

// Job is one piece of work that ends in a result R.
type Job[R any] struct {
	ID      string
	Name    string
	Started time.Time
	Cancel  context.CancelFunc

	done   chan struct{}
	result R
	polled bool // guarded by the tracker

	mu       sync.Mutex
	progress Progress
	lastNews time.Time
}

// Report records the job's progress. It returns whether that is worth passing on: a new
// message is, and a new count once in a while.
func (j *Job[R]) Report(p Progress) (news bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	news = p.Message != j.progress.Message || time.Since(j.lastNews) > newsEvery
	j.progress = p
	if news {
		j.lastNews = time.Now()
	}
	return news
}

// Progress returns the last report.
func (j *Job[R]) Progress() Progress {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.progress
}

// Wait returns the result, or false if ctx ends first.
func (j *Job[R]) Wait(ctx context.Context) (result R, finished bool) {
	select {
	case <-j.done:
	case <-ctx.Done():
	}
	if j.running() {
		return result, false
	}
	return j.result, true
}

func (j *Job[R]) running() bool {
	select {
	case <-j.done:
		return false
	default:
		return true
	}
}

// Tracker knows the jobs of one process. Its zero value is ready to use.
type Tracker[R any] struct {
	mu   sync.Mutex
	jobs []*Job[R]
}

// Start runs work in the background. The job is known until it is released.
func (t *Tracker[R]) Start(ctx context.Context, name string, work func(context.Context, *Job[R]) R) *Job[R] {
	ctx, cancel := context.WithCancel(ctx)
	j := &Job[R]{
		ID: strings.ToLower(rand.Text()[:10]), Name: name, Started: time.Now(), Cancel: cancel,
		done: make(chan struct{}),
	}
	t.mu.Lock()
	t.jobs = append(t.jobs, j)
	t.mu.Unlock()
	go func() {
		defer close(j.done)
		defer cancel()
		j.result = work(ctx, j)
	}()
	return j
}

// Release forgets a job whose caller has its result.
func (t *Tracker[R]) Release(j *Job[R]) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.jobs = slices.DeleteFunc(t.jobs, func(known *Job[R]) bool { return known == j })
}

// Keep holds on to a job whose caller will poll, and drops the oldest such results.
func (t *Tracker[R]) Keep(j *Job[R]) {
	t.mu.Lock()
	defer t.mu.Unlock()
	j.polled = true
	surplus := len(t.jobs) - keptResults
	t.jobs = slices.DeleteFunc(t.jobs, func(known *Job[R]) bool {
		drop := surplus > 0 && known != j && known.polled && !known.running()
		if drop {
			surplus--
		}
		return drop
	})
}

// Find returns the job with that id, or nil.
func (t *Tracker[R]) Find(id string) *Job[R] {
	t.mu.Lock()
	defer t.mu.Unlock()
	if at := slices.IndexFunc(t.jobs, func(j *Job[R]) bool { return j.ID == id }); at >= 0 {
		return t.jobs[at]
	}
	return nil
}

// Running lists the unfinished jobs, oldest first.
func (t *Tracker[R]) Running() []*Job[R] {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(t.jobs), func(j *Job[R]) bool { return !j.running() })
}
