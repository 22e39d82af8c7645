// Package swapi reads the table of the SOLIDWORKS API, for tests that hold code to it.
package swapi

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"deskhand/e2e/harness"
	"deskhand/internal/com"
)

// Member is a method or a property as the vendor declares it.
type Member struct {
	Interface, Member, Kind, Access, Returns string
	Params                                   []Param
	InProcessOnly, VtableOnly                bool
	Since                                    int
}

// Param is a parameter. A Type that starts with I is an interface.
type Param struct {
	Type  string
	ByRef bool
}

// Table holds the members by Interface.Member.
type Table map[string]Member

func open(t testing.TB, name string) *json.Decoder {
	t.Helper()
	content, err := os.ReadFile(harness.Shared(t, "swapi", name))
	if err != nil {
		t.Fatal(err)
	}
	return json.NewDecoder(strings.NewReader(string(content)))
}

// Members reads the whole table.
func Members(t testing.TB) Table {
	t.Helper()
	table := Table{}
	for lines := open(t, "members.jsonl"); lines.More(); {
		var m Member
		if err := lines.Decode(&m); err != nil {
			t.Fatal(err)
		}
		table[m.Interface+"."+m.Member] = m
	}
	return table
}

// Constants gives the values of each name. A few names are in more than one enumeration.
func Constants(t testing.TB) map[string][]int64 {
	t.Helper()
	var enumerations map[string]map[string]int64
	if err := open(t, "enums.json").Decode(&enumerations); err != nil {
		t.Fatal(err)
	}
	constants := map[string][]int64{}
	for _, values := range enumerations {
		for name, value := range values {
			constants[name] = append(constants[name], value)
		}
	}
	return constants
}

// Signature spells how a member must be invoked, such as "string &int32 > dispatch". It is empty if
// the member does not exist, or cannot be invoked that way from another process by the 2025 release.
func (table Table) Signature(name string, kind com.Kind) string {
	m := table[name]
	params, returns := m.Params, m.Returns
	switch {
	case m.InProcessOnly || m.VtableOnly || m.Since != 0:
		return ""
	case kind == com.Method && m.Kind == "method", kind == com.Get && strings.Contains(m.Access, "get"):
	case kind == com.Put && strings.Contains(m.Access, "set"):
		params, returns = append(params[:len(params):len(params)], Param{Type: returns}), "void"
	default:
		return ""
	}
	var words []string
	for _, p := range params {
		words = append(words, map[bool]string{true: "&"}[p.ByRef]+plain(p.Type))
	}
	return strings.Join(append(words, ">", plain(returns)), " ")
}

func plain(name string) string {
	if strings.HasPrefix(name, "I") {
		return "dispatch"
	}
	return name
}
