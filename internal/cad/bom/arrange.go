package bom

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"deskhand/internal/bridge/verb"
	"deskhand/internal/cad/design"
)

// Group is the rows that have one value of a property.
type Group struct {
	// Value is nil for the rows that have none.
	Value          *string `json:"value"`
	PartCount      int     `json:"partCount"`
	TotalInstances int     `json:"totalInstances"`
}

// fields are the names that mean a row's own value, and not a property. So "material" is always
// the assigned one.
var fields = [...]struct {
	name, heading string
	of            func(*Row) *string
}{
	{"partNumber", "Part number", func(r *Row) *string { return &r.PartNumber }},
	{"description", "Description", func(r *Row) *string { return r.Description }},
	{"material", "Material", func(r *Row) *string { return r.Material }},
	{"configuration", "Configuration", func(r *Row) *string { return r.Configuration }},
	{"fileName", "File", func(r *Row) *string { return r.FileName }},
	{"filePath", "Path", func(r *Row) *string { return r.FilePath }},
	{"isBought", "Bought", func(r *Row) *string {
		if r.Bought == nil {
			return nil
		}
		return new(map[bool]string{true: "yes", false: "no"}[*r.Bought])
	}},
}

// Get returns the first of these fields or properties that has a value.
func (r *Row) Get(names ...string) string {
	for _, name := range names {
		value := r.Properties.Get(name)
		if at := fieldIndex(name); at >= 0 {
			value = *cmp.Or(fields[at].of(r), new(""))
		}
		if value != "" {
			return value
		}
	}
	return ""
}

func fieldIndex(name string) int {
	for i, field := range fields {
		if strings.EqualFold(field.name, name) {
			return i
		}
	}
	return -1
}

// PropertyNames lists every property that some row has, once whatever its letter case.
func (b *BOM) PropertyNames() []string {
	var all []design.Properties
	for _, row := range b.Rows {
		all = append(all, row.Properties)
	}
	return namesIn(all)
}

// cutListNames is PropertyNames for the items of cut lists, less their quantity, which has a column already.
func (b *BOM) cutListNames() []string {
	var all []design.Properties
	for _, row := range b.Rows {
		for _, item := range row.CutList {
			all = append(all, item.Properties)
		}
	}
	return slices.DeleteFunc(namesIn(all), func(name string) bool { return strings.EqualFold(name, "quantity") })
}

func namesIn(all []design.Properties) []string {
	byFolded := map[string]string{}
	for _, properties := range slices.Backward(all) {
		for name := range properties {
			byFolded[strings.ToLower(strings.TrimSpace(name))] = strings.TrimSpace(name)
		}
	}
	return slices.Sorted(maps.Values(byFolded))
}

// Lacks returns an error for a name that no row has, since a misspelt one would select nothing.
func (b *BOM) Lacks(name string) *verb.Error {
	name = strings.TrimSpace(name)
	has := func(row *Row) bool { _, ok := row.Properties.Name(name); return ok }
	if fieldIndex(name) >= 0 || len(b.Rows) == 0 || slices.ContainsFunc(b.Rows, has) {
		return nil
	}
	known := b.PropertyNames()
	for _, field := range fields {
		known = append(known, field.name)
	}
	hint := "There are: " + strings.Join(known, ", ") + "."
	if nearest := verb.Nearest(name, known); nearest != "" {
		return verb.Fail(design.CodeUnknownProperty, "no part has the property %q; did you mean %q?", name, nearest).WithHint(hint)
	}
	return verb.Fail(design.CodeUnknownProperty, "no part has the property %q", name).WithHint(hint)
}

// arrange filters and groups the rows, and totals those that remain.
func (b *BOM) arrange(options Options) error {
	for _, name := range append(slices.Sorted(maps.Keys(options.Filter)), options.GroupBy) {
		if name == "" {
			continue
		}
		if err := b.Lacks(name); err != nil {
			return err
		}
	}
	if len(options.Filter) > 0 {
		b.filter(options.Filter)
	}
	if options.GroupBy != "" {
		if b.Type == Indented {
			return verb.Fail(verb.CodeInvalidArguments, "an indented BOM keeps the order of its tree, so it cannot be grouped")
		}
		b.group(strings.TrimSpace(options.GroupBy))
	}
	b.PartCount = len(b.Rows)
	for _, row := range b.Rows {
		if !row.hasChildren {
			b.TotalInstances += row.total
		}
	}
	return nil
}

// filter keeps item numbers, so that they agree with the full BOM, and the parents of what it keeps.
func (b *BOM) filter(filter design.Filter) {
	kept := []*Row{}
	var unknown []string
	for _, row := range slices.Backward(b.Rows) {
		isParent := len(kept) > 0 && kept[len(kept)-1].Level > row.Level
		switch {
		case isParent || filter.Accepts(row.Get):
			kept = append(kept, row)
		case !row.PropertiesKnown:
			unknown = append(unknown, row.PartNumber)
		}
	}
	slices.Reverse(kept)
	slices.Reverse(unknown)
	b.Rows = kept
	if unknown != nil {
		b.Warnings.Add("The filter left out these rows, whose properties are unknown: %s.", design.Some(unknown))
	}
}

func (b *BOM) group(name string) {
	rank := func(row *Row) string { return cmp.Or(design.Fold(row.Get(name)), "\U0010FFFF") } // those with none go last
	slices.SortStableFunc(b.Rows, func(x, y *Row) int { return cmp.Compare(rank(x), rank(y)) })
	for i, row := range b.Rows {
		if i == 0 || rank(row) != rank(b.Rows[i-1]) {
			b.Groups = append(b.Groups, Group{Value: design.OrNull(row.Get(name))})
		}
		group := &b.Groups[len(b.Groups)-1]
		row.Group = group.Value
		group.PartCount++
		group.TotalInstances += row.total
	}
}
