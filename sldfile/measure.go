package sldfile

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Measures are what SOLIDWORKS worked out for one item of a cut list, in metres and radians. Their names are the same in every
// language, such as "LENGTH" or "SW-Bounding Box Length".
type Measures struct {
	Item   string
	Values map[string]float64
}

// Measures are in files of any release. They include those of items that have since gone, and may be those of another configuration.
func (f *File) Measures(c Configuration) (all []Measures, _ error) {
	for _, stream := range []string{fmt.Sprintf("Contents/Config-%d-ResolvedFeatures", c.ID), "Contents/CusProps"} {
		data, err := f.optional(stream, MaxBulkBytes)
		if err != nil {
			return nil, err
		}
		all = append(all, measuresIn(data)...)
	}
	return all, nil
}

// measuresIn takes the number after each formula. Where a formula stands twice, the second has the figure as it is displayed.
func measuresIn(data []byte) (all []Measures) {
	const valueWithin = 8
	for at := range stringsIn(data) {
		in := cursor{data: data[at:]}
		raw := in.rawString()
		if len(raw) < 2 || raw[0] != '"' {
			continue
		}
		name, item, isFormula := splitFormula(fromUTF16(raw))
		gap := strings.Index(string(in.data[:min(len(in.data), valueWithin+len(stringMark))]), stringMark)
		if !isFormula || gap < 0 {
			continue
		}
		in.take(gap)
		value, err := strconv.ParseFloat(strings.Replace(in.string(), ",", ".", 1), 64)
		if err != nil || !(math.Abs(value) < 1e9) {
			continue
		}
		if len(all) == 0 || all[len(all)-1].Item != item {
			all = append(all, Measures{item, map[string]float64{}})
		}
		if _, known := all[len(all)-1].Values[name]; !known {
			all[len(all)-1].Values[name] = value
		}
	}
	return all
}

// splitFormula takes apart one such as "LENGTH@@@Tube<1>@Frame.SLDPRT", in its quotes.
func splitFormula(formula string) (name, item string, ok bool) {
	name, rest, ok := strings.Cut(strings.Trim(formula, `"`), "@@@")
	return name, rest[:max(0, strings.LastIndexByte(rest, '@'))], ok
}
