package text

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// JSON prints a document indented, escaping the control characters that JSON lets through.
func (p *Printer) JSON(document []byte) error {
	var indented bytes.Buffer
	if err := json.Indent(&indented, document, "", "  "); err != nil {
		return err
	}
	var safe strings.Builder
	for _, r := range indented.String() {
		if r != '\n' && steersTerminal(r) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	_, err := fmt.Fprintln(p.Out, safe.String())
	return err
}

// Member is one name and value of a JSON object.
type Member struct {
	Name  string
	Value json.RawMessage
}

// Members splits a JSON object, keeping its order. It reports false for any other value.
func Members(object []byte) ([]Member, bool) {
	decoder := json.NewDecoder(bytes.NewReader(object))
	if open, err := decoder.Token(); err != nil || open != json.Delim('{') {
		return nil, false
	}
	var members []Member
	for decoder.More() {
		name, err := decoder.Token()
		member := Member{Name: fmt.Sprint(name)}
		if err != nil || decoder.Decode(&member.Value) != nil {
			return nil, false
		}
		members = append(members, member)
	}
	return members, true
}

// Outline prints any JSON object as labelled lines, and its lists of objects as tables.
func (p *Printer) Outline(object []byte) {
	members, _ := Members(object)
	var lines [][]string
	var lists []Member
	var flatten func(prefix string, members []Member)
	flatten = func(prefix string, members []Member) {
		for _, m := range members {
			m.Name = prefix + m.Name
			if nested, ok := Members(m.Value); ok {
				flatten(m.Name+".", nested)
			} else if bytes.HasPrefix(m.Value, []byte("[{")) {
				lists = append(lists, m)
			} else {
				lines = append(lines, []string{m.Name, cellOf(m.Value)})
			}
		}
	}
	flatten("", members)
	p.Table(nil, lines)
	for i, list := range lists {
		if i > 0 || len(lines) > 0 {
			p.Line("")
		}
		p.Line("%s:", list.Name)
		p.objectTable(list.Value)
	}
}

func (p *Printer) objectTable(list json.RawMessage) {
	var objects []json.RawMessage
	_ = json.Unmarshal(list, &objects) // Members has parsed it already
	var header []string
	rows := make([][]string, len(objects))
	for r, object := range objects {
		members, _ := Members(object)
		for _, m := range members {
			column := slices.Index(header, m.Name)
			if column < 0 {
				column, header = len(header), append(header, m.Name)
			}
			for len(rows[r]) <= column {
				rows[r] = append(rows[r], "")
			}
			rows[r][column] = cellOf(m.Value)
		}
	}
	p.Table(header, rows)
}

func cellOf(value json.RawMessage) string {
	var word string
	var items []json.RawMessage
	switch {
	case string(value) == "null":
		return Unknown
	case json.Unmarshal(value, &word) == nil:
		return word
	case json.Unmarshal(value, &items) == nil:
		cells := make([]string, len(items))
		for i, item := range items {
			cells[i] = cellOf(item)
		}
		return strings.Join(cells, ", ")
	}
	return string(value)
}
