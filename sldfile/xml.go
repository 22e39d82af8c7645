package sldfile

import (
	"strconv"
	"strings"
	"unsafe"
)

// scanner walks the start tags of an XML stream. It stands in for encoding/xml, which takes most
// of a BOM's time and rejects the control characters that SOLIDWORKS lets into properties.
type scanner struct {
	rest string
	// open holds the local names of the current element and its ancestors.
	open       []string
	attributes []attribute
	empty      bool // the current element closed itself
	failed     bool
}

type attribute struct{ name, value string }

const deepestXML = 64

// scan reads data in place; what it returns is copied, so that no result keeps a stream alive.
func scan(data []byte) *scanner {
	return &scanner{rest: unsafe.String(unsafe.SliceData(data), len(data))}
}

// next moves to the next start tag. At the end, err says whether the stream was whole.
func (s *scanner) next() bool {
	if s.empty {
		s.open, s.empty = s.open[:len(s.open)-1], false
	}
	for !s.failed {
		var found bool
		if _, s.rest, found = strings.Cut(s.rest, "<"); !found {
			s.failed = len(s.open) > 0
			break
		}
		switch {
		case strings.HasPrefix(s.rest, "/") && len(s.open) > 0:
			s.open = s.open[:len(s.open)-1]
		case strings.HasPrefix(s.rest, "!--"):
			_, s.rest, _ = strings.Cut(s.rest, "-->")
		case strings.HasPrefix(s.rest, "![CDATA["):
			_, s.rest, _ = strings.Cut(s.rest, "]]>")
		case strings.HasPrefix(s.rest, "?"), strings.HasPrefix(s.rest, "!"):
		default:
			s.failed = !s.startTag() || len(s.open) > deepestXML
			return !s.failed
		}
	}
	return false
}

func (s *scanner) startTag() bool {
	end := 0
	for end < len(s.rest) && s.rest[end] > ' ' && s.rest[end] != '/' && s.rest[end] != '>' {
		end++
	}
	name, rest := s.rest[:end], s.rest[end:]
	s.open, s.attributes = append(s.open, name[strings.IndexByte(name, ':')+1:]), s.attributes[:0]
	for end > 0 {
		rest = trimSpace(rest)
		if s.empty = strings.HasPrefix(rest, "/>"); s.empty || strings.HasPrefix(rest, ">") {
			_, s.rest, _ = strings.Cut(rest, ">")
			return true
		}
		key, quoted, _ := strings.Cut(rest, "=")
		if quoted = trimSpace(quoted); quoted == "" || (quoted[0] != '"' && quoted[0] != '\'') {
			break
		}
		var value string
		value, rest, _ = strings.Cut(quoted[1:], quoted[:1])
		s.attributes = append(s.attributes, attribute{strings.TrimRight(key, " "), value})
	}
	return false
}

func trimSpace(s string) string {
	for s != "" && s[0] <= ' ' {
		s = s[1:]
	}
	return s
}

func (s *scanner) err() error {
	if s.failed {
		return damaged("its XML is malformed")
	}
	return nil
}

// name is the current element's local name.
func (s *scanner) name() string { return s.open[len(s.open)-1] }

// in reports whether the current element is a child of parent.
func (s *scanner) in(parent string) bool { return len(s.open) > 1 && s.open[len(s.open)-2] == parent }

// raw gives an attribute as it is written, for comparing or parsing on the spot.
func (s *scanner) raw(name string) string {
	for _, a := range s.attributes {
		if a.name == name {
			return a.value
		}
	}
	return ""
}

func (s *scanner) attribute(name string) string { return unescape(s.raw(name)) }

func (s *scanner) number(name string) int {
	n, _ := strconv.Atoi(s.raw(name))
	return n
}

// text gives what stands between the current start tag and the next tag.
func (s *scanner) text() string {
	if s.empty {
		return ""
	}
	if literal, ok := strings.CutPrefix(s.rest, "<![CDATA["); ok {
		literal, _, _ = strings.Cut(literal, "]]>")
		return strings.Clone(literal)
	}
	text, _, _ := strings.Cut(s.rest, "<")
	return unescape(text)
}

func unescape(text string) string {
	const longestEntity = len("#x10FFFF;")
	text = strings.ReplaceAll(text, "\r\n", "\n") // as XML requires
	var out strings.Builder
	for {
		plain, rest, found := strings.Cut(text, "&")
		out.WriteString(plain)
		if !found {
			return out.String()
		}
		name, _, closed := strings.Cut(rest[:min(len(rest), longestEntity)], ";")
		r, known := entity(name)
		text = rest
		if closed && known {
			text = rest[len(name)+1:]
		} else {
			r = '&'
		}
		out.WriteRune(r)
	}
}

func entity(name string) (rune, bool) {
	switch name {
	case "amp":
		return '&', true
	case "lt":
		return '<', true
	case "gt":
		return '>', true
	case "quot":
		return '"', true
	case "apos":
		return '\'', true
	}
	digits, numeric := strings.CutPrefix(name, "#")
	base := 10
	if hex, ok := strings.CutPrefix(digits, "x"); ok {
		digits, base = hex, 16
	}
	code, err := strconv.ParseUint(digits, base, 21)
	return rune(code), numeric && err == nil
}
