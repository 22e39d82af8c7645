package sldfile

import (
	"bytes"
	"strconv"
	"strings"
)

// Link is a note on a drawing that shows a custom property.
type Link struct {
	Property string
	// At is where the note's text starts, as in its Run.
	At Point
}

// Links lists the notes that show a property, on all sheets. Most are in the title block.
func (f *File) Links() (links []Link, err error) {
	data, err := f.optional("swXmlContents/CustomProperties", MaxBulkBytes)
	if err != nil {
		return nil, err
	}
	s, text := scan(data), ""
	for s.next() {
		switch {
		case s.name() == "Text_Element":
			text = s.attribute("Text")
		case s.name() == "Point" && s.in("Text_Element"):
			_, rest, _ := strings.Cut(text, "$-")
			property, _, linked := strings.Cut(rest, "-$")
			x, xErr := strconv.ParseFloat(s.raw("X"), 64)
			y, yErr := strconv.ParseFloat(s.raw("Y"), 64)
			if linked && xErr == nil && yErr == nil {
				links = append(links, Link{strings.TrimSpace(property), Point{x, y}})
			}
		}
	}
	return links, s.err()
}

// ShownStamps gives the Stamp that each model had when the drawing last showed it, under the name of the configuration.
// The drawing does not say plainly which model a stamp is of.
func (f *File) ShownStamps() (map[string][]int, error) {
	data, err := f.optional("Contents/Definition", MaxBulkBytes)
	_, data, _ = bytes.Cut(data, []byte("moReferenceModel_c"))
	stamps := map[string][]int{}
	// A record has a scale of 1, two pointers, a 3, the stamp and the configuration.
	const fields = len(storedOne) + 4 + 4 + 4
	for name := range stringStarts(data) {
		in := cursor{data: data[max(0, len(data)-len(name.data)-fields):]}
		if in.skip(storedOne) && in.take(4) != nil && in.uint32() == 3 {
			stamp, configuration := in.uint32(), in.string()
			stamps[configuration] = append(stamps[configuration], stamp)
		}
	}
	return stamps, err
}
