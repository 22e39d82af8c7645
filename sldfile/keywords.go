package sldfile

import (
	"strconv"
	"strings"
)

// keyword is a feature as the search index lists it, with its dimensions as they were displayed.
type keyword struct {
	element, label string
	sketches       []int
	dimensions     []Dimension
}

func (f *File) keywords() (map[int]*keyword, error) {
	data, err := f.read("swXmlContents/KeyWords", MaxOtherBytes)
	if err != nil {
		return nil, err
	}
	byID, current, s := map[int]*keyword{}, new(keyword), scan(data)
	for s.next() {
		switch {
		case s.in("Keywords"):
			current = &keyword{element: s.name(), label: s.attribute("Type")}
			for id := range strings.SplitSeq(s.raw("DissectableChildren"), ",") {
				if number, err := strconv.Atoi(id); err == nil {
					current.sketches = append(current.sketches, number)
				}
			}
			if s.name() != "Configuration" && s.name() != "Reference" && s.raw("Name") != "" {
				byID[s.number("id")] = current
			}
		case s.name() == "Dimension":
			current.dimensions = append(current.dimensions, Dimension{Name: s.attribute("Name"), Displayed: s.text()})
		}
	}
	return byID, s.err()
}
