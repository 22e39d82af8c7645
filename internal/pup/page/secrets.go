package page

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"deskhand/internal/pup/cond"
)

const (
	// Shorter values occur in ordinary text, where masking them would give them away.
	shortestSecret = 5
	longestSecret  = 1000
	keptSecrets    = 64
	redacted       = "[redacted]"
)

// Secrets remembers what password fields have held, to keep it out of what pup reports even when
// a page repeats it. It lives in memory only.
type Secrets struct {
	mu      sync.Mutex
	values  []string
	pattern *regexp.Regexp
}

// Add remembers values.
func (s *Secrets) Add(values ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, value := range values {
		if len(value) < shortestSecret || len(value) > longestSecret || slices.Contains(s.values, value) {
			continue
		}
		s.values = append(s.values[max(0, len(s.values)+1-keptSecrets):], value)
		longestFirst := slices.SortedFunc(slices.Values(s.values), func(a, b string) int { return len(b) - len(a) })
		for i, known := range longestFirst {
			longestFirst[i] = anySpelling(known)
		}
		s.pattern = regexp.MustCompile(strings.Join(longestFirst, "|"))
	}
}

// anySpelling matches value with each of its characters as it is, or escaped for a URL, JSON or HTML.
func anySpelling(value string) string {
	var pattern strings.Builder
	for _, r := range value {
		if r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' {
			pattern.WriteRune(r)
			continue
		}
		var percent string
		for _, b := range []byte(string(r)) {
			percent += fmt.Sprintf("%%(?:25)?%02x", b)
		}
		if r == ' ' {
			percent += `|\+`
		}
		fmt.Fprintf(&pattern, `(?i:%s|\\u%04x|&#?\w{2,6};|(?-i:\\?%s))`, percent, r, regexp.QuoteMeta(string(r)))
	}
	return pattern.String()
}

// Scrub masks every remembered value in text.
func (s *Secrets) Scrub(text string) string {
	s.mu.Lock()
	pattern := s.pattern
	s.mu.Unlock()
	if pattern == nil {
		return text
	}
	return pattern.ReplaceAllLiteralString(text, redacted)
}

// scrubAfter spares the start of text, up to the first of some characters: a role, or an address's
// path, stays readable even if someone's password is the same word.
func (s *Secrets) scrubAfter(text, characters string) string {
	at := strings.IndexAny(text, characters)
	if at < 0 {
		return text
	}
	return text[:at] + s.Scrub(text[at:])
}

// LearnSecrets reads the page's password fields, which the user may have filled, before a log is
// reported. A page that cannot answer at once is passed over: its log is wanted most then.
func (t *Tab) LearnSecrets(ctx context.Context) {
	if cond.Read(&t.mu, func() bool { return t.dialog != nil || t.crashed }) {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, probeLimit)
	defer cancel()
	learn := func(ctx context.Context, f *frame) (bool, error) {
		values, err := inDocument(ctx, t, f, func(d *document) ([]string, error) { return ask[[]string](ctx, d, "secretsInPage", nil) })
		t.host.Secrets.Add(values...)
		return true, err
	}
	if _, err := learn(ctx, t.main); err == nil {
		inFrames(ctx, t, learn)
	}
}
