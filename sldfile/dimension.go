package sldfile

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Quantity is what a dimension measures.
type Quantity int

// The quantities.
const (
	UnknownQuantity Quantity = iota
	Length                   // metres
	Angle                    // radians
	Number                   // a count or a ratio
)

// Dimension is one figure that drives a feature or a mate, or that measures it.
type Dimension struct {
	Name string
	// Displayed is the text in the document's units, such as "<MOD-DIAM>0.138". It is "" if the file has none for this configuration.
	Displayed string
	// Value means nothing if Quantity is unknown.
	Quantity Quantity
	Value    float64
	// Rounded is set when the exact value was not found, so that Value has only the digits that were displayed.
	Rounded bool
}

const (
	inch = 0.0254
	// mostTried bounds the records of one name that are compared with a displayed figure.
	mostTried = 500
)

// byName puts D2 before D10.
func byName(a, b Dimension) int {
	return cmp.Or(cmp.Compare(stem(a.Name), stem(b.Name)), len(a.Name)-len(b.Name), cmp.Compare(a.Name, b.Name))
}

// shown is a displayed figure, with how far the true one may be from it.
type shown struct {
	amount, slack float64
	// quantity is set if a sign, such as that of degrees or of a diameter, gives it away.
	quantity Quantity
	// inInches is set by an inch mark, which holds whatever the document's units.
	inInches bool
}

func parseShown(d Dimension) (s shown, ok bool) {
	text := strings.TrimSuffix(strings.TrimPrefix(d.Displayed, d.Name), d.Name) // a document can be set to show names
	for _, prefix := range []string{"(", "S", "<MOD-DIAM>", "R", "M", "P", "Ø"} {
		if rest, found := strings.CutPrefix(text, prefix); found {
			if text = strings.TrimSpace(rest); prefix != "(" {
				s.quantity = Length
			}
		}
	}
	text = strings.TrimRight(text, ") ")
	if rest, found := strings.CutSuffix(text, "°"); found {
		text, s.quantity = rest, Angle
	}
	if text, s.inInches = strings.CutSuffix(text, `"`); s.inInches {
		s.quantity = Length
	}
	text = strings.Replace(text, ",", ".", 1)
	if strings.Trim(text, "0123456789.-/ ") != "" {
		return s, false
	}
	if above, below, isFraction := strings.Cut(text, "/"); isFraction {
		whole, numerator, mixed := strings.Cut(above, " ")
		if !mixed {
			whole, numerator = "0", above
		}
		var terms [3]float64
		if !parseFloats([]string{whole, numerator, below}, terms[:]) || terms[2] <= 0 {
			return s, false
		}
		return shown{terms[0] + terms[1]/terms[2], 0.5 / max(8, terms[2]), Length, s.inInches}, true
	}
	amount, err := strconv.ParseFloat(text, 64)
	_, decimals, _ := strings.Cut(text, ".")
	s.amount, s.slack = amount, 0.5001*math.Pow10(-len(decimals))
	return s, err == nil
}

// agrees allows for a sign, which is not displayed.
func (s shown) agrees(exact float64) bool {
	return math.Abs(math.Abs(exact)-math.Abs(s.amount)) <= s.slack && (s.amount == 0 || math.Abs(exact) > 1e-12)
}

// match finds the quantity as which a record would be displayed so.
func (s shown) match(record node, unit float64) (Quantity, float64) {
	exact := record.number()
	switch {
	case s.quantity == Angle && s.agrees(exact*180/math.Pi):
		return Angle, math.Abs(exact)
	case s.quantity == Angle || len(record.body) < 8:
	case s.quantity != Length && s.amount >= 1 && float64(little.Uint32(record.body)) == s.amount && !(math.Abs(exact) > 1e-9):
		return Number, s.amount
	case unit == 1 && s.quantity != Length && record.class == "moScalerParameter_c" && s.agrees(exact):
		return Number, exact
	case unit != 0 && s.agrees(exact/unit):
		return Length, math.Abs(exact)
	case s.quantity != Length && s.amount != 0 && math.Abs(exact-s.amount) <= min(s.slack, 0.01*math.Abs(s.amount)):
		return Number, exact
	}
	return UnknownQuantity, 0
}

// evaluate takes an exact value only from a record that agrees with what was displayed.
func (t *storedTree) evaluate(d Dimension, of Feature, unit float64) Dimension {
	s, ok := parseShown(d)
	if !ok {
		return d
	}
	if s.inInches {
		unit = inch
	}
	own := t.records[recordKey{of.ID, d.Name}]
	if len(own) == 0 {
		if d.Quantity, d.Value = t.linkedValue(d.Name, s, unit); d.Quantity == UnknownQuantity {
			d.Quantity, d.Value = s.asDisplayed(d, of, unit)
			d.Rounded = d.Quantity != UnknownQuantity
		}
		return d
	}
	// A sketch has several records of one name, of which the last is usually the value. Another counts only if nothing was rounded off.
	// If none agrees, the index is out of date.
	for _, record := range slices.Backward(own[max(0, len(own)-mostTried):]) {
		if d.Quantity, d.Value = s.match(record, unit); d.Quantity != UnknownQuantity {
			break
		}
		s.slack = 1e-9 * max(1, math.Abs(s.amount))
	}
	return d
}

// linkedValue looks in the first stream, which holds each dimension that an equation or a link refers to. Nothing there tells
// whose it is, so all the records that fit must have one value.
func (t *storedTree) linkedValue(name string, s shown, unit float64) (quantity Quantity, value float64) {
	s.slack = min(s.slack, 0.005001) // trailing zeros are not displayed
	all := t.records[recordKey{anyFeature, name}]
	for _, record := range all[:min(len(all), mostTried)] {
		switch q, v := s.match(record, unit); {
		case record.at >= t.resolvedAt || q == UnknownQuantity:
		case quantity == UnknownQuantity:
			quantity, value = q, v
		case q != quantity || math.Abs(v-value) > 1e-10:
			return UnknownQuantity, 0
		}
	}
	return quantity, value
}

// asDisplayed is for a dimension with no record.
func (s shown) asDisplayed(d Dimension, of Feature, unit float64) (Quantity, float64) {
	// A whole number in a sketch may count the instances of a pattern.
	isLength := s.quantity == Length || of.IsSketch && strings.ContainsAny(d.Displayed, ".,") || isLengthOf(of.Class, d.Name)
	switch {
	case s.quantity == Angle:
		return Angle, s.amount * math.Pi / 180
	case isLength && unit != 0:
		return Length, s.amount * unit
	}
	return UnknownQuantity, 0
}

// isLengthOf knows the features in which a plain figure of that name is no count or ratio.
func isLengthOf(class, name string) bool {
	switch class {
	case "moSheetMetal_c", "moTemplateSheetMetal_c":
		return stem(name) != "D" // the thickness, whose name is translated
	case "moExtrusion_c", "moCut_c", "moICE_c", "Fillet_c", "Chamfer_c", "moShell_c", "moCosmeticThread_c":
		return true
	}
	return false
}

// inOtherConfiguration reads the record that stands where the one that gave d its value does.
func (t *storedTree) inOtherConfiguration(d Dimension, displayed *storedTree, feature int) Dimension {
	other := Dimension{Name: d.Name}
	was, is := displayed.records[recordKey{feature, d.Name}], t.records[recordKey{feature, d.Name}]
	if d.Quantity == UnknownQuantity || d.Rounded || len(was) == 0 || len(is) != len(was) {
		return other
	}
	before, now := was[len(was)-1], is[len(is)-1]
	switch value := math.Abs(now.number()); {
	case math.Abs(before.number()) == d.Value && value < 1e6:
		other.Quantity, other.Value = d.Quantity, value
	case d.Quantity == Number && min(len(before.body), len(now.body)) >= 4 && float64(little.Uint32(before.body)) == d.Value:
		other.Quantity, other.Value = Number, float64(little.Uint32(now.body))
	}
	return other
}

// lengthUnit takes the unit in which most records agree with their text. The document's setting, which old files lack, breaks a tie.
func (f *File) lengthUnit(tree *storedTree) float64 {
	units := []float64{1e-3, 1e-2, 1, inch, 12 * inch, 0, 1e-10, 1e-9, 1e-6, inch / 1e3, inch / 1e6} // as swLengthUnit_e numbers them
	votes := map[int]int{}
	builtIn, _ := f.BuiltInProperties() // the votes can do without
	for _, p := range builtIn {
		if number, err := strconv.Atoi(p.Value); err == nil && p.Name == "SW_UnitsLinear" && number >= 0 && number < len(units) {
			votes[number] = 3
		}
	}
	for id, k := range tree.keywords {
		for _, d := range k.dimensions {
			s, ok := parseShown(d)
			own := tree.records[recordKey{id, d.Name}]
			if !ok || s.inInches || s.amount == 0 || s.quantity == Angle || len(own) == 0 {
				continue
			}
			for i, unit := range units {
				// A ratio looks like metres, so those count only in a sketch.
				if s.agrees(own[len(own)-1].number()/unit) && (unit != 1 || k.element == "Sketch") {
					votes[i] += 2
				}
			}
		}
	}
	if len(votes) == 0 {
		return 0
	}
	return units[commonest(votes)]
}
