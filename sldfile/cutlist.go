package sldfile

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// CutListItem is a set of like bodies in a weldment or sheet-metal part.
type CutListItem struct {
	Name string
	// Quantity is nil when the file does not say.
	Quantity   *int
	Properties []Property
	// Length is that of a structural member, in metres. It is nil for another item, and where it could not be confirmed.
	Length *float64
}

// Computed finds the property that SOLIDWORKS works out under a name such as "LENGTH", whatever it is called. It may give nil.
func (item CutListItem) Computed(name string) *Property {
	for i, p := range item.Properties {
		if own, _, ok := splitFormula(p.Formula); ok && own == name {
			return &item.Properties[i]
		}
	}
	return nil
}

// CutList gives the items of one configuration. Only files of 2015 and later store them.
func (f *File) CutList(c Configuration) ([]CutListItem, error) {
	data, err := f.optional("docProps/Config-"+strconv.Itoa(c.ID)+"-Cutlist-Properties.xml", MaxOtherBytes)
	if err != nil {
		return nil, err
	}
	var items []CutListItem
	s, excluded := scan(data), map[string]bool{}
	for s.next() {
		if s.name() == "Feature" {
			items = append(items, CutListItem{Name: s.attribute("Name")})
		}
		if !s.in("Feature") {
			continue
		}
		item, name := &items[len(items)-1], s.attribute("Name")
		if s.name() == "CustomProperty" {
			item.Properties = append(item.Properties, Property{name, s.text(), s.attribute("Description")})
		}
		if s.name() == "ExcludeFromCutlist" && strings.EqualFold(s.text(), "true") {
			excluded[item.Name] = true
		}
		if s.name() == "Quantity" || (item.Quantity == nil && strings.EqualFold(name, "QUANTITY")) {
			if quantity, err := strconv.Atoi(s.text()); err == nil && quantity >= 0 {
				item.Quantity = &quantity
			}
		}
	}
	if err := s.err(); err != nil {
		return nil, err
	}
	items = slices.DeleteFunc(items, func(item CutListItem) bool { return excluded[item.Name] })
	return items, f.addLengths(c, items)
}

// addLengths takes each from the Measures, if that is what the list displays in some unit.
func (f *File) addLengths(c Configuration, items []CutListItem) error {
	if !slices.ContainsFunc(items, func(item CutListItem) bool { return item.Computed("LENGTH") != nil }) {
		return nil
	}
	all, err := f.Measures(c)
	for i, item := range items {
		length := item.Computed("LENGTH")
		if length == nil {
			continue
		}
		_, name, _ := splitFormula(length.Formula)
		for _, measures := range all {
			if metres, known := measures.Values["LENGTH"]; known && measures.Item == name && displays(length.Value, metres) {
				items[i].Length = &metres
			}
		}
	}
	return err
}

// displays allows for rounding to the last digit of a figure, and takes only the whole number before a fraction.
func displays(figure string, metres float64) bool {
	end := strings.IndexFunc(figure+" ", func(r rune) bool { return !strings.ContainsRune("0123456789.,", r) })
	number := strings.Replace(figure[:end], ",", ".", 1)
	shown, err := strconv.ParseFloat(number, 64)
	_, decimals, _ := strings.Cut(number, ".")
	return err == nil && slices.ContainsFunc([]float64{0.001, 0.01, 1, inch, 12 * inch}, func(unit float64) bool {
		return math.Abs(metres/unit-shown) < math.Pow10(-len(decimals)) && (shown > 0 || metres == 0)
	})
}
