package harness

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// Reply is a verb's answer, through any door.
type Reply struct {
	Success   bool   `json:"success"`
	ErrorCode string `json:"errorCode"`
	Error     string `json:"error"`
	Hint      string `json:"_hint"`
	Raw       []byte `json:"-"`
	ExitCode  int    `json:"-"` // CLI only
	Image     []byte `json:"-"` // MCP only
	t         testing.TB
}

// ParseReply also checks what holds for every reply.
func ParseReply(t testing.TB, raw []byte) Reply {
	t.Helper()
	reply := Reply{Raw: raw, t: t}
	if err := json.Unmarshal(raw, &reply); err != nil {
		t.Fatalf("the reply is not JSON: %v\n%s", err, raw)
	}
	if !reply.Success && (reply.ErrorCode == "" || reply.Error == "" || reply.Hint == "") {
		t.Errorf("a failure must have errorCode, error and _hint: %s", raw)
	}
	return reply
}

// OK requires success.
func (r Reply) OK() Reply {
	r.t.Helper()
	if !r.Success {
		r.t.Fatalf("the call failed: %s", r.Raw)
	}
	return r
}

// Into requires success, and decodes the reply.
func (r Reply) Into(result any) {
	r.t.Helper()
	if err := json.Unmarshal(r.OK().Raw, result); err != nil {
		r.t.Fatalf("%v in %s", err, r.Raw)
	}
}

// Refused requires a failure with that code, whose error or hint mentions each of the words.
func (r Reply) Refused(code string, mentions ...string) Reply {
	r.t.Helper()
	if r.Success || r.ErrorCode != code {
		r.t.Fatalf("want %s, got %s", code, r.Raw)
	}
	Contains(r.t, r.Error+" "+r.Hint, mentions...)
	return r
}

// Get returns the value at a path such as "parts.0.quantity", which must exist.
func (r Reply) Get(path string) any {
	r.t.Helper()
	var value any
	_ = json.Unmarshal(r.Raw, &value)
	for step := range strings.SplitSeq(path, ".") {
		found := false
		switch outer := value.(type) {
		case map[string]any:
			value, found = outer[step]
		case []any:
			index, err := strconv.Atoi(step)
			if found = err == nil && index < len(outer); found {
				value = outer[index]
			}
		}
		if !found {
			r.t.Fatalf("there is no %s in %s", path, r.Raw)
		}
	}
	return value
}

// Has requires the value at path to be want, compared as JSON.
func (r Reply) Has(path string, want any) Reply {
	r.t.Helper()
	var asJSON any
	encoded, _ := json.Marshal(want)
	_ = json.Unmarshal(encoded, &asJSON)
	if diff := cmp.Diff(asJSON, r.Get(path)); diff != "" {
		r.t.Errorf("%s (-want +got):\n%s", path, diff)
	}
	return r
}

// Contains requires text to hold each of the parts.
func Contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

// Equal requires two values to be the same.
func Equal[T any](t testing.TB, what string, got, want T, options ...cmp.Option) {
	t.Helper()
	if diff := cmp.Diff(want, got, options...); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
