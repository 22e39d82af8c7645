package design

import (
	"path"
	"strings"
)

// Filter selects by property: each name must have a value that matches its pattern. A pattern that
// starts with "!" must not match, and an empty one matches a property that is blank or absent.
type Filter map[string]string

// Accepts applies the filter to something whose properties get looks up.
func (f Filter) Accepts(get func(names ...string) string) bool {
	for name, pattern := range f {
		pattern, negated := strings.CutPrefix(strings.TrimSpace(pattern), "!")
		value := get(strings.TrimSpace(name))
		if matches := Matches(pattern, value) && (value != "" || pattern == ""); matches == negated {
			return false
		}
	}
	return true
}

// Matches compares text with a pattern in any letter case. Only * and ? are special.
func Matches(pattern, text string) bool {
	pattern = strings.ReplaceAll(strings.ReplaceAll(pattern, `\`, `\\`), "[", `\[`)
	plain := func(s string) string { return strings.ReplaceAll(Fold(s), "/", "\x00") } // * stops at a slash
	matched, _ := path.Match(plain(pattern), plain(text))                              // all that could be malformed is escaped
	return matched
}
