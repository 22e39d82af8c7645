package sldfile

import (
	"cmp"
	"errors"
	"math"
	"strconv"
	"strings"
	"time"
)

// Property is a custom or built-in property, as of the last save.
type Property struct {
	Name string
	// Value is the evaluated text. A measurement is in the document's units, and does not name them.
	Value string
	// Formula is what Value was evaluated from, such as "SW-Mass@Plate.SLDPRT", or "".
	Formula string
}

// formulaOffset is added to a property's id to give the id of its formula.
const formulaOffset = 0x01000000

// Properties gives the file's own custom properties, in their stored order.
func (f *File) Properties() ([]Property, error) {
	return f.properties("docProps/custom.xml", "DocumentSummaryInformation")
}

// ConfigurationProperties gives those of one configuration, which override the file's.
func (f *File) ConfigurationProperties(c Configuration) ([]Property, error) {
	name := "Config-" + strconv.Itoa(c.ID) + "-Properties"
	return f.properties("docProps/"+name+".xml", name)
}

// BuiltInProperties gives the values that SOLIDWORKS keeps for itself. Some of their names are
// translated, and the file name and part number among them are often out of date.
func (f *File) BuiltInProperties() ([]Property, error) {
	return f.properties("docProps/ISolidWorksInformation.xml", "ISolidWorksInformation")
}

func (f *File) properties(xmlStream, ole2Stream string) ([]Property, error) {
	stream, parse := xmlStream, parseXMLProperties
	if f.IsOLE2() {
		stream, parse = ole2Stream, parseUserPropertySet
	}
	data, err := f.optional(stream, MaxOtherBytes)
	if len(data) == 0 {
		return nil, err
	}
	stored, err := parse(data)
	if err != nil {
		return nil, err
	}
	formulas := map[int]string{}
	for _, p := range stored {
		if p.id >= formulaOffset {
			formulas[p.id-formulaOffset] = p.value
		}
	}
	var properties []Property
	for _, p := range stored {
		if p.name != "" {
			properties = append(properties, Property{p.name, p.value, formulas[p.id]})
		}
	}
	return properties, nil
}

type storedProperty struct {
	id          int
	name, value string
}

func parseXMLProperties(data []byte) ([]storedProperty, error) {
	var stored []storedProperty
	s := scan(data)
	for wanted, valueIsNext := false, false; s.next(); {
		switch {
		case s.name() == "propertySection":
			wanted = s.raw("name") == "UserDefinedProperties"
		case wanted && s.name() == "property":
			stored, valueIsNext = append(stored, storedProperty{id: s.number("pid"), name: s.attribute("name")}), true
		case valueIsNext && s.in("property"):
			stored[len(stored)-1].value, valueIsNext = s.text(), false
		}
	}
	return stored, s.err()
}

// History is who last saved a file, and when. What is not recorded is left zero.
type History struct {
	SavedBy        string
	Created, Saved time.Time
}

// History reads it.
func (f *File) History() (History, error) {
	if f.IsOLE2() {
		return f.summaryHistory()
	}
	data, err := f.optional("docProps/core.xml", MaxOtherBytes)
	// One file in ten also keeps the entries of earlier saves, in no fixed order. Each ends with its date.
	var latest, entry History
	s := scan(data)
	for s.next() {
		switch s.name() {
		case "lastModifiedBy":
			entry.SavedBy = s.text()
		case "created":
			entry.Created = timeOrZero(s.text())
		case "modified":
			if entry.Saved = timeOrZero(s.text()); entry.Saved.After(latest.Saved) {
				latest = entry
			}
		}
	}
	return cmp.Or(latest, entry), errors.Join(err, s.err())
}

func (f *File) summaryHistory() (history History, _ error) {
	const savedBy, created, saved = 8, 12, 13 // ids in the OLE2 summary
	data, readErr := f.optional("SummaryInformation", MaxOtherBytes)
	stored, parseErr := parsePropertySet(data, summarySection)
	for _, p := range stored {
		switch p.id {
		case savedBy:
			history.SavedBy = p.value
		case created:
			history.Created = timeOrZero(p.value)
		case saved:
			history.Saved = timeOrZero(p.value)
		}
	}
	return history, errors.Join(readErr, parseErr)
}

func timeOrZero(text string) time.Time {
	at, _ := time.Parse(time.RFC3339, text)
	return at
}

// StoredMass is what SOLIDWORKS last cached of a configuration's mass properties. Few files have
// it, it is not refreshed at each save, and with no material it assumes 1000 kg/m³.
type StoredMass struct {
	Center             [3]float64
	Volume, Area, Mass float64
	// Step is what the figures were rounded to, often 1e-6 and sometimes a useless 0.01.
	Step float64
}

// StoredMass gives ErrAbsent when there is none.
func (f *File) StoredMass(c Configuration) (StoredMass, error) {
	builtIn, err := f.BuiltInProperties()
	if err != nil {
		return StoredMass{}, err
	}
	for _, p := range builtIn {
		figures := strings.Split(p.Value, ", ")
		if p.Name != "SW-MassProp-Config-"+strconv.Itoa(c.ID) || len(figures) < 6 {
			continue
		}
		var n [6]float64
		if !parseFloats(figures[:6], n[:]) {
			break
		}
		_, decimals, _ := strings.Cut(figures[5], ".")
		return StoredMass{[3]float64(n[:3]), n[3], n[4], n[5], math.Pow10(-len(decimals))}, nil
	}
	return StoredMass{}, ErrAbsent
}

// parseFloats fills numbers, and reports whether words were just as many finite numbers.
func parseFloats(words []string, numbers []float64) bool {
	if len(words) != len(numbers) {
		return false
	}
	for i, word := range words {
		var err error
		if numbers[i], err = strconv.ParseFloat(word, 64); err != nil || math.IsNaN(numbers[i]) || math.IsInf(numbers[i], 0) {
			return false
		}
	}
	return true
}
